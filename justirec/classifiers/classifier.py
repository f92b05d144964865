"""Scoring EDUs with a fine-tuned encoder (2019, section 2.2): the bundled student, BERT, or any other."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from justirec.classifiers import probe
from justirec.classifiers.encoding import Encoded, encode
from justirec.classifiers.int8 import Int8Bert, is_small
from justirec.errors import JustirecError
from justirec.nn import packed_bert
from justirec.nn.budget import Budget
from justirec.nn.hardware import best_device, scoring_dtype
from justirec.nn.model_folder import CONFIG, TOKENIZER, WEIGHTS, find_model, loading, stored_threshold
from justirec.nn.packed_bert import PackedBert, Runs
from justirec.nn.pretrained import load_pretrained
from justirec.store.storage import Location
from justirec.text.ragged import bounds_of
from justirec.text.wordpieces import PieceEncoder

_TOKENS_A_BATCH = {"cpu": 4096, "cuda": 65_536}
_EDUS_AT_ONCE = 65_536


class Classifier:
    def __init__(
        self, network: Callable[[Tensor, Runs], Tensor], pieces: PieceEncoder, threshold: float, device: torch.device
    ) -> None:
        self.network, self.pieces, self.threshold, self.device = network, pieces, threshold, device
        self.budget = Budget(_TOKENS_A_BATCH[device.type])

    @classmethod
    def load(cls, name: str | Path | Location = "fast", dtype: torch.dtype | None = None) -> Self:
        """`name` is "fast" or a transformers folder with two labels, the second meaning a good justification."""
        device, stored = best_device(), find_model("classifier", name)
        with stored.on_disk() as folder, loading(name):
            config = json.loads((folder / CONFIG).read_bytes())
            heads = config.get("architectures") or [""]
            if not heads[0].endswith("ForSequenceClassification") or len(config.get("id2label", "01")) != 2:
                raise JustirecError(f"{name} is not a two-label classifier; `justirec train classifier` makes one")
            width, fitted_probe = config.get("hidden_size") or config["dim"], config.get("justification_probe")
            is_packed = packed_bert.supports(config) and not fitted_probe
            dtype = dtype or scoring_dtype(device, width, is_packed and is_small(config))
            network: Callable[[Tensor, Runs], Tensor]
            if dtype == torch.int8:
                network = Int8Bert(config, load_file(folder / WEIGHTS).items()).classify
            elif is_packed:
                weights = load_file(folder / WEIGHTS).items()
                network = PackedBert(config, [(key, one.to(device, dtype)) for key, one in weights]).classify
            else:
                model = load_pretrained("AutoModelForSequenceClassification", str(folder), dtype=dtype)
                network = partial(_run_by_run, model.to(device).eval(), fitted_probe)
            pieces = PieceEncoder.of((folder / TOKENIZER).read_bytes())
        return cls(network, pieces, stored_threshold(stored), device)

    def score(self, edus: Sequence[str]) -> np.ndarray:
        """The probability that each EDU is a good justification."""
        scores = np.empty(len(edus), np.float32)
        for first in range(0, len(edus), _EDUS_AT_ONCE):
            part = slice(first, first + _EDUS_AT_ONCE)
            scores[part] = self.score_encoded(encode(self.pieces, edus[part]))
        return scores

    @torch.inference_mode()
    def score_encoded(self, encoded: Encoded) -> np.ndarray:
        ids, bounds = torch.tensor(encoded.ids, device=self.device), bounds_of(encoded.lengths)

        def logits(batch: slice) -> Tensor:
            sizes, counts = np.unique(encoded.lengths[batch], return_counts=True)
            runs = list(zip(counts.tolist(), sizes.tolist(), strict=True))
            return self.network(ids[bounds[batch.start] : bounds[batch.stop]], runs).float()

        every = torch.cat([torch.empty(0, 2, device=self.device), *self.budget.spend(encoded.lengths, logits)])
        return every.softmax(-1)[:, 1].cpu().numpy()[encoded.places]


def _run_by_run(model: torch.nn.Module, fitted_probe: dict | None, ids: Tensor, runs: Runs) -> Tensor:
    """Any other architecture goes through transformers, in batches of one length, so also without padding."""
    parts = ids.split([count * length for count, length in runs])
    batches = (part.view(run) for part, run in zip(parts, runs, strict=True))
    margins = torch.cat([probe.margins(model, batch, torch.ones_like(batch), fitted_probe) for batch in batches])
    return torch.stack([torch.zeros_like(margins), margins], dim=1)
