"""What an opinion says, as the predicates of plain sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from justirec.aspects.scopes import NEGATORS
from justirec.meaning.dictionary import is_gradable, is_kind_word
from justirec.points import wording as w
from justirec.points.linking import Link, link_of
from justirec.points.text import NOUNS, Text
from justirec.text.inflection import singular
from justirec.text.parse import Tag
from justirec.text.words import word_set

_LONGEST_PREDICATE, _NEGATION_REACH = 8, 6
_JOINERS = frozenset({"and", ",", "&", "but", "yet", "/"})
_LEAD_INS = w.STRESS | w.HEDGES | w.COPULAS | NEGATORS | w.ITEM_PRONOUNS
_LEAD_INS |= {"pretty", "too", "overly", "more", "a", "an", "the", "of", "have", "as", "had", "seen", "met"}
_UNSAID = w.FAINT | {"better", "best", "worse", "worst"}
_DOES_NOT = re.compile(r"(do|does|did|wo)n.?t", re.IGNORECASE)
_PARTICLES = ("up", "on", "off", "in", "out", "around", "into", "with")
_POSSESSIVES, _TAIL_OPENERS = ("my", "our", "your"), ("to", "in", "on", "at", "under", "during", "with")
_IN_A_TAIL = (Tag.ADP, Tag.DET, Tag.ADJ, Tag.NOUN, Tag.VERB)
_FIT_FOR_A_USE = (*w.PRINTABLE_PRAISE, "perfect", "ideal", "nice", "perfectly", "nicely")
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


def predicates(text: Text, opinion: range, subject: range | None, polarity: int) -> Iterator[Said]:
    """What an opinion says, one thing at a time: "warm and hearty" is two, and so is "nice heavy"."""
    words, tags, first = text.words, text.tags, opinion.start
    for at in (*opinion, opinion.stop):
        is_end = at == opinion.stop
        is_joint = not is_end and words[at] in _JOINERS and tags[first] != Tag.VERB and tags[at - 1] not in NOUNS
        is_next = not is_end and at > first and tags[at - 1] == tags[at] == Tag.ADJ and words[at - 1] not in _LEAD_INS
        if is_end or is_joint or (is_next and text.joined(at - 1, at + 1) not in w.SET_PHRASES):
            if first < at and (said := _predicate(text, first, at, subject, polarity)):
                yield said
                yield from _in_full(text, said, subject) if polarity > 0 else ()
            first = at + is_joint


def _in_full(text: Text, said: Said, subject: range | None) -> Iterator[Said]:
    """ "Easy to read in the dark": a description again, with the rest of its clause."""
    words, tags, start = text.words, text.tags, said.last
    is_open = said.link == Link.AFTER and said.words and text.after(start) in _TAIL_OPENERS
    is_open = is_open and (said.verb or said.words not in w.BLAND_PRAISE)
    if not is_open or (subject and subject.start >= start):
        return
    end = _pause_after(text, start, text.sentences[start][1])
    tail = _impersonal(text, start, end)
    is_phrase = all(tags[at] in _IN_A_TAIL or words[at] in _POSSESSIVES for at in range(start + 1, end))
    has_head = tags[end - 1] == Tag.NOUN and singular(words[end - 1]) not in w.THE_REVIEWERS_OWN
    is_cut = text.after(end) in ("and", "or", "-", "/", "&", "but")
    if is_phrase and has_head and not is_cut and _is_self_contained(whole := f"{said.words} {tail}"):
        yield said._replace(words=whole, last=end)


def _pause_after(text: Text, start: int, limit: int) -> int:
    return next((at for at in range(start, limit) if text.tags[at] in (Tag.PUNCT, Tag.CCONJ, Tag.SCONJ)), limit)


def _impersonal(text: Text, first: int, last: int) -> str:
    """These words without stress, and with "my guitar" as "the guitar"."""

    def word(at: int) -> str:
        is_a_thing = at + 1 < last and text.tags[at + 1] == Tag.NOUN
        is_anyones = is_a_thing and singular(text.words[at + 1]) not in w.THE_REVIEWERS_OWN
        return "the" if text.words[at] in _POSSESSIVES and is_anyones else text.words[at]

    return " ".join(word(at) for at in range(first, last) if not _only_stresses(text, at))


def _predicate(text: Text, first: int, last: int, subject: range | None, polarity: int) -> Said | None:
    """None for faint praise."""
    words, tags, bare = text.words, text.tags, Said("", "", first, last)
    while first < last - 1 and (words[first] in _LEAD_INS or tags[first] in (Tag.AUX, Tag.PUNCT)):
        first += 1
    while last > first + 1 and (tags[last - 1] == Tag.PUNCT or words[last - 1] in ("too", "though", "here", "also")):
        last -= 1
    lead, phrase = _lead(text, first, subject), text.joined(first, last)
    is_denied = not NEGATORS.isdisjoint(lead)
    bare = bare._replace(first=min(bare.first, first - len(lead) * is_denied))
    is_hedged = not w.HEDGES.isdisjoint(lead) or text.after(first + 1) == "enough"
    if polarity > 0 and not is_denied and (phrase in w.FAINT or is_hedged) and "priced" not in phrase:
        return None
    # The tagger may take "wrinkle" in "doesn't wrinkle" for a noun.
    is_verb = tags[first] == Tag.VERB or bool(_DOES_NOT.fullmatch(text.typed[first - 1]))
    if not (is_verb and tags[first] != Tag.VERB) and (adjective := _adjective_in(text, first, last, subject)):
        return _description(text, adjective, subject, polarity, bare)
    if tags[first] == Tag.VERB and w.base_form(words[first]) in w.LIKING_VERBS:
        is_object = subject and first < subject.start <= last + 2
        return bare._replace(link=Link.AFTER) if is_object and (polarity < 0 or not is_denied) else bare
    if is_verb and _is_its_own_verb(text, first, subject, lead):
        return _action(text, first, last, lead, bare)
    is_lacking = lead[-1:] == ["no"] and last == first + 1 and tags[first] == Tag.NOUN and words[first].isalpha()
    is_whole = abs(subject.start - first) <= 4 if subject else text.after(last) not in ("on", "of", "to", "for")
    if is_lacking and is_whole and singular(phrase) not in w.NO_ASPECTS:
        return Said("have", f"no {phrase}", first - 1, last, Link.AFTER)
    return bare


def _lead(text: Text, first: int, subject: range | None) -> list[str]:
    """The words before a predicate that may deny or soften it."""
    start, words = first, text.words
    earliest = max(text.sentences[first][0], first - _NEGATION_REACH)
    while start > earliest and not (subject and start - 1 in subject):
        word = words[start - 1]
        if word in ("or", "nor") and not NEGATORS.isdisjoint(words[earliest : start - 1]):
            return ["not", *words[start:first]]
        if word in _JOINERS or (text.tags[start - 1] in (*NOUNS, Tag.PUNCT) and word not in w.HEDGES):
            break
        start -= 1
    # "None of the rooms were quiet".
    before_subject = (
        words[max(earliest, subject.start - 3) : subject.start] if subject and start == subject.stop else []
    )
    return ["not"] * (not NEGATORS.isdisjoint(before_subject)) + words[start:first]


def _adjective_in(text: Text, first: int, last: int, subject: range | None) -> range | None:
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
    return range(first, end) if tags[first] == Tag.ADJ or is_participle or is_verdict else None


def _is_participle(text: Text, at: int) -> bool:
    endings = ("ed", "ing", "en", "made", "built", "done", "kept", "lit")
    return text.tags[at] in (Tag.VERB, Tag.ADJ) and text.words[at].endswith(endings)


def _description(text: Text, adjective: range, subject: range | None, polarity: int, bare: Said) -> Said | None:
    first, last = adjective.start, adjective.stop
    lead, phrase, link = _lead(text, first, subject), text.joined(first, last), link_of(text, first, last, subject)
    is_denied, degree = not NEGATORS.isdisjoint(lead), w.plain_degree(phrase)
    is_compound = phrase in w.SUFFIXES and text.before(first) and text.tags[first - 1] in NOUNS
    if (degree or phrase) in w.FEELINGS or is_compound:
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
    if link == Link.BEFORE and _names_a_kind(text, adjective):
        return None
    start = subject.stop if subject and link == Link.BEFORE else last
    end = _complement(text, start, phrase)
    if end == start and (phrase in w.INCOMPLETE or (phrase in w.EASE and text.after(start) == "to")):
        return bare
    # "Great for what it is" is not "great".
    if end == start and text.after(start) == "for" and phrase in w.BLAND_PRAISE:
        link = Link.LOOSE
    # "The best for the money" cannot be proved.
    head = "great" if end > start and phrase in w.BLAND_PRAISE and phrase not in _FIT_FOR_A_USE else degree or phrase
    phrase = f"{head} {text.joined(start, end)}".strip()
    verb = next((w.base_form(word) for word in lead[::-1] if word not in w.STRESS and word != "pretty"), "")
    verb = verb if verb in w.SENSE_VERBS and link == Link.AFTER else ""
    if subject and text.after(last) in ("sounding", "looking") and last + 1 == subject.start:
        verb, link = text.words[last].removesuffix("ing"), Link.AFTER
    is_adverb = phrase in w.MANNERS or phrase.endswith("lessly")
    if not _is_self_contained(phrase) or (is_denied and verb) or (is_adverb and not verb):
        return bare
    words = "not " * is_denied + "too " * ("too" in lead or "overly" in lead) + _agreeing(verb, phrase)
    # The model may take "flaky and buttery" for a complaint, and no con is better than a false one.
    if polarity < 0 and is_kind_word(words):
        return None
    return Said(verb, words, min(first - len(lead) * bool(verb), bare.first), max(last, end), link)


def _agreeing(verb: str, words: str) -> str:
    """ "Works perfect" is "works perfectly"."""
    if verb in ("", "sound", "look", "smell", "stay", "feel", "taste"):
        return words
    return re.sub(r"^(?:(?:up|out|in|down) )?\w+(?= for | with |$)", lambda said: _as_adverb(said[0]), words)


def _as_adverb(words: str) -> str:
    return " ".join(w.AS_ADVERB.get(word, word) for word in words.split())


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
    if opener == "to" and tags[end] == Tag.VERB and (adjective in w.EASE or adjective in ("fun", "comfortable")):
        end += 1 + (
            text.after(end + 1) in _PARTICLES
            and not (text.after(end + 2) and tags[end + 2] in (Tag.DET, Tag.PRON, *NOUNS))
        )
        return end if words[start + 1] not in w.NEED_AN_OBJECT or end > start + 2 else start
    if opener != w.INCOMPLETE.get(adjective, "for"):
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
        if has_head and is_whole and not is_empty and not is_cut and _is_self_contained(text.joined(start, end))
        else start
    )


def _is_its_own_verb(text: Text, at: int, subject: range | None, lead: list[str]) -> bool:
    """Whether a verb is the subject's, in the indicative, and says more than "good" or "bad"."""
    verb, may_lead = text.words[at], w.STRESS | NEGATORS | w.ITEM_PRONOUNS | {"does", "do"}
    if verb.endswith(("ing", "en")) or w.base_form(verb) in w.VERDICT_VERBS or not may_lead.issuperset(lead):
        return False
    if subject:
        return subject.stop == at - len(lead) and w.ITEM_PRONOUNS.isdisjoint(lead)
    # With no subject before it, "plug it in" is an order and "bought last week" is the reviewer's doing.
    return bool(lead) or verb.endswith("s")


