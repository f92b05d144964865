"""Fitting an encoder to labelled EDUs (2019, section 2.2), or to a teacher's scores."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.classifiers import probe
from justirec.classifiers.encoding import MAX_PIECES
from justirec.config import Schedule
from justirec.nn.hardware import best_device
from justirec.nn.pretrained import load_pretrained
from justirec.nn.recipe import Batch, Recipe, confusion, f1_scores
from justirec.text.spelling import respell
from justirec.text.wordpieces import PieceEncoder

BERT = "google-bert/bert-base-uncased"
BERT_SCHEDULE = Schedule(epochs=3, batch_size=16, learning_rate=3e-5)
STUDENT = "google/bert_uncased_L-2_H-128_A-2"
STUDENT_SCHEDULE = Schedule(epochs=8, batch_size=128, learning_rate=5e-4)


class BinaryModel(nn.Module):
    def margins(self, ids: Tensor, mask: Tensor) -> Tensor:
        """The log-odds that each EDU is good."""
        raise NotImplementedError

    def forward(self, ids: Tensor, mask: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        loss = F.binary_cross_entropy_with_logits(self.margins(ids, mask).float(), targets, reduction="sum")
        return loss, torch.ones_like(targets).sum()


class BinaryRecipe(Recipe):
    """Rows have a `text` and a `target`: a label or a teacher's probability."""

    chosen_by = "f1"
    threshold = 0.5

    def measure(self, model: BinaryModel, batch: Batch) -> Tensor:
        margins, targets = model.margins(batch["ids"], batch["mask"]), batch["targets"]
        loss = F.binary_cross_entropy_with_logits(margins, targets, reduction="sum")
        counts = confusion(margins.sigmoid() >= self.threshold, targets >= self.threshold)
        return torch.cat([torch.stack([loss, torch.ones_like(targets).sum()]), counts])

    def summarise(self, sums: list[float]) -> dict[str, float]:
        return super().summarise(sums) | f1_scores(*sums[2:])

    @torch.no_grad()
    def scores(self, model: Any, rows: pa.Table) -> np.ndarray:
        """A trained model's probability for each row, without exporting it."""
        device = next(model.parameters()).device
        batches = (self.collate(rows.slice(first, 32), training=False) for first in range(0, len(rows), 32))
        margins = [model.margins(batch["ids"].to(device), batch["mask"].to(device)) for batch in batches]
        return torch.cat(margins).sigmoid().cpu().numpy()


def target_rows(texts: pa.ChunkedArray, targets: pa.ChunkedArray) -> pa.Table:
    return pa.table({"text": texts, "target": targets.cast(pa.float32()), "length": pc.utf8_length(texts)})


class _Encoder(BinaryModel):
    def __init__(self, encoder: Any, fitted_probe: dict[str, Any] | None) -> None:
        super().__init__()
        self.encoder, self.probe = encoder, fitted_probe

    def margins(self, ids: Tensor, mask: Tensor) -> Tensor:
        # The two learn apart, or they would not err apart.
        return probe.margins(self.encoder, ids, mask, None if self.training else self.probe)


@dataclass
class EncoderRecipe(BinaryRecipe):
    name: str
    base: str
    schedule: Schedule
    chosen_by: str = "f1"
    threshold: float = 0.5
    # The share of the layers, from the bottom, that keep their pretrained weights; with any, so do the embeddings.
    frozen: float = 0.0
    stored_as: torch.dtype = torch.float32
    fitted_probe: dict[str, Any] | None = None

    @cached_property
    def _tokenizer(self) -> Any:
        return load_pretrained("AutoTokenizer", self.base)

    @cached_property
    def _pieces(self) -> PieceEncoder:
        return PieceEncoder.of(self._tokenizer.backend_tokenizer.to_str().encode())

    @torch.no_grad()
    def prepared(self, rows: pa.Table) -> EncoderRecipe:
        """With the probe fitted, if there are frozen layers for one."""
        if not self.frozen:
            return self
        encoder, rows = self.build().encoder.to(best_device()).eval(), rows.sort_by("length")
        layer, states = round(self.frozen * len(_layers(encoder))), []
        for first in range(0, len(rows), 32):
            batch = self.collate(rows.slice(first, 32), training=False)
            ids, mask = batch["ids"].to(encoder.device), batch["mask"].to(encoder.device)
            states.append(probe.mean_states(encoder(ids, mask, output_hidden_states=True), layer, mask).cpu())
        return replace(self, fitted_probe=probe.fit_probe(layer, torch.cat(states).numpy(), rows["target"].to_numpy()))

    def build(self) -> _Encoder:
        labels = {0: "other", 1: "justification"}
        options = {"id2label": labels, "ignore_mismatched_sizes": True, "dtype": torch.float32}
        encoder = load_pretrained("AutoModelForSequenceClassification", self.base, **options)
        if self.frozen:
            embeddings = (part for name, part in encoder.named_modules() if name.endswith("embeddings"))
            for part in (*embeddings, *_layers(encoder)[: round(self.frozen * len(_layers(encoder)))]):
                part.requires_grad_(False)
        return _Encoder(encoder, self.fitted_probe)

    def collate(self, rows: pa.Table, training: bool) -> Batch:
        flat, lengths = self._pieces.texts(respell(rows["text"].to_pylist()), MAX_PIECES)
        mask = torch.from_numpy(np.arange(lengths.max()) < lengths[:, None])
        ids = torch.full(mask.shape, self._tokenizer.pad_token_id).masked_scatter_(mask, torch.from_numpy(flat))
        return {"ids": ids, "mask": mask, "targets": torch.tensor(rows["target"].to_pylist())}

    def export(self, model: _Encoder, folder: Path) -> None:
        model.encoder.config.justification_threshold = self.threshold
        model.encoder.config.justification_probe = self.fitted_probe
        model.encoder.to(self.stored_as).save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)


def _layers(encoder: nn.Module) -> list[nn.Module]:
    return max((list(part) for part in encoder.modules() if isinstance(part, nn.ModuleList)), key=len)
