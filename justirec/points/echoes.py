"""How many of an item's reviewers use a point's words, judging or not.

Most of what people mean is put too loosely to be counted as an opinion. Their words still show what an item is known
for, so ranking goes by them too. They are never shown, nor counted as support.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.scopes import negated
from justirec.points import wording
from justirec.text.inflection import singular
from justirec.text.parse import Parse
from justirec.text.words import word_set

_STOP, _LONGEST_WORD = ".", 20
_ENDING = re.compile(r"(?<=\w{4})(?:ing|ive|ed|ly|e)$")
_EMPTY = word_set("""to for of and or but so in on at by with from into about if because while not no has have had do
does did will would can could should get got go went make made take took out up over only much many few most off say
said think know want how why where after before though don didn doesn isn wasn love like enjoy recommend try tried""")
_EMPTY |= wording.STRESS | wording.HEDGES | wording.BLAND_PRAISE | wording.COPULAS | wording.DETERMINERS
_EMPTY |= wording.PERSONAL | wording.POINTING


@lru_cache(1 << 17)
def _term(word: str) -> str:
    """A rough stem, so that "addictive" meets "addicting". Empty for a word that is about nothing."""
    word = word.lower().replace("’", "'")
    if word in _EMPTY or len(word) > _LONGEST_WORD or not (word := singular(word)).isalpha():
        return ""
    return _ENDING.sub("", word)


@lru_cache(1 << 16)
def terms_of(phrase: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_term, re.findall(r"[\w'’]+", phrase))))


def terms_by_review(parse: Parse) -> pa.Array:
    """Each review's terms as one string, with a stop between sentences. Those that it denies are left out."""
    words = parse.words
    terms = [*map(_term, words.forms), _STOP]
    kept = np.flatnonzero(np.array(list(map(bool, terms)))[words.form] & ~negated(parse))
    stops = np.searchsorted(kept, firsts := parse.bounds[:-1][parse.opens_sentence])
    spelled = pa.array(terms, pa.string()).take(np.insert(words.form[kept], stops, len(terms) - 1))
    bounds = np.searchsorted(kept, words.bounds) + np.searchsorted(firsts, words.bounds)
    return pc.binary_join(pa.ListArray.from_arrays(bounds.astype(np.int32), spelled), " ")


class Echoes:
    def __init__(self, reviews: Sequence[str]) -> None:
        """From `terms_by_review`, one review a person."""
        self._sentences: dict[str, set[int]] = defaultdict(set)
        self._writer: list[int] = []
        self._users = Counter[str | tuple[str, str]]()
        for writer, review in enumerate(reviews):
            used: set[str | tuple[str, str]] = set()
            for terms in map(str.split, review.split(_STOP)):
                sentence = len(self._writer)
                for term in terms:
                    self._sentences[term].add(sentence)
                self._writer.append(writer)
                used.update(terms, pairwise(terms))
            self._users.update(used)

    def together(self, terms: Iterable[str]) -> int:
        """The people who have all of these in one sentence."""
        sentences = [self._sentences[term] for term in terms]
        return len({self._writer[one] for one in set.intersection(*sentences)}) if sentences else 0

    def in_a_row(self, terms: Sequence[str]) -> int:
        """The people who have these one after the other, going by the rarest pair."""
        return min((self._users[key] for key in [*pairwise(terms)] or terms), default=0)

    def commonest(self, count: int) -> dict[str, int]:
        """The terms, and pairs of neighbours, that most people use, if several do."""
        several = [(key if isinstance(key, str) else " ".join(key), n) for key, n in self._users.items() if n > 1]
        return dict(sorted(several, key=lambda one: (-one[1], one[0]))[:count])
