"""Fine-tuning an encoder on labelled EDUs (2019, section 2.2), or on a teacher's scores."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import ray.data
import torch
from ray.data import Dataset
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.classifiers.classifier import MAX_PIECES
from justirec.config import Schedule, Workers
from justirec.pretrained import load_pretrained
from justirec.storage import Location
from justirec.text.spelling import respell
from justirec.text.wordpieces import PieceEncoder
from justirec.training.fit import fit
from justirec.training.recipe import Batch, Recipe, confusion, f1_scores

BERT = "google-bert/bert-base-uncased"
BERT_SCHEDULE = Schedule(epochs=3, batch_size=16, learning_rate=3e-5)
STUDENT = "google/bert_uncased_L-2_H-128_A-2"
STUDENT_SCHEDULE = Schedule(epochs=8, batch_size=128, learning_rate=5e-4)

_DEV_SHARE = 0.1


class _BinaryLoss(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def margins(self, ids: Tensor, mask: Tensor) -> Tensor:
        logits = self.encoder(input_ids=ids, attention_mask=mask).logits.float()
        return logits[:, 1] - logits[:, 0]

    def forward(self, ids: Tensor, mask: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        loss = F.binary_cross_entropy_with_logits(self.margins(ids, mask), targets, reduction="sum")
        return loss, torch.ones_like(targets).sum()


@dataclass
class ClassifierRecipe(Recipe):
    """Rows have a `text` and a `target`: a label or a teacher's probability."""

    name: str
    base: str
    schedule: Schedule
    chosen_by: str = "f1"
    threshold: float = 0.5
    stored_as: torch.dtype = torch.float32

    @cached_property
    def _tokenizer(self) -> Any:
        return load_pretrained("AutoTokenizer", self.base)

    @cached_property
    def _pieces(self) -> PieceEncoder:
        return PieceEncoder(Tokenizer.from_str(self._tokenizer.backend_tokenizer.to_str()))

    def build(self) -> nn.Module:
        labels = {0: "other", 1: "justification"}
        options = {"id2label": labels, "ignore_mismatched_sizes": True, "dtype": torch.float32}
        return _BinaryLoss(load_pretrained("AutoModelForSequenceClassification", self.base, **options))

    def collate(self, rows: pa.Table, training: bool) -> Batch:
        flat, lengths = self._pieces.texts(respell(rows["text"].to_pylist()), MAX_PIECES)
        mask = torch.from_numpy(np.arange(lengths.max()) < lengths[:, None])
        ids = torch.full(mask.shape, self._tokenizer.pad_token_id).masked_scatter_(mask, torch.from_numpy(flat))
        return {"ids": ids, "mask": mask, "targets": torch.tensor(rows["target"].to_pylist())}

    def measure(self, model: _BinaryLoss, batch: Batch) -> Tensor:
        margins, targets = model.margins(batch["ids"], batch["mask"]), batch["targets"]
        loss = F.binary_cross_entropy_with_logits(margins, targets, reduction="sum")
        counts = confusion(margins.sigmoid() >= self.threshold, targets >= self.threshold)
        return torch.cat([torch.stack([loss, torch.ones_like(targets).sum()]), counts])

    def summarise(self, sums: list[float]) -> dict[str, float]:
        return super().summarise(sums) | f1_scores(*sums[2:])

    def export(self, model: _BinaryLoss, folder: Path) -> None:
        model.encoder.config.justification_threshold = self.threshold
        model.encoder.to(self.stored_as).save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)


def train_classifier(
    labels: pa.Table, dev: pa.Table | None, base: str, schedule: Schedule, workers: Workers, out: Location
) -> dict[str, Any]:
    """Tables have `text` and `label`. Without `dev`, a tenth of the labels is held out to choose the epoch."""
    from sklearn.model_selection import train_test_split

    if dev is None:
        classes = labels["label"].to_pylist()
        held = max(2, round(_DEV_SHARE * len(labels)))
        split = train_test_split(np.arange(len(labels)), test_size=held, stratify=classes, random_state=schedule.seed)
        labels, dev = (labels.take(rows) for rows in split)
    train_rows, dev_rows = (_rows(table["text"], table["label"]) for table in (labels, dev))
    return fit(ClassifierRecipe("classifier", base, schedule), train_rows, dev_rows, workers, out)


def train_student(
    scored: pa.Table, threshold: float, base: str, schedule: Schedule, workers: Workers, out: Location
) -> dict[str, Any]:
    """Fit a small encoder to a teacher's `score` for each `text`. Its dev metrics are agreement with the teacher."""
    scored = scored.take(np.random.default_rng(schedule.seed).permutation(len(scored)))
    held = min(2_000, max(1, round(_DEV_SHARE * len(scored))))
    train_rows, dev_rows = (_rows(table["text"], table["score"]) for table in (scored[held:], scored[:held]))
    recipe = ClassifierRecipe("student", base, schedule, "loss", threshold, stored_as=torch.float16)
    return fit(recipe, train_rows, dev_rows, workers, out)


def _rows(texts: pa.ChunkedArray, targets: pa.ChunkedArray) -> Dataset:
    return ray.data.from_arrow(
        pa.table({"text": texts, "target": targets.cast(pa.float32()), "length": pc.utf8_length(texts)})
    )
