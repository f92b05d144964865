"""EDUs as a classifier's token ids. No torch here, so that CPU tasks can do this for a GPU."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from justirec.text.ragged import bounds_of, ranges
from justirec.text.spelling import respell
from justirec.text.wordpieces import PieceEncoder

# An EDU that passes the length rule has about 14 pieces.
MAX_PIECES = 128


class Encoded(NamedTuple):
    """The distinct EDUs end to end, shortest first."""

    ids: np.ndarray
    lengths: np.ndarray
    # Per EDU given, its place among those.
    places: np.ndarray

    @classmethod
    def empty(cls) -> Self:
        return cls(*np.empty((3, 0), np.int64))


def encode(pieces: PieceEncoder, edus: Sequence[str]) -> Encoded:
    if not edus:
        return Encoded.empty()
    distinct = respell(edus).dictionary_encode()
    ids, lengths = pieces.texts(distinct.dictionary, MAX_PIECES)
    order = np.argsort(lengths, kind="stable")
    ids = ids[ranges(bounds_of(lengths)[order], lengths[order])]
    return Encoded(ids, lengths[order], np.argsort(order)[distinct.indices.to_numpy()])
