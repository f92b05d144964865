"""Running a tagger over texts of any length."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import load_file

from justirec.nn.budget import Budget
from justirec.nn.hardware import best_device, scoring_dtype
from justirec.nn.model_folder import CONFIG, TOKENIZER, WEIGHTS, find_model, loading
from justirec.segmenter.convolutional import ConvolutionalTagger
from justirec.segmenter.encoder import EncoderTagger
from justirec.segmenter.features import EDU_START, OUTPUTS, SENTENCE_START, TAGS, Decisions, word_features
from justirec.segmenter.int8 import Int8Tagger
from justirec.store.storage import Location
from justirec.text.parse import Parse
from justirec.text.ragged import owners, ranges
from justirec.text.wordpieces import PieceEncoder
from justirec.text.words import split_words

Tagger = ConvolutionalTagger | EncoderTagger

# Words of context on each side of a window: more than the convolutional tagger can see, so its windows leave no trace.
_MARGIN = 16
_WORDS_A_BATCH = {"cpu": 4096, "cuda": 65_536}


class Segmenter:
    def __init__(self, tagger: Tagger, pieces: PieceEncoder, dtype: torch.dtype | None = None) -> None:
        self.device = best_device()
        self.tagger, self.pieces = tagger.to(self.device).eval(), pieces
        self._running: Callable[..., torch.Tensor] = tagger
        if isinstance(tagger, ConvolutionalTagger):
            dtype = dtype or scoring_dtype(self.device, 3 * tagger.pieces.embedding_dim, has_int8_form=True)
            if dtype == torch.int8:
                self._running = Int8Tagger(tagger)
            else:
                tagger.convolutions.to(dtype)
        self.budget = Budget(_WORDS_A_BATCH[self.device.type])

    @classmethod
    def load(cls, name: str | Path | Location = "fast", dtype: torch.dtype | None = None) -> Self:
        with find_model("segmenter", name).on_disk() as folder, loading(name):
            tagger = _build(**json.loads((folder / CONFIG).read_bytes()))
            tagger.load_state_dict(load_file(folder / WEIGHTS))
            return cls(tagger, PieceEncoder.of((folder / TOKENIZER).read_bytes()), dtype)

    def parse(self, texts: Sequence[str]) -> Parse:
        words = split_words(texts)
        return self.decide(words.bounds, *word_features(self.pieces, words.forms, words.form, words.gap)).parse(words)

    def decide(self, bounds: np.ndarray, pieces: np.ndarray, styles: np.ndarray) -> Decisions:
        logits = self.logits(bounds, pieces, styles)
        tags = logits[:, TAGS].argmax(1).astype(np.uint8)
        return Decisions(logits[:, EDU_START] > 0, logits[:, SENTENCE_START] > 0, tags)

    @torch.inference_mode()
    def logits(self, bounds: np.ndarray, pieces: np.ndarray, styles: np.ndarray) -> np.ndarray:
        """Per word. Text i holds the words bounds[i]:bounds[i + 1]."""
        first, last, seen_first, seen_last = _windows(bounds, self.tagger.window)
        lengths = seen_last - seen_first

        def decided(batch: slice) -> tuple[np.ndarray, np.ndarray]:
            seen, window = ranges(seen_first[batch], lengths[batch]), owners(lengths[batch])
            inputs = (torch.from_numpy(array).to(self.device) for array in (pieces[seen], styles[seen], lengths[batch]))
            kept = (seen >= first[batch][window]) & (seen < last[batch][window])
            return seen[kept], self._running(*inputs).cpu().numpy()[kept]

        logits = np.empty((len(styles), OUTPUTS), np.float32)
        for words, output in self.budget.spend(lengths, decided):
            logits[words] = output
        return logits


def _windows(bounds: np.ndarray, size: int) -> np.ndarray:
    """Per window, the words that it decides and the words that it sees; shortest first, for the tagger that pads."""
    counts = -(-np.diff(bounds) // size)
    text = owners(counts)
    first = bounds[text] + size * ranges(0, counts)
    last = np.minimum(first + size, bounds[text + 1])
    seen_first, seen_last = np.maximum(first - _MARGIN, bounds[text]), np.minimum(last + _MARGIN, bounds[text + 1])
    return np.stack([first, last, seen_first, seen_last])[:, np.argsort(seen_last - seen_first, kind="stable")]


def _build(tagger: str, **config: Any) -> Tagger:
    if tagger == "convolutional":
        return ConvolutionalTagger(**config)
    from transformers import AutoConfig, AutoModel

    return EncoderTagger(AutoModel.from_config(AutoConfig.for_model(**config["encoder"])), config["markers"])
