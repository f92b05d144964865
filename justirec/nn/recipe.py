"""What a kind of model tells the training loop."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from justirec.config import Schedule
from justirec.nn.model_folder import WEIGHTS

Batch = dict[str, Tensor]


class Recipe(ABC):
    """A recipe is pickled to each worker, so it loads nothing large before `build`."""

    name: str
    schedule: Schedule
    # The dev metric that picks the epoch to keep. A loss should be low, anything else high.
    chosen_by = "loss"

    @abstractmethod
    def build(self) -> nn.Module:
        """A module whose `forward(**batch)` returns its summed loss and how many things it summed over."""

    @abstractmethod
    def collate(self, rows: pa.Table, training: bool) -> Batch: ...

    def export(self, model: Any, folder: Path) -> None:
        save_weights(model, folder / WEIGHTS)

    def measure(self, model: Any, batch: Batch) -> Tensor:
        """Dev statistics that add up across batches and workers."""
        return torch.stack(model(**batch))

    def summarise(self, sums: list[float]) -> dict[str, float]:
        return {"loss": sums[0] / sums[1]}


def confusion(predicted: Tensor, true: Tensor) -> Tensor:
    """The counts behind `f1_scores`."""
    return torch.stack([(predicted & true).sum(), predicted.sum(), true.sum()])


def f1_scores(both: float, predicted: float, true: float) -> dict[str, float]:
    return {
        "f1": 2 * both / max(predicted + true, 1),
        "precision": both / max(predicted, 1),
        "recall": both / max(true, 1),
    }


def save_weights(model: nn.Module, path: Path, dtype: torch.dtype = torch.float32) -> None:
    weights = model.state_dict().items()
    save_file(
        {name: one.to("cpu", dtype if one.is_floating_point() else None, copy=True) for name, one in weights}, path
    )


def padded(sequences: Sequence[Sequence[int]]) -> Tensor:
    """Filled with zeros on the right, and at least one column wide."""
    longest = max([1, *map(len, sequences)])
    return torch.tensor([[*sequence, *[0] * (longest - len(sequence))] for sequence in sequences])
