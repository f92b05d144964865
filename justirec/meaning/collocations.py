"""How naturally a thing and a quality go together: crusts are crisp, and syrup is not cute."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from justirec.meaning.bundle import FOLDER
from justirec.meaning.vectors import embed

FILE = FOLDER / "collocations.npz"


def affinity(thing: str, quality: str) -> float:
    """The log of how much more often reviews say this of the thing than of things in general."""
    return float(_placed("thing", thing) @ _placed("quality", quality))


def inputs_of(side: str, phrases: Sequence[str]) -> np.ndarray:
    """Each phrase's vector, beside that of the word that carries it: a thing's last, and a quality's first."""
    leading = [phrase.split()[-1 if side == "thing" else 0] for phrase in phrases]
    return np.hstack([embed(phrases), embed(leading)])


@lru_cache(1 << 15)
def _placed(side: str, phrase: str) -> np.ndarray:
    first, bias, second, offset = _layers(side)
    return second @ np.maximum(first @ inputs_of(side, [phrase])[0] + bias, 0) + offset


@cache
def _layers(side: str) -> list[np.ndarray]:
    with np.load(FILE) as stored:
        return [stored[f"{side}_{number}"].astype(np.float32) for number in range(4)]
