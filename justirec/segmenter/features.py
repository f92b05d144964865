"""What a tagger reads and writes for each word. No torch here, so that CPU tasks can do this for a GPU."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from justirec.text.parse import Parse, Tag
from justirec.text.wordpieces import PieceEncoder
from justirec.text.words import Gap, Words

# The columns of a tagger's output.
EDU_START, SENTENCE_START, TAGS = 0, 1, slice(2, None)
OUTPUTS = 2 + len(Tag)

PIECES_A_WORD = 3
_SHAPES = 5
STYLES = _SHAPES * len(Gap)


class Decisions(NamedTuple):
    """Per word."""

    opens_edu: np.ndarray
    opens_sentence: np.ndarray
    tags: np.ndarray

    def parse(self, words: Words) -> Parse:
        opens_sentence = self.opens_sentence.copy()
        opens_sentence[words.bounds[:-1][np.diff(words.bounds) > 0]] = True
        firsts = np.flatnonzero(opens_sentence | self.opens_edu)
        return Parse(words, self.tags, np.append(firsts, len(words)), opens_sentence[firsts])


def word_features(
    encoder: PieceEncoder, forms: Sequence[str], form: np.ndarray, gap: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Per word: its first, second and last piece (0 where it has fewer), and a style for what uncased pieces lose."""
    pieces = encoder.words([spelling.replace("’", "'") for spelling in forms])
    bounds = pieces.offsets.to_numpy()
    # The appended 0 is what a missing piece points at.
    ids = np.append(pieces.values.to_numpy(), 0)
    places = np.stack([bounds[:-1], bounds[:-1] + 1, bounds[1:] - 1], axis=1)
    table = ids[np.where(np.diff(bounds)[:, None] > np.arange(PIECES_A_WORD), places, -1)]
    shapes = np.array([_shape(spelling) for spelling in forms], np.int64)
    return table[form], shapes[form] * len(Gap) + gap


def _shape(word: str) -> int:
    if word[0].isupper():
        return 2 if len(word) > 1 and word.isupper() else 1
    if word[0].isdigit():
        return 3
    return 0 if word[0].isalpha() else 4
