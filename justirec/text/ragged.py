"""Index arithmetic for many short sequences laid end to end in one array."""

import numpy as np
from numpy.typing import ArrayLike


def bounds_of(lengths: ArrayLike) -> np.ndarray:
    """[2, 3] -> [0, 2, 5]"""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(lengths: np.ndarray) -> np.ndarray:
    """[2, 3] -> [0, 0, 1, 1, 1]"""
    return np.repeat(np.arange(len(lengths)), lengths)


def ranges(starts: ArrayLike, lengths: np.ndarray) -> np.ndarray:
    """Starts [10, 20] and lengths [2, 3] -> [10, 11, 20, 21, 22]"""
    bounds = bounds_of(lengths)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], lengths)
