"""Scoring EDUs with a fine-tuned encoder (2019, section 2.2): the bundled student, BERT, or any other."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from justirec.classifiers import packed_bert
from justirec.classifiers.packed_bert import PackedBert, Runs
from justirec.errors import JustirecError
from justirec.hardware import best_device, best_dtype
from justirec.model_folder import CONFIG, TOKENIZER, WEIGHTS, find_model, loading, stored_threshold
from justirec.pretrained import load_pretrained
from justirec.storage import Location
from justirec.text.ragged import bounds_of, budgeted, ranges
from justirec.text.spelling import respell
from justirec.text.wordpieces import PieceEncoder

# An EDU that passes the length rule has about 14 pieces.
MAX_PIECES = 128
_TOKENS_A_BATCH = {"cpu": 2048, "cuda": 65_536}
_EDUS_AT_ONCE = 65_536


class Classifier:
    def __init__(
        self, network: Callable[[Tensor, Runs], Tensor], pieces: PieceEncoder, threshold: float, device: torch.device
    ) -> None:
        self.network, self.pieces, self.threshold, self.device = network, pieces, threshold, device

    @classmethod
    def load(cls, name: str | Path | Location = "fast", dtype: torch.dtype | None = None) -> Self:
        """`name` is "fast" or a transformers folder with two labels, the second meaning a good justification."""
        device, stored = best_device(), find_model("classifier", name)
        with stored.on_disk() as folder, loading(name):
            config = json.loads((folder / CONFIG).read_bytes())
            heads = config.get("architectures") or [""]
            if not heads[0].endswith("ForSequenceClassification") or len(config.get("id2label", "01")) != 2:
                raise JustirecError(f"{name} is not a two-label classifier; `justirec train classifier` makes one")
            dtype = dtype or best_dtype(device, config.get("hidden_size") or config["dim"])
            network: Callable[[Tensor, Runs], Tensor]
            if packed_bert.supports(config):
                network = PackedBert(config, load_file(folder / WEIGHTS), device, dtype)
            else:
                model = load_pretrained("AutoModelForSequenceClassification", str(folder), dtype=dtype)
                network = partial(_run_by_run, model.to(device).eval())
            pieces = PieceEncoder(Tokenizer.from_file(str(folder / TOKENIZER)))
        return cls(network, pieces, stored_threshold(stored), device)

    def score(self, edus: Sequence[str]) -> np.ndarray:
        """The probability that each EDU is a good justification."""
        scores = np.empty(len(edus), np.float32)
        for first in range(0, len(edus), _EDUS_AT_ONCE):
            part = slice(first, first + _EDUS_AT_ONCE)
            scores[part] = self._score(edus[part])
        return scores

    @torch.inference_mode()
    def _score(self, edus: Sequence[str]) -> np.ndarray:
        distinct = respell(edus).dictionary_encode()
        ids, lengths = self.pieces.texts(distinct.dictionary, MAX_PIECES)
        order = np.argsort(lengths, kind="stable")
        sorted_ids = torch.from_numpy(ids[ranges(bounds_of(lengths)[order], lengths[order])]).to(self.device)
        lengths = lengths[order]
        bounds, logits = bounds_of(lengths), []
        for batch in budgeted(lengths, _TOKENS_A_BATCH[self.device.type]):
            sizes, counts = np.unique(lengths[batch], return_counts=True)
            runs = list(zip(counts.tolist(), sizes.tolist(), strict=True))
            logits.append(self.network(sorted_ids[bounds[batch.start] : bounds[batch.stop]], runs))
        scores = np.empty(len(order), np.float32)
        scores[order] = torch.cat(logits).float().softmax(-1)[:, 1].cpu().numpy()
        return scores[distinct.indices.to_numpy()]


def _run_by_run(model: torch.nn.Module, ids: Tensor, runs: Runs) -> Tensor:
    """Any other architecture goes through transformers, in batches of one length, so also without padding."""
    parts = ids.split([count * length for count, length in runs])
    return torch.cat([model(input_ids=part.view(run)).logits for part, run in zip(parts, runs, strict=True)])
