"""Reviews written as a form, in which only the ticked choices are the reviewer's."""

import re

_TICKED = r"[☑✅✔✓☒🗹🗷⊠■◼⬛▣🔳●◉⚫🔘🟩]\ufe0f?|[\[({] ?[xX✓✔√•]\ufe0f? ?[\])}]"
_EMPTY = r"☐\ufe0f?|\[[ _\u3000]{0,3}\]"
# These are also used as bullets, so they are boxes only in a text that has a ticked one.
_MAYBE_EMPTY = r"[□◻⬜▢❏❑🔲○◯⚪⭕]\ufe0f?|(?<!:)\([ _]{0,3}\)|\{ {1,3}\}"
_ANY_TICKED, _ANY_EMPTY = re.compile(_TICKED), re.compile(f"{_EMPTY}|{_MAYBE_EMPTY}")
_SURE_BOX = re.compile(f"({_EMPTY})")
_ANY_BOX = re.compile(f"({_EMPTY}|{_MAYBE_EMPTY}|{_TICKED})")
_WIDE_EMPTY = re.compile("[☐□◻⬜▢❏❑🔲○◯⚪⭕]")
_EMPTY_ROUND = re.compile(r"\([ _]{0,3}\)")
_WORD = re.compile(r"[^\W_]")


def without_unticked(text: str) -> str:
    """The text without its unticked choices. Each ticked one gets a line of its own."""
    is_typed = "[" in text or "{" in text or ("(" in text and _EMPTY_ROUND.search(text))
    if not (_ANY_EMPTY.search(text) if is_typed else not text.isascii() and _WIDE_EMPTY.search(text)):
        return text
    box = _ANY_BOX if _ANY_TICKED.search(text) else _SURE_BOX
    return "\n".join(kept for line in text.split("\n") for kept in _ticked(line, box))


def _ticked(line: str, box: re.Pattern[str]) -> list[str]:
    pieces = box.split(line)
    texts, boxes = pieces[::2], pieces[1::2]
    opens, closes = not _WORD.search(texts[0].lstrip("0123456789")), not _WORD.search(texts[-1])
    # One pair of brackets in the middle of a sentence is no box.
    if not boxes or (len(boxes) == 1 and boxes[0].isascii() and not (opens or closes or texts[0].rstrip()[-1] == ":")):
        return [line]
    # A box stands before its choice, unless the line ends with one.
    lead, choices = ("", texts[:-1]) if closes and not opens else ("" if opens else texts[0], texts[1:])
    ticked = [choice for mark, choice in zip(boxes, choices, strict=True) if not _ANY_EMPTY.match(mark)]
    return [kept.strip() for kept in (lead, *ticked) if kept.strip()]
