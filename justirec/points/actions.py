"""Predicates that are verbs: "stays in tune for weeks"."""

from justirec.aspects.scopes import NEGATORS
from justirec.meaning.dictionary import is_kind_word
from justirec.points import wording as w
from justirec.points.linking import Link
from justirec.points.said import PARTICLES, Said, agreeing, impersonal, is_self_contained, pause_after
from justirec.points.subjects import Role, opening_of, role_of
from justirec.points.text import Text
from justirec.text.parse import Tag
from justirec.text.words import word_set

_UNSAID = w.FAINT | (w.HEDGES - {"little", "enough"}) | {"few", "couple", "though", "better", "best", "worse", "worst"}
_MAY_LEAD = w.STRESS | NEGATORS | w.ITEM_PRONOUNS | {"does", "do", "far"}
_BEFORE_A_VERB = w.STRESS | w.ITEM_PRONOUNS | {"has", "have", "far"}
_LASTING_VERBS = word_set("hold work perform stay last")
_NEED_MORE = word_set("keep let allow help provide put bring cost explain")


def is_its_own_verb(text: Text, at: int, subject: range | None, lead: list[str]) -> bool:
    """Whether a verb is the subject's, in the indicative, and says more than "good" or "bad"."""
    verb, helpers = text.words[at], set(lead) - _MAY_LEAD
    # "It has held up well", and "it is a cable that works well".
    is_perfect = helpers <= {"has", "have"} and w.base_form(verb) in _LASTING_VERBS and not verb.endswith("s")
    is_relative = helpers <= {"that", "which"} and subject and role_of(text, subject) == Role.KIND
    if verb.endswith(("ing", "en", "built", "wound", "worn")) or w.base_form(verb) in w.VERDICT_VERBS:
        return False
    if helpers and not (is_perfect or is_relative):
        return False
    if subject:
        return subject.stop == at - len(lead) and w.ITEM_PRONOUNS.isdisjoint(lead)
    # With no subject before it, "plug it in" is an order and "bought last week" is the reviewer's doing.
    return bool(lead) or verb.endswith("s")


def action_of(text: Text, first: int, last: int, lead: list[str], bare: Said) -> Said:
    """ "Stays in tune for weeks": the verb with the rest of its clause, up to the first pause."""
    words, tags, end = text.words, text.tags, pause_after(text, first + 1, text.edus[first][1])
    verb = w.base_form(words[first])
    denial = next((f"{word} " for word in lead if word in w.PART_DENIALS), "not " * (not NEGATORS.isdisjoint(lead)))
    for stop in (end, last):
        rest = impersonal(text, first + 1, stop)
        is_whole = stop == end or (stop > first + 1 and tags[stop - 1] in (Tag.ADV, Tag.ADJ, Tag.NOUN))
        is_plain = is_self_contained(rest) if rest else stop == end and (bool(denial) or verb not in w.SENSE_VERBS)
        # "Sound great hold up" is two things run together.
        is_whole &= not (verb in w.SENSE_VERBS and stop > first + 2 and tags[first + 2] == Tag.VERB)
        is_whole &= tags[stop - 1] != Tag.ADV or rest.split()[-2:-1] not in (["the"], ["to"])
        if is_whole and is_plain and not text.is_hyphen(stop) and _says_it_plainly(verb, rest.split(), bool(denial)):
            return Said(denial + verb, agreeing(verb, rest), first - len(lead), stop, Link.AFTER)
    return bare


def by_its_verb(text: Text, judging: int, subject: range | None, bare: Said) -> Said:
    """ "The rings slide on easily", where the opinion is only "easily": the whole of what its clause says."""
    start, end = text.edus[judging]
    verb = start = subject.stop if subject else start + (text.words[start] in ("and", "plus"))
    while verb < end and text.words[verb] in _BEFORE_A_VERB:
        verb += 1
    is_in_the_clause = text.edus[judging][0] <= start and verb < judging < pause_after(text, verb, end)
    if not is_in_the_clause or text.tags[verb] != Tag.VERB or w.base_form(text.words[verb]) in w.LIKING_VERBS:
        return bare
    lead, opening = text.words[start:verb], subject and opening_of(text, subject)
    is_an_object = opening and text.before(opening) and text.tags[opening - 1] not in (Tag.PUNCT, Tag.CCONJ)
    if is_an_object or not is_its_own_verb(text, verb, subject, lead):
        return bare
    return action_of(text, verb, verb + 1, lead, bare)


def _says_it_plainly(verb: str, rest: list[str], is_denied: bool) -> bool:
    """Not so "does not sound bad", "looks to be sturdy", "sounds great for a few weeks" or "keeps singers"."""
    is_cut = verb in _NEED_MORE and len([word for word in rest if word != "the"]) < 2
    is_cut |= verb in w.SENSE_VERBS and len(rest) == 1 and rest[0] in PARTICLES
    is_faint = not _UNSAID.isdisjoint(rest) or (is_denied and not w.BLAND_BLAME.isdisjoint(rest))
    # "Lasts longer" needs its other half.
    compares = any(word.endswith("er") and w.plain_degree(word) for word in rest[-1:])
    is_faint |= "enough" in rest[-1:]
    return not (is_cut or is_faint or compares or rest[:1] in (["to"], ["and"]))


def is_good(word: str) -> bool:
    return word in w.BLAND_PRAISE or word in ("long", "right") or is_kind_word(word)
