"""A worker's rows, and the batches that they are dealt into."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

# Rows are shuffled, and then grouped by length, this many at a time.
_SHUFFLE_WINDOW = 131_072
# Sorting only within a few batches saves most padding, and still mixes the rows anew in each epoch.
_BATCHES_SORTED_TOGETHER = 8


@dataclass(frozen=True)
class Rows:
    count: int
    # Given a size, all the rows in tables of that size.
    windows: Callable[[int], Iterable[pa.Table]]

    @classmethod
    def of(cls, table: pa.Table) -> Self:
        return cls(len(table), lambda size: (table.slice(first, size) for first in range(0, len(table), size)))

    def batches(self, size: int, random: np.random.Generator) -> Iterator[pa.Table]:
        """Shuffled. Rows that have a `length` go with others of like length, and those with a `group` with it."""
        for window in self.windows(max(1, _SHUFFLE_WINDOW // size) * size):
            window = window.combine_chunks()
            order = random.permutation(len(window))
            if "length" in window.column_names:
                stretch = np.arange(len(order)) // (size * _BATCHES_SORTED_TOGETHER)
                order = order[np.lexsort([window["length"].to_numpy()[order], stretch])]
            elif "group" in window.column_names:
                groups, group = np.unique(window["group"].to_numpy()[order], return_inverse=True)
                order = order[np.argsort(random.permutation(len(groups))[group], kind="stable")]
            for first in random.permutation(np.arange(0, len(order), size)):
                yield window.take(order[first : first + size])
