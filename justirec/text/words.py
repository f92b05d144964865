"""Splitting many texts into words at once, with exact offsets."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.text.ragged import bounds_of, ranges

_LETTERS = r"[\w\u0300-\u036f]++"
WORD = re.compile(
    rf"""(
        [A-Z]?[a-z]{{2,}}+(?=[A-Z])       # lines glued together, as in "good flavorFried rice"
      | \d++(?:[.,:/]\d++)++
      | {_LETTERS}(?:['’]{_LETTERS})*+    # a contraction is one word
      | [.!?]++ | -++
      | \S(?:\ufe0f|\u200d\S)*+           # an emoji stays whole
    )""",
    re.VERBOSE,
)


def word_set(listed: str) -> frozenset[str]:
    """A word list as it is typed, with `_` between the words of a phrase."""
    return frozenset(entry.replace("_", " ") for entry in listed.split())


class Gap(IntEnum):
    """What stands before a word."""

    NONE = 0
    SPACE = 1
    NEWLINE = 2


@dataclass(frozen=True)
class Words:
    """The words of several texts, end to end. Punctuation marks count as words."""

    forms: list[str]  # the distinct spellings
    form: np.ndarray  # per word, its place in `forms`
    gap: np.ndarray  # per word, a Gap
    start: np.ndarray  # per word, character offsets into its own text
    end: np.ndarray
    bounds: np.ndarray  # text i holds the words bounds[i]:bounds[i + 1]

    def __len__(self) -> int:
        return len(self.form)

    def map(self, function: Callable[[str], Any], dtype: type = bool) -> np.ndarray:
        """`function` of every word, called once for each distinct spelling."""
        return np.array([function(form) for form in self.forms], dtype=dtype)[self.form]


def split_words(texts: Sequence[str]) -> Words:
    # Arrow cannot hold a lone surrogate; one "?" for each keeps the offsets.
    split = pc.split_pattern(pa.array([text.encode(errors="replace") for text in texts], pa.large_string()), " ")
    # No word holds a space, so each distinct chunk between spaces needs the pattern only once.
    chunks, first_chunks = split.values.dictionary_encode(), split.offsets.to_numpy()
    parts: list[str] = []  # gap, word, gap, word, ...; after each chunk a last gap, and its space in a word's place
    for one in chunks.dictionary.to_pylist():
        parts += WORD.split(one)
        parts.append(" ")
    column = pa.array(parts, pa.large_string())
    is_space, lengths = pc.equal(column[1::2], " ").to_numpy(False), pc.utf8_length(column).to_numpy()
    spelled = column[1::2].filter(~is_space).dictionary_encode()

    # The pairs of a gap and a word, now of all chunks in their order.
    firsts, chunk = np.append(0, np.flatnonzero(is_space) + 1), chunks.indices.to_numpy()
    sizes = np.diff(firsts)[chunk]
    pair, first_pairs = ranges(firsts[chunk], sizes), bounds_of(sizes)[first_chunks]
    edges = bounds_of((lengths[::2] + lengths[1::2])[pair])
    breaks = bounds_of(pc.match_substring(column[::2], "\n").to_numpy(False)[pair])
    word = np.flatnonzero(~is_space[pair])
    bounds = np.searchsorted(word, first_pairs)
    opening = np.repeat(first_pairs[:-1], np.diff(bounds))
    # A word's gap starts after the word before it, or with its text.
    since, end = np.maximum(np.append(0, word + 1)[:-1], opening), edges[word + 1]
    start = end - lengths[1::2][pair[word]]
    return Words(
        forms=spelled.dictionary.to_pylist(),
        form=spelled.indices.to_numpy()[bounds_of(~is_space)[pair[word]]],
        gap=np.where(breaks[word + 1] > breaks[since], Gap.NEWLINE, start > edges[since]).astype(np.int8),
        start=start - edges[opening],
        end=end - edges[opening],
        bounds=bounds,
    )
