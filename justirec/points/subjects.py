"""What an opinion is about, as the subject of a plain sentence."""

from enum import IntEnum

from justirec.meaning.dictionary import capitalised, is_gradable, is_word
from justirec.points import wording as w
from justirec.points.text import NOUNS, Text
from justirec.text.inflection import singular
from justirec.text.parse import Tag

_LONGEST = 6
# No subject is looked for more than this many words back.
_FARTHEST = 30
_INSIDE_A_NAME = frozenset({"and", "&", "-", "n", "of", "de", "au", "al", "a", "la", "with", "in", "on"})
_NO_ENDINGS = _INSIDE_A_NAME | w.AFTERTHOUGHTS
_OTHERS = frozenset({"old", "older", "previous", "other", "another", "last", "original", "earlier"})


class Role(IntEnum):
    UNCLEAR = 0
    # Something that the item has: "the music", "it has a good story".
    PART = 1
    # What the item is: "this is a fine puzzle game".
    KIND = 2
    # Written with a capital, as the item's own name or its maker's is.
    NAME = 3


def subject_of(text: Text, aspect: range, opinion: range) -> range | None:
    """The words of an aspect that can follow "The", or None if it is no noun phrase."""
    words, tags = text.words, text.tags
    first, last = aspect.start, aspect.stop
    while first < last and (
        first in opinion or tags[first] == Tag.PUNCT or tags[first] == Tag.NUM or words[first] in w.NOT_OF_A_NAME
    ):
        first += 1
    # The "top" of "the top" and of "top down" is no praise.
    is_after_top = first > aspect.start and words[first - 1] == "top" and first - 1 not in opinion
    first -= is_after_top and (first == last or words[first] in ("down", "-"))
    while last > first and (tags[last - 1] == Tag.PUNCT or words[last - 1] in _NO_ENDINGS):
        last -= 1
    if first == last or tags[last - 1] not in NOUNS or words[last - 1] in w.POINTING:
        return None
    first, last = _whole_compound(text, first, last, opinion)
    # The "sounding" of "great sounding pedal" goes with the praise.
    first += last - first > 1 and words[first] in w.WITH_THE_PRAISE and tags[first - 1] in (Tag.ADJ, Tag.ADV, Tag.PUNCT)
    is_clean = all(
        (word.replace("'", "").isalpha() and word not in w.PERSONAL and word not in w.POINTING and word != "the")
        or word in _INSIDE_A_NAME
        for word in words[first:last]
    )
    is_cut = text.is_hyphen(first - 1) or text.is_hyphen(last) or words[first] in _INSIDE_A_NAME
    return range(first, last) if is_clean and not is_cut and last - first <= _LONGEST else None


def _whole_compound(text: Text, first: int, last: int, opinion: range) -> tuple[int, int]:
    """Where the model has marked only a part: "veggie burger" says nothing of the burger."""
    words, tags, (edu_first, edu_last) = text.words, text.tags, text.edus[first]

    def is_singular(at: int) -> bool:
        return words[at].isalpha() and singular(words[at]) == words[at]

    def goes_on(at: int) -> bool:
        return tags[at] == Tag.NOUN and at not in opinion and words[at] not in w.AFTERTHOUGHTS

    while last < edu_last and goes_on(last) and is_singular(last - 1):
        last += 1
    while first > edu_first and first - 1 not in opinion and words[first - 1] not in w.NOT_OF_A_NAME:
        if tags[first - 1] in NOUNS and is_singular(first - 1):
            first -= 1
        elif text.is_hyphen(first - 1) and first - 2 not in opinion:
            first -= 2
        else:
            # The "hidden" of "hidden object game".
            classes = tags[first - 1] == Tag.ADJ and words[first - 1] not in w.POINTING and last - first > 1
            return first - (classes and tags[first] in NOUNS and not is_gradable(words[first - 1])), last
    return first, last


def said_to_be(text: Text, opinion: range) -> range | None:
    """The "puzzle game" of "Acme is a clever, short puzzle game", for the opinion "clever"."""
    words, tags, (earliest, limit) = text.words, text.tags, text.sentences[opinion.start]

    def describes(at: int) -> bool:
        return tags[at] in (Tag.ADJ, Tag.ADV) or words[at] in (",", "and")

    article, first = opinion.start - 1, opinion.stop
    while article > earliest and describes(article) and opinion.start - article < _LONGEST:
        article -= 1
    if article <= earliest or words[article] not in ("a", "an") or words[article - 1] not in ("is", "it's"):
        return None
    while first < limit and describes(first) and first - opinion.stop < _LONGEST:
        first += 1
    last = first
    while last < limit and tags[last] in NOUNS and last - first < _LONGEST:
        last += 1
    return range(first, last) if first < last and tags[opinion.stop - 1] == tags[first - 1] == Tag.ADJ else None


