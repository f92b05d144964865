"""Predicates that are adjectives: "is crisp", "is easy to read in the dark"."""

from collections.abc import Iterator

from justirec.aspects.scopes import NEGATORS
from justirec.meaning.dictionary import is_gradable, is_kind_word
from justirec.points import wording as w
from justirec.points.linking import Link, link_of
from justirec.points.said import (
    PARTICLES,
    POSSESSIVES,
    Said,
    agreeing,
    impersonal,
    is_self_contained,
    lead_of,
    pause_after,
)
from justirec.points.text import NOUNS, Text
from justirec.text.inflection import singular
from justirec.text.parse import Tag

_TAIL_OPENERS = ("to", "in", "on", "at", "under", "during", "with")
_IN_A_TAIL = (Tag.ADP, Tag.DET, Tag.ADJ, Tag.NOUN, Tag.VERB)
_MANNERS = {word: word for word in w.MANNERS} | {"perfection": "perfectly"}
_BEFORE_A_MANNER = w.STRESS | {"to"}
_PLAIN_LEAD = w.STRESS | w.COPULAS | w.ITEM_PRONOUNS
_FIT_FOR_A_USE = (*w.PRINTABLE_PRAISE, "perfect", "ideal", "nice", "perfectly", "nicely")


def adjective_in(text: Text, first: int, last: int, subject: range | None) -> range | None:
    """The adjective that words[first:last] open with. "Perfectly cooked", "well-made" and "top notch" are one each."""
    words, tags = text.words, text.tags
    for start, end in ((first, last), (first, first + 2), (first - 1, first + 1)):
        if 0 <= start < end - 1 < len(words) and " ".join(words[start:end]) in w.SET_PHRASES:
            return range(start, end)
    # The model may mark either half of "perfectly cooked" alone.
    first -= text.before(first) in w.MANNERS and _is_participle(text, first)
    is_manner = words[first] in w.MANNERS or words[first] in w.DEGREES
    if is_manner and text.after(first + 1)[-3:] not in ("", "ing") and _is_participle(text, first + 1):
        return range(first, first + 2)
    while text.is_hyphen(first - 1):
        first -= 2
    end = first + 1
    while text.is_hyphen(end):
        end += 2
    if end > first + 1:
        return range(first, end) if not (subject and end - 1 in subject) else None
    is_after_copula = not w.COPULAS.isdisjoint(words[max(0, first - 3) : first])
    is_before_subject = subject and end == subject.start
    is_participle = _is_participle(text, first) and is_gradable(words[first]) and (is_after_copula or is_before_subject)
    is_verdict = words[first] in w.BLAND_PRAISE or words[first] in w.BLAND_BLAME
    if tags[first] == Tag.ADV and not is_verdict and first + 1 < last and tags[first + 1] == Tag.ADJ:
        # "Luxuriously soft" is soft.
        return range(first + 1, first + 2)
    is_adjective = tags[first] == Tag.ADJ or (
        is_after_copula and words[first].endswith("able") and len(words[first]) > 6
    )
    return range(first, end) if is_adjective or is_participle or is_verdict else None


def _is_participle(text: Text, at: int) -> bool:
    endings = ("ed", "ing", "en", "made", "built", "done", "kept", "lit")
    return text.tags[at] in (Tag.VERB, Tag.ADJ) and text.words[at].endswith(endings)


def with_its_manner(text: Text, first: int, last: int, subject: range | None) -> Said | None:
    """ "Is built very well" is "is well built". words[first:last] hold either half."""
    words, (earliest, limit) = text.words, text.sentences[first]
    manner = next((at for at in range(first, min(last + 2, limit)) if words[at] in _MANNERS), None)
    participle = manner and next((at for at in (manner - 1, manner - 2) if words[at] not in _BEFORE_A_MANNER), None)
    if not manner or not participle or participle >= last or not _is_participle(text, participle):
        return None
    is_last = manner + 1 == limit or pause_after(text, manner, manner + 2) == manner + 1
    is_passive = not w.COPULAS.isdisjoint(words[max(earliest, participle - 4) : participle])
    is_plain = _PLAIN_LEAD.issuperset(lead_of(text, participle, subject)) and not words[participle].endswith("ing")
    if not (is_passive and is_last and is_plain):
        return None
    said = f"{_MANNERS[words[manner]]} {words[participle]}"
    return Said("", said, participle, manner + 1, link_of(text, participle, manner + 1, subject))


