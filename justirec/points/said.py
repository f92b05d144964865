"""A predicate as it is read from a review, and what adjectives and verbs alike need to become one."""

import re
from typing import NamedTuple

from justirec.aspects.scopes import NEGATORS
from justirec.meaning.dictionary import is_gradable
from justirec.points import wording as w
from justirec.points.linking import Link
from justirec.points.text import NOUNS, Text
from justirec.text.inflection import singular
from justirec.text.parse import Tag
from justirec.text.words import word_set

_LONGEST_PREDICATE, _NEGATION_REACH = 8, 6
JOINERS = frozenset({"and", ",", "&", "but", "yet", "/"})
PARTICLES = ("up", "on", "off", "in", "out", "around", "into", "with")
POSSESSIVES = ("my", "our", "your")
_NO_ENDINGS = word_set(
    "to for of the a an and at by from like with into about be exactly only not because if where how"
)


class Said(NamedTuple):
    """A predicate. With no `verb` it follows "is", and with no `words` either it says only "good" or "bad"."""

    verb: str
    words: str
    # The first word of the text that it needs, and the one after its last.
    first: int
    last: int
    link: Link = Link.LOOSE


def lead_of(text: Text, first: int, subject: range | None) -> list[str]:
    """The words before a predicate that may deny or soften it."""
    start, words = first, text.words
    earliest = max(text.sentences[first][0], first - _NEGATION_REACH)
    while start > earliest and not (subject and start - 1 in subject):
        word = words[start - 1]
        if word in ("or", "nor") and not NEGATORS.isdisjoint(words[earliest : start - 1]):
            return ["not", *words[start:first]]
        if word in JOINERS or (text.tags[start - 1] in (*NOUNS, Tag.PUNCT) and word not in w.HEDGES):
            break
        start -= 1
    # "None of the rooms were quiet".
    before_subject = (
        words[max(earliest, subject.start - 3) : subject.start] if subject and start == subject.stop else []
    )
    return ["not"] * (not NEGATORS.isdisjoint(before_subject)) + words[start:first]


def pause_after(text: Text, start: int, limit: int) -> int:
    return next((at for at in range(start, limit) if text.tags[at] in (Tag.PUNCT, Tag.CCONJ, Tag.SCONJ)), limit)


def impersonal(text: Text, first: int, last: int) -> str:
    """These words without stress, and with "my guitar" as "the guitar"."""

    def word(at: int) -> str:
        is_a_thing = at + 1 < last and text.tags[at + 1] == Tag.NOUN
        is_anyones = is_a_thing and singular(text.words[at + 1]) not in w.THE_REVIEWERS_OWN
        return "the" if text.words[at] in POSSESSIVES and is_anyones else text.words[at]

    return " ".join(word(at) for at in range(first, last) if not _only_stresses(text, at))


def _only_stresses(text: Text, at: int) -> bool:
    """ "Really" does, but not the "all" of "all day"."""
    is_of_a_noun = text.words[at] in ("all", "both", "most") and text.after(at + 1) and text.tags[at + 1] in NOUNS
    return (text.words[at] in w.STRESS or text.words[at] == "pretty") and not is_of_a_noun


def agreeing(verb: str, words: str) -> str:
    """ "Works perfect" is "works perfectly"."""
    if verb in ("", "sound", "look", "smell", "stay", "feel", "taste"):
        return words
    return re.sub(
        r"^(?:(?:up|out|in|down) )?\w+(?= (?:for|with|in|on|at|as) |$)", lambda said: _as_adverb(said[0]), words
    )


def _as_adverb(words: str) -> str:
    return " ".join(w.AS_ADVERB.get(word, word) for word in words.split())


def is_self_contained(phrase: str) -> bool:
    words = phrase.replace("-", " ").split()
    return (
        phrase in w.SET_PHRASES
        or (
            0 < len(words) <= _LONGEST_PREDICATE
            and all(map(str.isalpha, words))
            and w.PERSONAL.isdisjoint(words)
            and w.POINTING.isdisjoint(words)
            and words[-1] not in _NO_ENDINGS
            # "Lasts a long" and "adds a subtle" have lost their noun.
            and not (words[-2:-1] in (["a"], ["an"]) and (is_gradable(words[-1]) or words[-1] in w.BLAND_PRAISE))
            and not (words[-1] in PARTICLES and w.BLAND_PRAISE.intersection(words[-2:]))
            and (len(words) < 3 or singular(words[-1]) not in w.HEDGING_NOUNS)
        )
    )
