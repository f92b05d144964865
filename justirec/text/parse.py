"""Texts cut into EDUs and sentences, with a part of speech for each word."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa

from justirec.text.ragged import owners
from justirec.text.words import Words

# Universal part-of-speech tags. The numbers are stored in run folders and model weights.
Tag = IntEnum("Tag", "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X", start=0)


@dataclass(frozen=True)
class Parse:
    """EDUs tile the words: every word is in exactly one, and none crosses a text's end."""

    words: Words
    tags: np.ndarray  # per word, a Tag
    bounds: np.ndarray  # EDU i holds the words bounds[i]:bounds[i + 1]
    opens_sentence: np.ndarray  # per EDU

    def __len__(self) -> int:
        return len(self.opens_sentence)

    @cached_property
    def edu_of_word(self) -> np.ndarray:
        return owners(np.diff(self.bounds))

    @cached_property
    def text_of_edu(self) -> np.ndarray:
        return np.searchsorted(self.words.bounds, self.bounds[:-1], side="right") - 1

    @property
    def start(self) -> np.ndarray:
        """Per EDU, its first character in its text."""
        return self.words.start[self.bounds[:-1]]

    @property
    def end(self) -> np.ndarray:
        return self.words.end[self.bounds[1:] - 1]

    def word_at(self, rows: pa.ChunkedArray, characters: pa.ChunkedArray) -> np.ndarray:
        """The word that holds each of these characters of these texts; -1 for a null."""
        places = (owners(np.diff(self.words.bounds)) << 32) + self.words.start
        wanted = (rows.to_numpy().astype(np.int64) << 32) + characters.fill_null(0).to_numpy()
        return np.where(characters.is_valid().to_numpy(), np.searchsorted(places, wanted, side="right") - 1, -1)

    def edu_at(self, rows: pa.ChunkedArray, characters: pa.ChunkedArray) -> np.ndarray:
        return np.append(self.edu_of_word, -1)[self.word_at(rows, characters)]

    def count(self, flags: np.ndarray) -> np.ndarray:
        """Per EDU, how many of its words are flagged."""
        return np.bincount(self.edu_of_word[flags], minlength=len(self))
