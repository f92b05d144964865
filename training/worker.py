"""What each Ray Train worker does: run the loop on its shard, keep a checkpoint, and write the model."""

import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ray.train
import ray.train.torch
import torch
from ray.data import Dataset
from torch import nn

from justirec.config import Workers
from justirec.errors import JustirecError
from justirec.nn.batches import Rows
from justirec.nn.checkpoint import State
from justirec.nn.hardware import best_device, match_threads
from justirec.nn.loop import learn
from justirec.nn.model_folder import RECORD
from justirec.nn.optimiser import place
from justirec.nn.recipe import Recipe
from justirec.store.storage import Location

CHECKPOINT, STATUS, REFUSAL, MODEL = "checkpoint.safetensors", "status.json", "refusal.json", "model"
# The next checkpoint waits this many times as long as the last took to write.
_WORK_BETWEEN_CHECKPOINTS = 50


@dataclass(frozen=True)
class Assignment:
    recipe: Recipe
    # One for each worker. The training shards are equal in size, so all workers take the same number of steps.
    train: list[Dataset]
    dev: list[Dataset] | None
    workers: Workers
    scratch: Location


def train_on_worker(config: dict[str, Assignment]) -> None:
    assignment, (rank, _) = config["assignment"], place()
    match_threads(assignment.workers)
    device = (
        ray.train.torch.get_device()
        if assignment.workers.gpus and best_device().type == "cuda"
        else torch.device("cpu")
    )
    checkpoint = assignment.scratch / CHECKPOINT
    train, dev = _rows(assignment.train[rank]), _rows(assignment.dev[rank]) if assignment.dev else None
    try:
        model, record = learn(
            assignment.recipe,
            train,
            dev,
            device,
            checkpoint if checkpoint.exists() else None,
            _Watch(assignment.scratch, rank),
        )
    except JustirecError as error:
        # Not raised: Ray Train would restart the workers, only to meet it again.
        (assignment.scratch / REFUSAL).write_json(str(error))
        return
    if rank == 0:
        _export(
            assignment.recipe, model.cpu(), record | {"workers": assignment.workers.count}, assignment.scratch / MODEL
        )


def _rows(shard: Dataset) -> Rows:
    return Rows(shard.count(), lambda size: shard.iter_batches(batch_size=size, batch_format="pyarrow"))


class _Watch:
    """All workers hold the same state, so the first alone writes it.

    Not through Ray's own checkpoints: one of those is lost if a worker dies within seconds of reporting it.
    """

    def __init__(self, scratch: Location, rank: int) -> None:
        self.scratch, self.rank = scratch, rank
        self.status_due, self.checkpoint_due = 0.0, time.monotonic() + 2

    def __call__(self, state: State) -> None:
        now = time.monotonic()
        if self.rank == 0 and now > self.checkpoint_due:
            state.save(self.scratch / CHECKPOINT)
            self.checkpoint_due = now + max(2, _WORK_BETWEEN_CHECKPOINTS * (time.monotonic() - now))
        if self.rank == 0 and now > self.status_due:
            (self.scratch / STATUS).write_json(vars(state.progress))
            self.status_due = now + 1


def _export(recipe: Recipe, model: nn.Module, record: dict[str, Any], folder: Location) -> None:
    with TemporaryDirectory() as local:
        recipe.export(model, Path(local))
        for file in Path(local).iterdir():
            (folder / file.name).write_bytes(file.read_bytes())
    (folder / RECORD).write_json(record)
