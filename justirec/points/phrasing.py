"""What an opinion says, as the predicates of plain sentences."""

import re
from collections.abc import Iterator

from justirec.aspects.scopes import NEGATORS
from justirec.points import wording as w
from justirec.points.actions import action_of, by_its_verb, is_good, is_its_own_verb
from justirec.points.descriptions import adjective_in, description_of, in_full, with_its_manner
from justirec.points.linking import Link
from justirec.points.said import JOINERS, Said, lead_of
from justirec.points.text import NOUNS, Text
from justirec.text.inflection import singular
from justirec.text.parse import Tag

_LEAD_INS = w.STRESS | w.HEDGES | w.COPULAS | NEGATORS | w.ITEM_PRONOUNS
_LEAD_INS |= {"pretty", "too", "overly", "more", "a", "an", "the", "of", "have", "as", "had", "seen", "met"}
_DOES_NOT = re.compile(r"(do|does|did|wo)n.?t", re.IGNORECASE)


def predicates(text: Text, opinion: range, subject: range | None, polarity: int) -> Iterator[Said]:
    """What an opinion says, one thing at a time: "warm and hearty" is two, and so is "nice heavy"."""
    words, tags, first = text.words, text.tags, opinion.start
    for at in (*opinion, opinion.stop):
        is_end = at == opinion.stop
        is_joint = not is_end and words[at] in JOINERS and tags[first] != Tag.VERB and tags[at - 1] not in NOUNS
        is_next = not is_end and at > first and tags[at - 1] == tags[at] == Tag.ADJ and words[at - 1] not in _LEAD_INS
        if is_end or is_joint or (is_next and text.joined(at - 1, at + 1) not in w.SET_PHRASES):
            if first < at and (said := _predicate(text, first, at, subject, polarity)):
                yield said
                yield from in_full(text, said, subject) if polarity > 0 else ()
            first = at + is_joint


def _predicate(text: Text, first: int, last: int, subject: range | None, polarity: int) -> Said | None:
    """None for faint praise."""
    words, tags, bare = text.words, text.tags, Said("", "", first, last)
    while first < last - 1 and (words[first] in _LEAD_INS or tags[first] in (Tag.AUX, Tag.PUNCT)):
        first += 1
    first += text.joined(first, last).startswith("well worth")
    while last > first + 1 and (tags[last - 1] == Tag.PUNCT or words[last - 1] in ("too", "though", "here", "also")):
        last -= 1
    lead, phrase = lead_of(text, first, subject), text.joined(first, last)
    is_denied = not NEGATORS.isdisjoint(lead)
    bare = bare._replace(first=min(bare.first, first - len(lead) * is_denied))
    is_hedged = not w.HEDGES.isdisjoint(lead) or text.after(first + 1) == "enough"
    if polarity > 0 and not is_denied and (phrase in w.FAINT or is_hedged) and "priced" not in phrase:
        return None
    if not is_denied and (said := with_its_manner(text, first, last, subject)):
        return said
    # The tagger may take "wrinkle" in "doesn't wrinkle" for a noun.
    is_verb = tags[first] == Tag.VERB or bool(_DOES_NOT.fullmatch(text.typed[first - 1]))
    if not (is_verb and tags[first] != Tag.VERB) and (adjective := adjective_in(text, first, last, subject)):
        said = description_of(text, adjective, subject, polarity, bare)
        # "Nicely" alone describes nothing, but its verb may.
        if said is not bare or tags[first] != Tag.ADV:
            return said
    if tags[first] == Tag.VERB and w.base_form(words[first]) in w.LIKING_VERBS:
        is_object = subject and first < subject.start <= last + 2
        return bare._replace(link=Link.AFTER) if is_object and (polarity < 0 or not is_denied) else bare
    if is_verb and is_its_own_verb(text, first, subject, lead):
        said = action_of(text, first, last, lead, bare)
        # "Does not last long" is no praise, whatever the model took it for.
        return bare if polarity > 0 and is_denied and any(map(is_good, said.words.split())) else said
    is_lacking = lead[-1:] == ["no"] and last == first + 1 and tags[first] == Tag.NOUN and words[first].isalpha()
    is_whole = abs(subject.start - first) <= 4 if subject else text.after(last) not in ("on", "of", "to", "for")
    if is_lacking and is_whole and singular(phrase) not in w.NO_ASPECTS | w.MATTERS:
        return Said("have", f"no {phrase}", first - 1, last, Link.AFTER)
    return by_its_verb(text, first, subject, bare) if polarity > 0 and not is_denied else bare
