"""The one training loop, as each Ray Train worker runs it."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
import ray.train
import ray.train.torch
import torch
from ray.data import Dataset
from torch import distributed, nn

from justirec.config import Schedule, Workers
from justirec.errors import JustirecError
from justirec.hardware import best_device, best_dtype, match_threads
from justirec.model_folder import RECORD
from justirec.storage import Location
from justirec.training.recipe import Batch, Recipe

# Rows are shuffled, and then grouped by length, this many at a time.
_SHUFFLE_WINDOW = 131_072
# Sorting only within a few batches saves most padding, and still mixes the rows anew in each epoch.
_BATCHES_SORTED_TOGETHER = 8


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    # One for each worker. The training shards are equal in size, so all workers take the same number of steps.
    train: list[Dataset]
    dev: list[Dataset]
    workers: Workers
    # Receives `status.json` all along, and `model/` at the end.
    scratch: Location


def train_on_worker(config: dict[str, Job]) -> None:
    job = config["job"]
    recipe, schedule = job.recipe, job.recipe.schedule
    rank = ray.train.get_context().get_world_rank()
    match_threads(job.workers)
    device = ray.train.torch.get_device() if job.workers.gpus and best_device().type == "cuda" else torch.device("cpu")
    torch.manual_seed(schedule.seed)
    model = recipe.build().to(device)
    torch.manual_seed(schedule.seed + rank)

    rows = job.train[rank].count()
    size = math.ceil(schedule.batch_size_for(rows * job.workers.count) / job.workers.count)
    epochs = schedule.epochs_for(rows * job.workers.count)
    step = Step(model, schedule, epochs * math.ceil(rows / size))
    random = np.random.default_rng([schedule.seed, rank])
    history: list[dict[str, float]] = []
    best_epoch, best_weights, examples, reported = 0, {}, 0, 0.0
    for epoch in range(epochs):
        model.train()
        totals = torch.zeros(2, device=device)
        for batch in _batches(job.train[rank], size, random):
            totals += step(_to(device, recipe.collate(batch, training=True)))
            examples += len(batch) * job.workers.count
            if rank == 0 and time.monotonic() - reported > 1:
                reported = time.monotonic()
                (job.scratch / "status.json").write_json({"examples": examples, "history": history})
        dev = _evaluate(recipe, model, job.dev[rank], size, device)
        history.append({"epoch": epoch + 1, "train_loss": float(totals[0] / totals[1]), **dev})
        if not math.isfinite(history[-1]["train_loss"]):
            raise JustirecError(f"the training of {recipe.name} diverged; lower --learning-rate")
        ray.train.report(history[-1])
        sign = -1 if recipe.chosen_by == "loss" else 1
        if sign * dev[recipe.chosen_by] >= sign * history[best_epoch][recipe.chosen_by]:
            best_epoch, best_weights = epoch, {name: weight.clone() for name, weight in model.state_dict().items()}
        if schedule.patience and epoch - best_epoch >= schedule.patience:
            break
    if rank == 0:
        model.load_state_dict(best_weights)
        record = {
            "schedule": schedule.model_dump(),
            "examples": examples,
            "best": history[best_epoch],
            "history": history,
        }
        _export(recipe, model.cpu(), record, job.scratch / "model")


class Step:
    """One optimiser step on a global batch, the same however that batch is shared among the workers."""

    def __init__(self, model: nn.Module, schedule: Schedule, steps: int) -> None:
        self.workers = distributed.get_world_size()
        self.model = (
            nn.parallel.DistributedDataParallel(model, gradient_as_bucket_view=True) if self.workers > 1 else model
        )
        self.weights = list(model.parameters())
        self.device = self.weights[0].device
        width = max(min(weight.shape) for weight in self.weights if weight.ndim == 2)
        self.in_bf16 = best_dtype(self.device, width) == torch.bfloat16
        groups: list[dict[str, Any]] = [
            {"params": [weight for weight in self.weights if weight.ndim > 1]},
            {"params": [weight for weight in self.weights if weight.ndim <= 1], "weight_decay": 0.0},
        ]
        self.optimiser = torch.optim.AdamW(
            groups, schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
        )
        warmup = max(1, steps // 10)
        self.pace = torch.optim.lr_scheduler.LambdaLR(
            self.optimiser,
            lambda done: min((done + 1) / warmup, (steps - done) / max(1, steps - warmup)) if schedule.anneal else 1.0,
        )

    def __call__(self, batch: Batch) -> torch.Tensor:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.in_bf16):
            loss, count = self.model(**batch)
        totals = torch.stack([loss.detach().float(), count.float()])
        distributed.all_reduce(totals)
        # DDP averages the workers' gradients, but their batches hold different numbers of tokens.
        (loss * self.workers / totals[1].clamp(min=1)).backward()
        nn.utils.clip_grad_norm_(self.weights, 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()
        self.pace.step()
        return totals


def _batches(shard: Dataset, size: int, random: np.random.Generator) -> Iterator[pa.Table]:
    """Shuffled batches. Rows that have a `length` go with others of like length, and those with a `group` with it."""
    for window in shard.iter_batches(batch_size=_SHUFFLE_WINDOW // size * size, batch_format="pyarrow"):
        window = window.combine_chunks()
        order = random.permutation(len(window))
        if "length" in window.column_names:
            stretch = np.arange(len(order)) // (size * _BATCHES_SORTED_TOGETHER)
            order = order[np.lexsort([window["length"].to_numpy()[order], stretch])]
        elif "group" in window.column_names:
            groups, group = np.unique(window["group"].to_numpy()[order], return_inverse=True)
            order = order[np.argsort(random.permutation(len(groups))[group], kind="stable")]
        for first in random.permutation(np.arange(0, len(order), size)):
            yield window.take(order[first : first + size])


@torch.no_grad()
def _evaluate(recipe: Recipe, model: nn.Module, shard: Dataset, size: int, device: torch.device) -> dict[str, float]:
    model.eval()
    batches = _batches(shard, size, np.random.default_rng(0))
    sums = [recipe.measure(model, _to(device, recipe.collate(rows, training=False))).tolist() for rows in batches]
    everyone: list[Any] = [None] * distributed.get_world_size()
    distributed.all_gather_object(everyone, sums)
    return recipe.summarise(np.sum([row for rows in everyone for row in rows], axis=0).tolist())


def _to(device: torch.device, batch: Batch) -> Batch:
    return {name: tensor.to(device) for name, tensor in batch.items()}


def _export(recipe: Recipe, model: nn.Module, record: dict[str, Any], folder: Location) -> None:
    with TemporaryDirectory() as local:
        recipe.export(model, Path(local))
        for file in Path(local).iterdir():
            (folder / file.name).write_bytes(file.read_bytes())
    (folder / RECORD).write_json(record)
