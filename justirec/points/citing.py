"""Choosing a point's evidence: the clauses that say it most plainly, cut to what a shop can show."""

import re
from collections.abc import Sequence

from justirec.meaning.dictionary import capitalised, is_kind_word, is_word
from justirec.meaning.fitness import unfit
from justirec.points import wording
from justirec.points.point import Cited
from justirec.points.votes import Statement, day_of
from justirec.text.inflection import plain
from justirec.text.vocabulary import trim

# One more than are shown, for when a review is blocked.
_KEPT, _TRIED = 4, 25
_PLAIN_SENTENCE = re.compile(r"[A-Z][a-z']*(?:,? [a-z][a-z'-]*){2,15}[.!]")
_TURNS = frozenset({"but", "though", "although", "however", "yet", "if", "except"})
_OUT_OF_PLACE = wording.PERSONAL | wording.POINTING | _TURNS | {"also", "best", "ever", "and"}


def evidence_for(statements: Sequence[Statement], wordings: Sequence[str]) -> list[Cited]:
    """One span a person. Those that have the sentence's own `wordings` come first, and then short and recent ones."""

    def order(one: Statement) -> tuple:
        said = one.text.lower()
        is_qualified = not _TURNS.isdisjoint(said.split()) or (one.polarity > 0 and (one.rating or 5) < 4)
        matches = sum(words.lower() in said for words in wordings)
        return -matches, -one.link, is_qualified, one.sentence_words // 12, -one.time, one.review_id, one.start

    cited: dict[int, Cited] = {}
    for one in sorted(statements, key=order)[:_TRIED]:
        if len(cited) < _KEPT and one.person not in cited and (shown := _shown(one)):
            cited[one.person] = shown
    return list(cited.values())


def side_by_side(statements: Sequence[Statement]) -> list[Statement]:
    """For a pair of qualities: each person's two statements as one span, where they adjoin."""
    firsts: dict[int, Statement] = {}
    joined: dict[int, Statement] = {}
    for one in sorted(statements, key=lambda one: (one.review_id, one.start, one.core_end)):
        first = firsts.setdefault(one.person, one)
        shift = one.start - first.start
        if first.words != one.words and first.review_id == one.review_id and shift <= len(first.text) + 1:
            text = max(first.text, first.text.ljust(shift)[:shift] + one.text, key=len)
            joined[one.person] = first._replace(text=text, core_end=max(first.core_end, shift + one.core_end))
    return list(joined.values())


def quote_among(statements: Sequence[Statement]) -> Cited | None:
    """A reviewer's whole sentence that can be printed as it is, and has a kind word."""
    for one in sorted(statements, key=lambda one: (len(one.text), one.review_id, one.start))[:_TRIED]:
        words = [plain(word) for word in re.findall(r"[\w']+", one.text)]
        is_plain = (
            one.is_sentence and _PLAIN_SENTENCE.fullmatch(one.text) and _OUT_OF_PLACE.isdisjoint(set(words) - {"and"})
        )
        if (
            is_plain
            and any(is_kind_word(word) or word in wording.BLAND_PRAISE for word in words)
            and words[0] != "and"
            and all(is_word(word) or capitalised(word) for word in words)
            and not unfit(one.text)
        ):
            return _cited(one, 0, len(one.text))
    return None


def _shown(one: Statement) -> Cited | None:
    """The clause or, if that is unfit or very long, only the words from the aspect to the opinion."""
    start, end = trim(one.text)
    for first, last in ((min(start, one.core_start), max(end, one.core_end)), (one.core_start, one.core_end)):
        text = one.text[first:last]
        if len(text) <= 240 and "\n" not in text and not unfit(text):
            return _cited(one, first, last)
    return None


def _cited(one: Statement, first: int, last: int) -> Cited:
    day = day_of(one).isoformat() if one.time else None
    span = {"start": one.start + first, "end": one.start + last, "text": one.text[first:last]}
    return span | {"review_id": one.review_id, "time": day, "rating": one.rating and round(one.rating, 2)}