def _action(text: Text, first: int, last: int, lead: list[str], bare: Said) -> Said:
    """ "Stays in tune for weeks": the verb with the rest of its clause, up to the first pause."""
    words, tags, end = text.words, text.tags, _pause_after(text, first + 1, text.edus[first][1])
    verb = w.base_form(words[first])
    denial = "never " if "never" in lead else "not " * (not NEGATORS.isdisjoint(lead))
    for stop in (end, last):
        rest = _impersonal(text, first + 1, stop)
        is_whole = stop == end or (stop > first + 1 and tags[stop - 1] in (Tag.ADV, Tag.ADJ, Tag.NOUN))
        is_plain = _is_self_contained(rest) if rest else stop == end and (bool(denial) or verb not in w.SENSE_VERBS)
        # "Does not sound bad" is faint, and "looks to be sturdy" unsure.
        is_plain = is_plain and not (denial and w.BLAND_BLAME.intersection(rest.split())) and not rest.startswith("to ")
        if is_whole and is_plain and not text.is_hyphen(stop) and _UNSAID.isdisjoint(rest.split()):
            return Said(denial + verb, _agreeing(verb, rest), first - len(lead), stop, Link.AFTER)
    return bare


def _only_stresses(text: Text, at: int) -> bool:
    """ "Really" does, but not the "all" of "all day"."""
    is_of_a_noun = text.words[at] in ("all", "both", "most") and text.after(at + 1) and text.tags[at + 1] in NOUNS
    return (text.words[at] in w.STRESS or text.words[at] == "pretty") and not is_of_a_noun


def _is_self_contained(phrase: str) -> bool:
    words = phrase.replace("-", " ").split()
    return phrase in w.SET_PHRASES or (
        0 < len(words) <= _LONGEST_PREDICATE
        and all(map(str.isalpha, words))
        and w.PERSONAL.isdisjoint(words)
        and w.POINTING.isdisjoint(words)
        and words[-1] not in _NO_ENDINGS
        and not (words[-1] in _PARTICLES and w.BLAND_PRAISE.intersection(words[-2:]))
        and (len(words) < 3 or singular(words[-1]) not in w.HEDGING_NOUNS)
    )
