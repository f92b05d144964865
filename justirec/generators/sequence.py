"""What the left-to-right generators share: words in, and batched decoding out."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor

from justirec.config import Settings
from justirec.generators.decoding import Step, beam_search, sample
from justirec.generators.generator import Prompts
from justirec.generators.neural import Neural
from justirec.nn.recipe import padded
from justirec.text.vocabulary import END, START, Vocabulary

# Sequences that are decoded together.
_BEAMS_A_BATCH = {"cpu": 320, "cuda": 10_240}


class SequenceSettings(Settings):
    width: int = 256
    layers: int = 2
    max_tokens: int = 20
    # The spread of new word vectors. At a high learning rate, torch's 1 saturates the GRUs' gates.
    word_scale: float = 1
    # Whether the word vectors also predict words, and reach attention and the prediction by skip connections.
    tied: bool = False
    # A beam of 1 is greedy.
    beam: int = 10
    # If not 0, sample from this many likeliest words in place of a search.
    top_k: int = 0


class SequenceModel(Neural):
    def __init__(self, settings: Any, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self._encode_text = lru_cache(65_536)(lambda text: vocabulary.encode(text or "")[: settings.max_tokens])

    @abstractmethod
    def begin(self, *args: Any, **inputs: Any) -> tuple[Step, Tensor]:
        """Given the `inputs` of rows with no `text`, a step function for decoding and its first state."""

    @torch.inference_mode()
    def write(self, prompts: Prompts) -> list[list[str]]:
        settings, top_k = self.settings, prompts.top_k or self.settings.top_k
        width, seeds, found = 1 if top_k else settings.beam, prompts.seeds(), []
        for part, step, state in self._begun(prompts.rows, width):
            if width > 1:
                found += beam_search(step, state, width, settings.max_tokens)
            else:
                chances = np.array([np.random.default_rng(seed).random(settings.max_tokens) for seed in seeds[part]])
                found += [[words] for words in sample(step, state, top_k or 1, torch.tensor(chances))]
        return [list(map(self.vocabulary.sentence, beam)) for beam in found]

    def _begun(self, rows: pa.Table, width: int) -> Iterator[tuple[slice, Step, Tensor]]:
        size = max(1, _BEAMS_A_BATCH[self.device.type] // width)
        rows = rows.select([name for name in rows.column_names if name != "text"])
        for first in range(0, len(rows), size):
            yield slice(first, first + size), *self.begin(**self._on_device(rows.slice(first, size)))

    @torch.inference_mode()
    def surprise(self, rows: pa.Table) -> tuple[float, int]:
        """The summed cross-entropy of the rows' `text`, and its number of words: what perplexity is made of."""
        sums = [self(**self._on_device(rows.slice(first, 64))) for first in range(0, len(rows), 64)]
        return sum(float(loss) for loss, _ in sums), sum(int(count) for _, count in sums)

    def _targets(self, rows: pa.Table) -> dict[str, Tensor]:
        if "text" not in rows.column_names:
            return {}
        return {"targets": padded([[START, *self._encode_text(text), END] for text in rows["text"].to_pylist()])}
