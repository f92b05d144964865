"""How plainly an adjective is said of its subject. The opinion model links more loosely than a sentence may claim."""

import re
from enum import IntEnum

from justirec.aspects.scopes import NEGATORS
from justirec.meaning.dictionary import is_gradable
from justirec.points import wording as w
from justirec.points.subjects import opening_of
from justirec.points.text import NOUNS, Text
from justirec.text.inflection import singular
from justirec.text.parse import Tag


class Link(IntEnum):
    LOOSE = 0
    # "A crisp crust", and "the crust is crisp".
    BEFORE = 1
    AFTER = 2


# What may lie between a subject and its adjective, one letter a word: Adjective, Copula, Determiner, Joiner, Noun,
# Pronoun, Which, adveRb, prepositIon, and X for anything else.
_AFTER = re.compile(r"r*(?:id?a*n+r*)?(?:x[radni]*j+r*(?=c))?(?:j+r*p|j?w)?r*(?:c|j|$)[arjc]*")
_BEFORE = re.compile(r"[arj]*")
_LETTERS = {Tag.ADJ: "a", Tag.ADV: "r", Tag.ADP: "i", Tag.DET: "d", Tag.PUNCT: "j", Tag.CCONJ: "j", Tag.AUX: "c"}
_FARTHEST = 14


def link_of(text: Text, first: int, last: int, subject: range | None) -> Link:
    """For the adjective words[first:last]. With no subject, it is said of the item."""
    if subject and last <= subject.start:
        between = _letters(text, last, subject.start)
        if text.before(first) == "how" and between == "d":
            return Link.AFTER
        # In "the clean tones are lovely", "clean" only says which.
        is_which = text.after(subject.stop) in w.BARE_COPULAS and text.words[first] not in w.BLAND_PRAISE
        is_apart = between[-1:] == "j" and text.tags[subject.start] != Tag.ADJ
        is_plain = _BEFORE.fullmatch(between) and not is_apart and not is_which
        return Link.BEFORE if is_plain and text.sentences[first] == text.sentences[subject.start] else Link.LOOSE
    end = last
    while text.after(end) and text.tags[end] == Tag.ADJ:
        end += 1
    if text.after(end) and text.tags[end] in NOUNS and text.edus[end][0] < end:
        # It describes the next noun.
        return Link.BEFORE if not subject and singular(text.words[end]) in w.STAND_INS else Link.LOOSE
    if text.before(first) in ("a", "an"):
        # "It is a no-brainer".
        return Link.LOOSE
    if not subject:
        return Link.AFTER
    # In "the choice of beer is huge", the beer is not.
    opening = opening_of(text, subject)
    is_object = text.before(opening) and text.tags[opening - 1] == Tag.ADP
    is_near = subject.stop <= first <= subject.stop + _FARTHEST
    return (
        Link.AFTER
        if is_near and not is_object and _AFTER.fullmatch(_letters(text, subject.stop, first))
        else Link.LOOSE
    )


def _letters(text: Text, first: int, last: int) -> str:
    return "".join(_letter(text.words[at], text.tags[at]) for at in range(first, last))


def _letter(word: str, tag: int) -> str:
    if word in ("it's", "its", "they're", "that's"):
        return "pc"
    if word in ("it", "they", "which", "that"):
        return "p" if word in ("it", "they") else "w"
    if word in w.COPULAS or (tag == Tag.VERB and w.base_form(word) in w.SENSE_VERBS):
        return "c"
    if word in NEGATORS or word in w.STRESS or word in w.HEDGES or word in ("itself", "themselves", "here"):
        return "r"
    if tag == Tag.VERB and word.endswith("ed") and is_gradable(word):
        return "a"
    return "n" if tag in NOUNS else _LETTERS.get(Tag(tag), "x")