def description_of(text: Text, adjective: range, subject: range | None, polarity: int, bare: Said) -> Said | None:
    first, last = adjective.start, adjective.stop
    lead, phrase, link = lead_of(text, first, subject), text.joined(first, last), link_of(text, first, last, subject)
    is_denied, degree = not NEGATORS.isdisjoint(lead), w.plain_degree(phrase)
    is_compound = phrase in w.SUFFIXES and text.before(first) and text.tags[first - 1] in NOUNS
    if (degree or phrase) in w.FEELINGS or is_compound or phrase in ("least", "less", "more", "most"):
        return bare
    if {"more", "less"} & set(lead) or (degree and not phrase.endswith("est")) or text.after(last) == "than":
        # "Could not be friendlier" is plain praise, and any other comparison needs its other half.
        if not (is_denied and polarity > 0):
            return bare if polarity < 0 else None
        is_denied = False
    elif polarity > 0 and "never" in lead and not {"such", "so", "as"}.isdisjoint(lead):
        is_denied = False
    # "Haven't had this much fun" denies no fun, and "not great" describes nothing.
    denied = [word for word in lead if word not in w.STRESS and word not in ("too", "overly", "that", "at", "be")]
    if is_denied and (denied[-1] not in NEGATORS or phrase in w.BLAND_PRAISE or phrase in w.BLAND_BLAME):
        return bare
    # "Not too exciting" is no praise, whatever the model took it for.
    if is_denied and polarity > 0 and (is_kind_word(phrase) or phrase in w.VAGUE - {"sweet", "strong"}):
        return None
    # "Too nice" has more to come.
    if polarity > 0 and not is_denied and "too" in lead:
        return bare
    if link == Link.BEFORE and _names_a_kind(text, adjective):
        return None
    start = subject.stop if subject and link == Link.BEFORE else last
    end = _complement(text, start, phrase)
    if end == start and (phrase in w.INCOMPLETE or (phrase in w.EASE and text.after(start) == "to")):
        return bare
    if phrase in w.NEED_A_MANNER:
        return bare
    # "Great for what it is" is not "great".
    if end == start and text.after(start) == "for" and phrase in w.BLAND_PRAISE:
        link = Link.LOOSE
    # "The best for the money" cannot be proved.
    head = (
        "great"
        if (end > start or phrase == "best") and phrase in w.BLAND_PRAISE and phrase not in _FIT_FOR_A_USE
        else degree or phrase
    )
    phrase = f"{head} {text.joined(start, end)}".strip()
    verb = next((w.base_form(word) for word in lead[::-1] if word not in w.STRESS and word != "pretty"), "")
    verb = verb if verb in w.SENSE_VERBS and link == Link.AFTER else ""
    if subject and text.after(last) in ("sounding", "looking") and last + 1 == subject.start:
        verb, link = text.words[last].removesuffix("ing"), Link.AFTER
    is_adverb = phrase in w.MANNERS or phrase.endswith("lessly")
    if not is_self_contained(phrase) or (is_denied and verb) or (is_adverb and not verb):
        return bare
    words = "not " * is_denied + "too " * ("too" in lead or "overly" in lead) + agreeing(verb, phrase)
    # The model may take "flaky and buttery" for a complaint, and no con is better than a false one.
    if polarity < 0 and is_kind_word(words):
        return None
    return Said(verb, words, min(first - len(lead) * bool(verb), bare.first), max(last, end), link)


def _names_a_kind(text: Text, adjective: range) -> bool:
    """ "Small and large plates" judges neither."""
    words, first, last = text.words, adjective.start, adjective.stop
    others = [words[at + step] for at, step in ((first - 1, -1), (last, 1)) if words[at] in ("and", "or", "&")]
    return any(frozenset({words[first], other}) in w.OPPOSED_KINDS for other in others)


def _complement(text: Text, start: int, adjective: str) -> int:
    """Past "for everyday wear" or "to install", if one starts here and the clause ends with it."""
    words, tags, last = text.words, text.tags, text.sentences[start - 1][1]
    if start + 1 >= last:
        return start
    opener, end = words[start], start + 1
    if (
        opener == "to"
        and tags[end] == Tag.VERB
        and words[end] not in (*PARTICLES, "over")
        and (adjective in w.EASE or adjective in ("fun", "comfortable"))
    ):
        end += 1 + (
            text.after(end + 1) in PARTICLES
            and not (text.after(end + 2) and tags[end + 2] in (Tag.DET, Tag.PRON, *NOUNS))
        )
        return end if words[start + 1] not in w.NEED_AN_OBJECT or end > start + 2 else start
    # "Quiet for a city hotel" is a concession.
    is_concession = opener == "for" and words[end] in ("a", "an") and adjective not in (*w.BLAND_PRAISE, "suitable")
    if opener != w.INCOMPLETE.get(adjective, "for") or is_concession:
        return start
    while end < last and end - start < 5 and tags[end] in (Tag.DET, Tag.ADJ, Tag.NOUN, Tag.VERB):
        end += 1
        if tags[end - 1] == Tag.NOUN and (end == last or tags[end] != Tag.NOUN):
            break
    is_plural = words[end - 1].endswith("s") and tags[end - 2] == Tag.ADJ
    has_head = tags[end - 1] == Tag.NOUN or is_plural or (end == start + 2 and words[end - 1].endswith("ing"))
    is_whole = end == last or tags[end] in (Tag.PUNCT, Tag.CCONJ, Tag.SCONJ, Tag.ADV) or text.edus[end][0] == end
    is_empty = singular(words[end - 1]) in w.NO_ASPECTS - {"kid", "family", "money"} or "such" in words[start:end]
    is_empty |= singular(words[end - 1]) in w.STAND_INS or not w.BLAND_PRAISE.isdisjoint(words[start:end])
    is_cut = end < last and text.is_glued[end] and words[end] in "-/"
    return (
        end
        if has_head and is_whole and not is_empty and not is_cut and is_self_contained(text.joined(start, end))
        else start
    )


def in_full(text: Text, said: Said, subject: range | None) -> Iterator[Said]:
    """ "Easy to read in the dark": a description again, with the rest of its clause."""
    words, tags, start = text.words, text.tags, said.last
    is_telling = bool(said.words) and bool(said.verb or said.words not in w.BLAND_PRAISE)
    is_open = said.link == Link.AFTER and text.after(start) in _TAIL_OPENERS
    if not (is_telling and is_open) or (subject and subject.start >= start):
        return
    end = pause_after(text, start, text.sentences[start][1])
    tail = impersonal(text, start, end)
    is_phrase = all(tags[at] in _IN_A_TAIL or words[at] in POSSESSIVES for at in range(start + 1, end))
    has_head = tags[end - 1] == Tag.NOUN and singular(words[end - 1]) not in w.THE_REVIEWERS_OWN
    is_cut = text.after(end) in ("and", "or", "-", "/", "&", "but")
    if is_phrase and has_head and not is_cut and is_self_contained(whole := f"{said.words} {tail}"):
        yield said._replace(words=whole, last=end)
