"""The one training loop. Each worker of a process group runs it on its own rows; without a group, it runs alone."""

import math
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import distributed, nn

from justirec.errors import JustirecError
from justirec.nn.batches import Rows
from justirec.nn.checkpoint import Progress, State
from justirec.nn.optimiser import Optimiser, place
from justirec.nn.recipe import Batch, Recipe
from justirec.store.storage import Location


def learn(
    recipe: Recipe,
    train: Rows,
    dev: Rows | None,
    device: torch.device,
    resume_from: Location | None = None,
    watch: Callable[[State], None] = lambda state: None,
) -> tuple[nn.Module, dict[str, Any]]:
    """The model at its best epoch, or at its last if there is no `dev`, and the record of its training.

    Every worker must have equally many training rows. `watch` is called after each step and each epoch.
    """
    schedule, (rank, workers) = recipe.schedule, place()
    torch.manual_seed(schedule.seed)
    model = recipe.build().to(device)
    size = math.ceil(schedule.batch_size_for(train.count * workers) / workers)
    epochs, steps_an_epoch = schedule.epochs_for(train.count * workers), math.ceil(train.count / size)
    step = Optimiser(model, schedule, epochs * steps_an_epoch)
    state = State(model, step.adam)
    if resume_from:
        state.restore(resume_from)
    progress, resumed_at = state.progress, state.progress.steps

    while (epoch := len(progress.history)) < epochs and not _stalled(progress, schedule.patience):
        model.train()
        batches = train.batches(size, np.random.default_rng([schedule.seed, rank, epoch]))
        for rows in islice(batches, progress.steps - progress.epoch_began, None):
            torch.manual_seed(hash((schedule.seed, rank, progress.steps)))
            loss, count = step(_to(device, recipe.collate(rows, training=True)), progress.steps).tolist()
            if not math.isfinite(loss):
                raise JustirecError(f"the training of {recipe.name} diverged; lower --learning-rate")
            progress.steps, progress.examples = progress.steps + 1, progress.examples + len(rows) * workers
            progress.totals = [progress.totals[0] + loss, progress.totals[1] + count]
            watch(state)
        scores = evaluate(recipe, model, dev, size, device) if dev else {}
        progress.history.append({"epoch": epoch + 1, "train_loss": progress.totals[0] / progress.totals[1], **scores})
        progress.totals, progress.epoch_began = [0.0, 0.0], progress.steps
        sign, metric = -1 if recipe.chosen_by == "loss" else 1, recipe.chosen_by
        if not dev:
            progress.best = epoch
        elif sign * scores[metric] >= sign * progress.history[progress.best][metric]:
            progress.best = epoch
            state.best_weights = {name: weight.to("cpu", copy=True) for name, weight in model.state_dict().items()}
        watch(state)

    if state.best_weights:
        model.load_state_dict(state.best_weights)
    return model.eval(), {
        "schedule": schedule.model_dump(),
        "examples": progress.examples,
        "resumed_at_step": resumed_at,
        "best": progress.history[progress.best],
        "history": progress.history,
    }


@torch.no_grad()
def evaluate(recipe: Recipe, model: nn.Module, dev: Rows, size: int, device: torch.device) -> dict[str, float]:
    """The recipe's metrics on all workers' rows together."""
    model.eval()
    torch.manual_seed(0)
    batches = dev.batches(size, np.random.default_rng(0))
    everyone = [[recipe.measure(model, _to(device, recipe.collate(rows, training=False))).tolist() for rows in batches]]
    if (workers := place()[1]) > 1:
        everyone *= workers
        distributed.all_gather_object(everyone, everyone[0])
    return recipe.summarise(np.sum([sums for worker in everyone for sums in worker], axis=0).tolist())


def _stalled(progress: Progress, patience: int | None) -> bool:
    return patience is not None and len(progress.history) - 1 - progress.best >= patience


def _to(device: torch.device, batch: Batch) -> Batch:
    return {name: tensor.to(device) for name, tensor in batch.items()}
