"""Which opinion words go with which noun phrase, from tags and word order alone."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from justirec.aspects.opinions import Opinions
from justirec.aspects.sentences import NOWHERE
from justirec.text.parse import Tag
from justirec.text.ragged import owners, ranges

_LONGEST_CHAIN = 4


class Bond(IntEnum):
    """Surest first."""

    PREDICATE = 0  # the soup was cold
    MODIFIER = 1  # cold soup
    OBJECT = 2  # loved the soup
    LATER = 3  # the soup of the day was cold
    EARLIER = 4  # happy with the soup
    NEXT_CLAUSE = 5  # I had the soup, and it was cold


class Links(NamedTuple):
    phrase: np.ndarray
    word: np.ndarray
    bond: np.ndarray


def link(opinions: Opinions, first: np.ndarray, last: np.ndarray) -> Links:
    """Every opinion that may be about each of the phrases `first[i]..last[i]`."""
    text = opinions.text
    inside = text.flag(ranges(first, last - first + 1))
    noun, opinion = opinions.noun | inside, opinions.flags & ~inside
    first, last = _widen(opinions, noun, first, last)

    # In "the soup was great, friendly staff" the two opinions are neighbours, yet not on one thing.
    attributive = opinions.attributive & opinion
    verb = text.tagged(Tag.AUX, Tag.VERB)
    predicated = (verb | noun)[text.before(~(opinions.filler & ~verb | opinions.joiner | opinions.contrast | opinion))]
    parted = attributive & ~attributive[opinions.neighbour] & (opinions.neighbour != text.previous) & predicated
    chained = (
        opinion[opinions.neighbour] & ~parted & ~opinions.takes_object & ~opinions.takes_object[opinions.neighbour]
    )
    words = np.flatnonzero(opinion)
    starts = np.flatnonzero(~chained[words])
    lengths = np.diff(starts, append=len(words))
    chain = np.full(len(opinion), NOWHERE)
    chain[words] = owners(lengths)
    bound = np.append(attributive[words[starts + lengths - 1]], False)[chain]
    free = opinion & ~bound
    said = free & ~opinions.takes_object

    def same_edu(found: np.ndarray) -> np.ndarray:
        return text.edu[found] == text.edu[last]

    determiner = text.tagged(Tag.DET, Tag.NUM) | text.spelled("their", "its", "my", "our", "his", "her", "your")
    copula = text.tagged(Tag.AUX) | text.spelled("that", "which", "'", "s")
    predicate = text.after(~(opinions.filler | copula) | opinion | opinions.contrast)[last]
    modifier = text.before(~(text.tagged(Tag.ADJ, Tag.VERB) | text.spelled("-")) | opinion | opinions.filler)[first]
    governor = text.before(~(determiner | noun | opinions.joiner | bound | text.tagged(Tag.ADJ)) | free)[first]
    later = text.after(free | opinions.contrast)[last]
    earlier = text.before(opinion | opinions.contrast)[first]
    onward = text.after(opinion | noun)[last]
    subject = text.tagged(Tag.AUX)[text.next[last]]
    candidates = {
        Bond.PREDICATE: (
            predicate,
            free[predicate] & ~(opinions.takes_object & noun[text.after(~determiner)])[predicate],
        ),
        Bond.MODIFIER: (modifier, bound[modifier] & same_edu(modifier)),
        Bond.OBJECT: (governor, opinions.takes_object[governor] & ~subject),
        Bond.LATER: (later, said[later] & same_edu(later)),
        Bond.EARLIER: (earlier, opinion[earlier] & same_edu(earlier) & ~subject),
        Bond.NEXT_CLAUSE: (onward, free[onward]),
    }
    chains = np.stack([np.where(holds, chain[word], NOWHERE) for word, holds in candidates.values()])
    bond, phrase = np.nonzero(chains != NOWHERE)
    found = chains[bond, phrase]
    sizes = np.minimum(lengths[found], _LONGEST_CHAIN)
    each = owners(sizes)
    return Links(phrase[each], words[ranges(starts[found] + lengths[found] - sizes, sizes)], bond[each])


def noun_runs(opinions: Opinions, noun: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last word of each run of nouns."""
    continues = noun & noun[opinions.text.previous] & ~opinions.text.opens_edu
    return np.flatnonzero(noun & ~continues), np.flatnonzero(noun & ~np.roll(continues, -1))


def _widen(opinions: Opinions, noun: np.ndarray, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    firsts, lasts = noun_runs(opinions, noun)
    run = np.searchsorted(lasts, last)
    return np.minimum(first, firsts[run]), lasts[run]
