"""Running a tagger over texts of any length."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer

from justirec.hardware import best_device
from justirec.model_folder import CONFIG, TOKENIZER, WEIGHTS, find_model, loading
from justirec.segmenter.convolutional import ConvolutionalTagger
from justirec.segmenter.encoder import EncoderTagger
from justirec.segmenter.features import EDU_START, OUTPUTS, SENTENCE_START, TAGS, word_features
from justirec.storage import Location
from justirec.text.parse import Parse
from justirec.text.ragged import budgeted, owners, ranges
from justirec.text.wordpieces import PieceEncoder
from justirec.text.words import Words, split_words

Tagger = ConvolutionalTagger | EncoderTagger

# Words of context on each side of a window: more than the convolutional tagger can see, so its windows leave no trace.
_MARGIN = 16
_WORDS_A_BATCH = {"cpu": 1024, "cuda": 65_536}


class Segmenter:
    def __init__(self, tagger: Tagger, pieces: PieceEncoder) -> None:
        self.device = best_device()
        self.tagger, self.pieces = tagger.to(self.device).eval(), pieces

    @classmethod
    def load(cls, name: str | Path | Location = "fast") -> Self:
        with find_model("segmenter", name).on_disk() as folder, loading(name):
            tagger = _build(**json.loads((folder / CONFIG).read_bytes()))
            tagger.load_state_dict(load_file(folder / WEIGHTS))
            return cls(tagger, PieceEncoder(Tokenizer.from_file(str(folder / TOKENIZER))))

    def parse(self, texts: Sequence[str]) -> Parse:
        words = split_words(texts)
        logits = self.logits(words)
        opens_sentence = logits[:, SENTENCE_START] > 0
        opens_sentence[words.bounds[:-1][np.diff(words.bounds) > 0]] = True
        firsts = np.flatnonzero(opens_sentence | (logits[:, EDU_START] > 0))
        tags = logits[:, TAGS].argmax(1).astype(np.uint8)
        return Parse(words, tags, np.append(firsts, len(words)), opens_sentence[firsts])

    @torch.inference_mode()
    def logits(self, words: Words) -> np.ndarray:
        pieces, styles = word_features(self.pieces, words.forms, words.form, words.gap)
        first, last, seen_first, seen_last = _windows(words.bounds, self.tagger.window)
        lengths = seen_last - seen_first
        logits = np.empty((len(words), OUTPUTS), np.float32)
        for batch in budgeted(lengths, _WORDS_A_BATCH[self.device.type]):
            seen, window = ranges(seen_first[batch], lengths[batch]), owners(lengths[batch])
            inputs = (pieces[seen], styles[seen], torch.from_numpy(lengths[batch]))
            output = self.tagger(*(tensor.to(self.device) for tensor in inputs)).cpu().numpy()
            kept = (seen >= first[batch][window]) & (seen < last[batch][window])
            logits[seen[kept]] = output[kept]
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
