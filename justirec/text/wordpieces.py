"""Subword ids for BERT-like models, several times faster than tokenizing each text."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tokenizers import Tokenizer, models, pre_tokenizers

from justirec.text.ragged import bounds_of, ranges

_REMEMBERED_WORDS = 200_000
_LONGEST_REMEMBERED = 40


class PieceEncoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A "[SEP]" that someone typed is text.
        tokenizer.encode_special_tokens = True
        self.markers = tokenizer.encode("").ids
        self.splits_at_spaces = isinstance(tokenizer.model, models.WordPiece) and isinstance(
            tokenizer.pre_tokenizer, pre_tokenizers.BertPreTokenizer
        )
        self._known: dict[str, list[int]] = {}

    @classmethod
    @lru_cache(4)
    def of(cls, tokenizer_json: bytes) -> Self:
        """Models with the same tokenizer share it, and the words that it knows."""
        return cls(Tokenizer.from_buffer(tokenizer_json))

    def words(self, words: Sequence[str]) -> pa.ListArray:
        """The pieces of each word on its own."""
        known = self._known
        new = [word for word in words if word not in known]
        found = dict(zip(new, self._tokenize(new), strict=True))
        if len(known) < _REMEMBERED_WORDS:
            known.update((word, ids) for word, ids in found.items() if len(word) <= _LONGEST_REMEMBERED)
        return pa.array([found[word] if word in found else known[word] for word in words], pa.list_(pa.int64()))

    def texts(self, texts: pa.Array, limit: int) -> tuple[np.ndarray, np.ndarray]:
        """The ids of all texts end to end, each between its two markers and cut to `limit`; and their lengths."""
        if self.splits_at_spaces:
            # Such a tokenizer never looks across a space, so each distinct word needs tokenizing only once.
            split = pc.split_pattern(texts, " ")
            words = split.values.dictionary_encode()
            pieces = self.words(words.dictionary.to_pylist()).take(words.indices)
            bounds = pieces.offsets.to_numpy()[split.offsets.to_numpy()]
        else:
            pieces = pa.array(self._tokenize(texts.to_pylist()), pa.list_(pa.int64()))
            bounds = pieces.offsets.to_numpy()
        kept = np.minimum(np.diff(bounds), limit - 2).astype(np.int64)
        edges = bounds_of(kept + 2)
        ids = np.empty(edges[-1], np.int64)
        ids[edges[:-1]], ids[edges[1:] - 1] = self.markers
        ids[ranges(edges[:-1] + 1, kept)] = pieces.values.to_numpy()[ranges(bounds[:-1], kept)]
        return ids, kept + 2

    def _tokenize(self, texts: list[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)]
