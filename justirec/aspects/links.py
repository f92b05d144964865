"""Which opinion words go with which noun phrase, from tags and word order alone."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from justirec.aspects import wordlists
from justirec.aspects.opinions import Opinions
from justirec.aspects.sentences import NOWHERE
from justirec.text.parse import Tag
from justirec.text.ragged import owners, ranges

_LONGEST_CHAIN = 4
_REACH = 12


class Bond(IntEnum):
    """Surest first."""

    PREDICATE = 0  # the soup was cold
    MODIFIER = 1  # cold soup
    OBJECT = 2  # loved the soup
    LATER = 3  # the soup of the day was cold
    RESUMED = 4  # the soup | we ordered | was cold
    EARLIER = 5  # happy with the soup
    NEXT_CLAUSE = 6  # I had the soup, and it was cold


class Links(NamedTuple):
    phrase: np.ndarray
    word: np.ndarray
    bond: np.ndarray


def link(opinions: Opinions, first: np.ndarray, last: np.ndarray) -> Links:
    """Every opinion that may be about each of the phrases `first[i]..last[i]`."""
    inside = opinions.text.flag(ranges(first, last - first + 1))
    noun, opinion = opinions.noun | inside, opinions.flags & ~inside
    words = np.flatnonzero(opinion)
    starts = np.flatnonzero(~_continues_chain(opinions, noun, opinion)[words])
    lengths = np.diff(starts, append=len(words))
    chain = np.full(len(opinion), NOWHERE)
    chain[words] = owners(lengths)
    bound = np.append(opinions.attributive[words[starts + lengths - 1]], False)[chain]

    firsts, lasts = noun_runs(opinions, noun)
    run = np.searchsorted(lasts, last)
    chains = chain[_nearest(opinions, noun, opinion & ~bound, bound, np.minimum(first, firsts[run]), lasts[run])]
    bond, phrase = np.nonzero(chains != NOWHERE)
    found = chains[bond, phrase]
    sizes = np.minimum(lengths[found], _LONGEST_CHAIN)
    each = owners(sizes)
    return Links(phrase[each], words[ranges(starts[found] + lengths[found] - sizes, sizes)], bond[each])


def noun_runs(opinions: Opinions, noun: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last word of each run of nouns."""
    continues = noun & noun[opinions.text.previous] & ~opinions.text.opens_edu
    return np.flatnonzero(noun & ~continues), np.flatnonzero(noun & ~np.roll(continues, -1))


def _continues_chain(opinions: Opinions, noun: np.ndarray, opinion: np.ndarray) -> np.ndarray:
    text, neighbour = opinions.text, opinions.neighbour
    verb = text.tagged(Tag.AUX, Tag.VERB) & ~opinion
    opener = text.before(verb | ~(opinions.filler | opinions.joiner | opinions.contrast | opinion))
    # In "the soup was cold, friendly staff" the two opinions are neighbours, yet not on one thing.
    predicated = verb[opener] & noun[text.before(~(verb | opinions.filler))[opener]] | noun[opener]
    parted = opinions.attributive & (neighbour != text.previous) & predicated
    return opinion[neighbour] & ~parted & ~opinions.takes_object & ~opinions.takes_object[neighbour]


def _nearest(
    opinions: Opinions, noun: np.ndarray, free: np.ndarray, bound: np.ndarray, first: np.ndarray, last: np.ndarray
) -> np.ndarray:
    """Per Bond and phrase, an opinion word or NOWHERE. A `bound` opinion stands before a noun, a `free` one not."""
    text, opinion = opinions.text, free | bound
    barrier = opinions.contrast | text.among(wordlists.ASIDES)
    determiner = text.tagged(Tag.DET, Tag.NUM) | text.spelled("their", "its", "my", "our", "his", "her", "your")
    auxiliary, having = text.tagged(Tag.AUX), text.spelled("has", "have", "had")
    copula = auxiliary | text.spelled("that", "which", "'", "s")
    subject = (auxiliary | having)[text.next[last]]
    said = free & ~(opinions.takes_object & noun[text.after(~determiner)])

    complement = text.after(~(opinions.filler | copula | determiner | having) | barrier | opinion)
    predicate = complement[last]
    modifier = text.before(~(text.tagged(Tag.ADJ, Tag.VERB) | text.spelled("-")) | opinion | opinions.filler)[first]
    governor = text.before(~(determiner | noun | opinions.joiner | bound | text.tagged(Tag.ADJ)) | free)[first]
    # A phrase after a verb is no subject: "I had the soup and the bread was good".
    after_verb = text.scope(text.tagged(Tag.VERB, Tag.AUX), text.opens_edu | text.tagged(Tag.SCONJ) | barrier)
    next_subject = text.after(noun & auxiliary[text.next])[last]
    later = text.after(free | barrier)[last]
    crossed = (after_verb[first] | subject) & (next_subject != NOWHERE) & (next_subject < later)
    # A subject's verb may be in a later EDU, past a second subject or a clause.
    shared = text.after(~(noun | determiner | opinions.joiner))[last]
    resumed = text.after(text.opens_edu & (auxiliary | text.tagged(Tag.CCONJ)))[last]
    verb = np.where(auxiliary[shared], shared, resumed)
    waiting = auxiliary[verb] & ~after_verb[first] & (text.edu[text.after(auxiliary)[last]] != text.edu[last])
    waiting &= ~text.tagged(Tag.ADP)[text.before(~(determiner | bound))[first]]
    earlier = text.before(opinion | barrier)[first]
    onward = text.after(opinion | noun | text.among(wordlists.ASIDES))[last]

    def same_edu(found: np.ndarray) -> np.ndarray:
        return text.edu[found] == text.edu[last]

    candidates = {
        Bond.PREDICATE: (predicate, said[predicate] | bound[predicate] & subject),
        Bond.MODIFIER: (modifier, bound[modifier] & same_edu(modifier)),
        Bond.OBJECT: (governor, opinions.takes_object[governor] & ~subject),
        Bond.LATER: (later, (said & ~opinions.takes_object)[later] & same_edu(later) & ~crossed),
        Bond.RESUMED: (complement[verb], said[complement[verb]] & waiting),
        Bond.EARLIER: (earlier, opinion[earlier] & same_edu(earlier) & ~subject),
        Bond.NEXT_CLAUSE: (onward, said[onward]),
    }
    return np.stack(
        [np.where(holds & (abs(word - last) <= _REACH), word, NOWHERE) for word, holds in candidates.values()]
    )
