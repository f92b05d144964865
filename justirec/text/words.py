"""Splitting many texts into words at once, with exact offsets."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.text.ragged import bounds_of, owners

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
    parts: list[str] = []  # gap, word, gap, word, ...
    counts = []
    for text in texts:
        # Arrow cannot hold a lone surrogate; one "?" for each keeps the offsets.
        split = WORD.split(text.encode(errors="replace").decode())
        parts += split[:-1]
        counts.append(len(split) // 2)
    column = pa.array(parts, pa.large_string())
    gaps, spelled = column[::2], column[1::2].dictionary_encode()
    lengths = pc.utf8_length(column).to_numpy()
    edges, bounds = bounds_of(lengths), bounds_of(counts)
    origin = edges[2 * bounds[:-1]][owners(np.diff(bounds))]
    broken = pc.match_substring(gaps, "\n").to_numpy(zero_copy_only=False)
    return Words(
        forms=spelled.dictionary.to_pylist(),
        form=spelled.indices.to_numpy(),
        gap=np.where(broken, Gap.NEWLINE, lengths[::2] > 0).astype(np.int8),
        start=edges[1::2] - origin,
        end=edges[2::2] - origin,
        bounds=bounds,
    )
