"""Everything that a training needs to go on as if it had never stopped, in one safetensors file."""

import json
from dataclasses import dataclass, field
from typing import Any

import torch
from safetensors.torch import load, save
from torch import Tensor, nn

from justirec.store.storage import Location


@dataclass
class Progress:
    """Random numbers are seeded from `steps` and the epoch, so they have no state to keep."""

    steps: int = 0
    examples: int = 0
    # Kept, since another number of workers may take a step more or less for an epoch.
    epoch_began: int = 0
    # Each finished epoch's metrics, and the place among them of the one to keep.
    history: list[dict[str, float]] = field(default_factory=list)
    best: int = 0
    # The running epoch's summed loss, and what it was summed over.
    totals: list[float] = field(default_factory=lambda: [0.0, 0.0])


@dataclass
class State:
    model: nn.Module
    optimiser: torch.optim.Optimizer
    progress: Progress = field(default_factory=Progress)
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    def save(self, file: Location) -> None:
        parts = {"model": self.model.state_dict(), "best": self.best_weights} | self.optimiser.state_dict()["state"]
        # Copies, since safetensors refuses tied weights.
        tensors = {f"{part}/{name}": one.to("cpu", copy=True) for part in parts for name, one in parts[part].items()}
        tensors["progress/json"] = torch.tensor(list(json.dumps(vars(self.progress)).encode()), dtype=torch.uint8)
        file.write_bytes(save(tensors))

    def restore(self, file: Location) -> None:
        parts: dict[str, Any] = {}
        for key, tensor in load(file.read_bytes()).items():
            part, name = key.split("/", 1)
            parts.setdefault(part, {})[name] = tensor
        self.progress = Progress(**json.loads(bytes(parts.pop("progress")["json"].tolist())))
        self.model.load_state_dict(parts.pop("model"))
        self.best_weights = parts.pop("best", {})
        moments = {int(number): tensors for number, tensors in parts.items()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
