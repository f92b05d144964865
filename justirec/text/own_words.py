"""Takes out of a review what its writer does not say: replies, struck-out and quoted text, and unticked boxes.

This runs on every review that is read, so each search sits behind a substring test that most texts fail.
"""

import re

from justirec.text.checklists import without_unticked
from justirec.text.cleaning import clean

_DISOWNING_TAG = re.compile(
    r"<(/?)(s|strike|del|blockquote|q)(?:\s++[\w-]++=[^<>]*+)?>|\[(/?)(s|strike|del|quote)(?:[= ][^\[\]]*+)?\]",
    re.IGNORECASE,
)
# Left open, these run to the end, as on the page. An open "[s]" or "<s>" is a plural or a wink.
_MAY_STAY_OPEN = {"strike", "quote", "blockquote"}
_STRUCK_BY_STYLE = re.compile(r"<(span|p|div)\s(?=[^<>]*?line-through)[^<>]*+>(?:(?!</?\1).)*+</\1>", re.I | re.S)
_STRUCK_BY_TILDES = re.compile(r"(?<![~\w])~~(?=[^\s~])(?=[^~\n]*?[a-z])[^~\n]++(?<!\s)~~(?!~)")
_STRUCK_BY_STROKES = re.compile(r"\u0336?(?:[^\u0335\u0336][\u0335\u0336]++)++")
_QUOTED_LINES = re.compile(r"(?:^ *+> [^\n<]*+$\n?)++", re.MULTILINE)
_LIST_HEADING = re.compile(r"(?:[:-]|\b(?:pros|cons))\W*+\Z", re.IGNORECASE)
_CITING = re.compile(r"say|said|wr[io]te|claim|promis|quot|advert|descri|page|state|told", re.IGNORECASE)
# Some Steam reviewers put their whole review, with its headings and tables, in a quote as a frame.
_FRAME = re.compile(r"\s*+\[quote[^\[\]]*+\]((?:(?!\[/?quote).)*+)\[/quote\]\s*+", re.IGNORECASE | re.DOTALL)

_BB_PICTURE = re.compile(r"\[(img|previewyoutube)\b[^\[\]]*+\][^\[\]]*+\[/\1\]", re.IGNORECASE)
_BB_BLOCK = re.compile(r"\[/?(?:h[1-6]|hr|o?list|table|tr|td|th|code)(?:[= ][\w=]++)?\]|\[/?\*\]", re.IGNORECASE)
_BB_INLINE = re.compile(r"\[/?(?:[bipu]|spoiler|noparse|center|(?:url|color|size|font)(?:=[^\[\]]*+)?)\]", re.I)

_ROLE = (
    r"(?:business |store |shop |property |hotel |general )?(?:owner|developer|dev|management|manager|seller|shop|store"
    r"|merchant|business|host|hotel|property|restaurant|vendor|supplier|company|brand|manufacturer|publisher|admin)s?"
)
_REPLY = r"(?:response|reply)"
_WHEN = r"(?:\([^()\n]{1,40}\)|(?:on )?\w{0,9} ?\d[\w ,./-]{0,24}?|an? \w{3,6} ago)"
_BY_ROLE = (
    rf"(?:{_REPLY} (?:from|by) (?:the )?{_ROLE}|(?:official|{_ROLE}(?:['’]s?)?) {_REPLY}"
    rf"|(?:an? )?{_ROLE} (?:has )?(?:replied|responded))(?:,? ?{_WHEN})?[* ]{{0,3}}(?:[:\])]|[-–—] |$)"
)
_BY_NAME = (
    rf"(?-i:Re)sponse from the (?:owner|developer)(?= \()|{_REPLY} from (?-i:[A-Z])[^\n:!?]{{0,80}}(?::|(?<!\.)$)"
)
_NAME_REPLIED = r"(?-i:(?!I )(?:[A-Z][\w.&'’-]{0,30} ){1,4})(?:replied|responded)"
# A heading opens a line or a sentence and is set off from what follows, unlike "The owner's reply was rude".
_REPLY_HEADING = re.compile(
    rf"(?:^|(?<=[.!?)|])|(?<=  |--)|(?=[\[(]))[^\w\n.!?]{{0,8}}?(?:{_BY_ROLE}|{_BY_NAME})"
    rf"|^[^\w\n]{{0,8}}(?:{_NAME_REPLIED}|(?:our )?(?:response|reply))\*{{0,2}}:",
    re.IGNORECASE | re.MULTILINE,
)


def own_words(raw: str) -> str:
    """The cleaned text, with only what the reviewer asserts."""
    text = _without_disowned(raw) if "<" in raw or "[" in raw else raw
    text = cleaned = clean(text)
    if "[" in text:
        text = _BB_BLOCK.sub("\n", _BB_PICTURE.sub("", text))
        # With no closing tag, "[i]t was" is someone's careful quoting.
        text = _BB_INLINE.sub("", text) if "[/" in raw else text
    if "~" in text:
        text = _STRUCK_BY_TILDES.sub("", text)
    if "\u0336" in text or "\u0335" in text:
        text = _STRUCK_BY_STROKES.sub("", text)
    if ">" in text:
        # Where every line is marked, the marks are bullets.
        text = _QUOTED_LINES.sub(_unless_a_list, text).strip() or text
    if _may_hold_a_reply(text) and (heading := _REPLY_HEADING.search(text)):
        text = text[: heading.start()].rstrip("-–—| \n")
    text = without_unticked(text)
    return text if text is cleaned else text.strip()


def _unless_a_list(lines: re.Match[str]) -> str:
    """Lines that start with ">" are a quotation, unless they are the points under a heading."""
    above = lines.string[max(0, lines.start() - 100) : lines.start()].rstrip().rpartition("\n")[2]
    return lines[0] if _LIST_HEADING.search(above) and not _CITING.search(above) else ""


def _may_hold_a_reply(text: str) -> bool:
    # Python finds one character many times faster than it finds a word.
    if not (":" in text or "\n" in text or "]" in text or "R" in text or "—" in text or "–" in text):
        return False
    if ("espon" in text or "epl" in text) and any(word in text for word in ("esponse", "esponded", "eply", "eplied")):
        return True
    return "E" in text and ("ESPON" in text or "REPL" in text)


def _without_disowned(text: str) -> str:
    """Without what is between tags that strike out or quote, which may nest."""
    if (frame := _FRAME.fullmatch(text)) and _BB_BLOCK.search(frame[1]):
        text = frame[1]
    if "line-through" in text:
        text = _STRUCK_BY_STYLE.sub("", text)
    spans: list[tuple[int, int]] = []
    opened: dict[str, list[int]] = {}
    for tag in _DISOWNING_TAG.finditer(text):
        starts = opened.setdefault((tag[2] or tag[4]).lower(), [])
        if tag[1] or tag[3]:
            spans.append((starts.pop() if starts else tag.start(), tag.end()))
        else:
            starts.append(tag.start())
    spans += [(starts[0], len(text)) for name, starts in opened.items() if starts and name in _MAY_STAY_OPEN]
    kept, position = [], 0
    for start, end in sorted(spans):
        kept.append(text[position:start])
        position = max(position, end)
    return "".join([*kept, text[position:]])
