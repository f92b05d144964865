"""Batches that shrink when the device runs out of memory."""

from collections.abc import Callable, Iterator

import numpy as np
import torch

from justirec.errors import JustirecError
from justirec.text.ragged import bounds_of


class Budget:
    """How many tokens go into a batch. Each failure halves it, for good: the GPU may be shared."""

    def __init__(self, tokens: int) -> None:
        self.tokens = tokens

    def spend[Result](self, lengths: np.ndarray, compute: Callable[[slice], Result]) -> Iterator[Result]:
        """`compute` on runs of sequences that cover `lengths`, in order."""
        bounds, first = bounds_of(lengths), 0
        while first < len(lengths):
            last = min(int(np.searchsorted(bounds, bounds[first] + self.tokens)), len(lengths))
            try:
                result = compute(slice(first, last))
            except torch.OutOfMemoryError as error:
                if last == first + 1:
                    raise JustirecError(
                        "the GPU has too little free memory for even one text; lower --workers"
                    ) from error
                self.tokens = max(1, int(min(self.tokens, bounds[last] - bounds[first])) // 2)
            else:
                first = last
                yield result