def opening_of(text: Text, subject: range) -> int:
    """The first word of its noun phrase, with the article and the adjectives."""
    first, earliest = subject.start, text.sentences[subject.start][0]

    def is_inside(at: int) -> bool:
        is_a_comma = text.words[at] == "," and text.tags[at - 1] == text.tags[at + 1] == Tag.ADJ
        return text.tags[at] in (Tag.ADJ, Tag.ADV) or text.is_hyphen(at) or is_a_comma

    while first > earliest and is_inside(first - 1):
        first -= 1
    return first - (first > earliest and text.words[first - 1] in w.DETERMINERS)


def role_of(text: Text, subject: range) -> Role:
    head, opening = subject.stop - 1, opening_of(text, subject)
    word, typed = text.words[head], text.typed[head]
    if typed.istitle() and (not is_word(word) or head > text.sentences[head][0]) and capitalised(word) != typed.upper():
        return Role.NAME
    before = [word for word in text.words[text.sentences[head][0] : opening] if word not in w.STRESS][-2:]
    is_said_to_be = before in (["this", "is"], ["it", "is"], ["game", "is"]) or before[-1:] in (
        ["it's"],
        ["its"],
        ["what"],
    )
    is_best = text.words[opening : opening + 2] == ["the", "best"] or before == ["one", "of"]
    is_said_to_be |= before[-1:] == ["is"] and text.tags[max(0, opening - 2)] == Tag.PROPN
    if text.after(subject.stop) in w.BARE_COPULAS or before[-1:] in (["has"], ["with"], ["have"], ["had"]):
        return Role.PART
    if before in (["these", "are"], ["they", "are"]) and text.words[opening] not in w.DETERMINERS:
        return Role.KIND
    if text.words[opening] in ("a", "an") or is_best:
        return Role.KIND if is_said_to_be else Role.UNCLEAR
    return Role.PART if text.words[opening] in ("the", "their", "its", "my", "our") else Role.UNCLEAR


def number_of(text: Text, subject: range) -> int:
    """1 or 2 if the verb after the subject shows it to be singular or plural, and else 0."""
    is_paired, verb = "and" in text.words[max(0, subject.start - 2) : subject.start], text.after(subject.stop)
    return 1 if verb in ("is", "was") else 2 if verb in ("are", "were") and not is_paired else 0


def is_anothers(text: Text, subject: range) -> bool:
    """ "The screen on my old one"."""
    after = text.words[subject.stop : min(subject.stop + 3, text.sentences[subject.start][1])]
    return after[:1] in (["on"], ["of"], ["in"], ["at"], ["from"]) and not _OTHERS.isdisjoint(after)


def pronoun_for(text: Text, opinion: range) -> str:
    """The "it" or "they" that an opinion with no aspect is said of, if there is one."""
    start = _first_predicate(text, opinion.start)
    before = text.words[max(text.sentences[start][0], start - _FARTHEST) : start + 1]
    return next((word for word in before[::-1] if word in w.ITEM_PRONOUNS), "")


def _first_predicate(text: Text, at: int) -> int:
    """From "comfy" in "they hold their shape and are comfy" back to "hold", whose subject it shares."""
    words, tags, first = text.words, text.tags, max(text.sentences[at][0], at - _FARTHEST)

    def is_finite(verb: int) -> bool:
        is_a_verb = tags[verb] in (Tag.VERB, Tag.AUX) and text.before(verb) != "to" and not words[verb].endswith("ing")
        return is_a_verb or words[verb] in ("it's", "they're")

    while True:
        joint = at - 1
        while joint > first and (words[joint] in w.STRESS or words[joint] in w.LINKING_VERBS):
            joint -= 1
        if joint <= first or words[joint] not in ("and", "but", "yet"):
            return at
        has_a_verb = tags[at] == Tag.VERB and words[at].endswith("s")
        has_a_verb |= not w.LINKING_VERBS.isdisjoint(words[joint + 1 : at + 1])
        if not has_a_verb or (verb := next(filter(is_finite, range(joint - 1, first - 1, -1)), None)) is None:
            return at
        at = verb


def is_about_the_item(text: Text, opinion: range, after_an_aspect: bool) -> bool:
    """For an opinion with no aspect. "It" may well be the dish or the part that was just named."""
    for at in range(_first_predicate(text, opinion.start), text.sentences[opinion.start][0] - 1, -1):
        word = text.words[at]
        if word in w.ITEM_PRONOUNS:
            return word in ("this", "these") or not after_an_aspect
        if at < opinion.start and (word in w.PERSONAL or text.tags[at] in (*NOUNS, Tag.PRON)):
            return singular(word) in w.STAND_INS
    return (
        not after_an_aspect
        or text.tags[opinion.start] == Tag.VERB
        or " to " in text.joined(opinion.start, opinion.stop)
    )
