"""What an opinion model reads for each word. No torch here, so that CPU tasks can do this for a GPU."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from justirec.meaning.dictionary import undrawn
from justirec.segmenter.features import word_features
from justirec.text.wordpieces import PieceEncoder
from justirec.text.words import Words

# BERT's vocabulary lacks these marks, or has never seen them used as apostrophes.
_RESPELLED = str.maketrans(
    dict.fromkeys("´`‘ʼ′", "'") | dict.fromkeys("☐□⬜🔲❌✗✘", "no") | dict.fromkeys("☑☒✅✓✔", "yes") | {"\ufe0f": ""}
)


class Features(NamedTuple):
    bounds: np.ndarray  # text i holds the words bounds[i]:bounds[i + 1]
    pieces: np.ndarray  # [words, 3]
    styles: np.ndarray  # [words]


def features(pieces: PieceEncoder, words: Words) -> Features:
    """The input of `OpinionReader.read_features`."""
    return Features(words.bounds, *encode_words(pieces, words.forms, words.form, words.gap))


def encode_words(
    pieces: PieceEncoder, forms: Sequence[str], form: np.ndarray, gap: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's pieces, and its style."""
    respelled = [undrawn(one) if one.isascii() else one.translate(_RESPELLED) or one for one in forms]
    ids, styles = word_features(pieces, respelled, form, gap)
    return ids.astype(np.int32), styles.astype(np.int32)
