"""Starting the loop on Ray Train, and putting the model in place."""

import uuid
from tempfile import TemporaryDirectory
from typing import Any

from ray.data import Dataset
from ray.train import FailureConfig, RunConfig, ScalingConfig
from ray.train.torch import TorchTrainer

from justirec.cluster.internals import without_trains_signal_handler
from justirec.config import Workers
from justirec.errors import JustirecError
from justirec.nn.model_folder import EVENTS, RECORD, unfinished
from justirec.nn.recipe import Recipe
from justirec.progress import Stage
from justirec.store.fingerprints import fingerprint
from justirec.store.storage import Location
from justirec.training.monitor import Monitor, describe
from justirec.training.rendezvous import torch_config
from justirec.training.worker import MODEL, REFUSAL, STATUS, Assignment, train_on_worker

_RESTARTS = 3


def fit(
    recipe: Recipe, train: Dataset, dev: Dataset | None, workers: Workers, out: Location, data: str
) -> dict[str, Any]:
    """Train, write the model to `out`, and return its training record. An earlier model stays until then.

    `data` is a fingerprint of the rows and of the model's settings. An unfinished training goes on from its
    checkpoint if that and the schedule are the same.
    """
    scratch = unfinished(out) / fingerprint(data, recipe.schedule.model_dump())
    for leftover in (*(other for other in scratch.parent.children() if other != scratch), scratch / REFUSAL):
        leftover.remove()
    with Stage(recipe.name, "examples") as stage:
        # Materialised now, because the workers may leave no CPU for reading.
        train = train.materialize()
        rows = train.count()
        if rows < workers.count:
            raise JustirecError(f"{rows} training rows are too few for {workers.count} workers; lower --workers")
        stage.total = rows * recipe.schedule.epochs_for(rows)
        dev_shards = None if dev is None else _shards(dev.materialize(), workers)
        assignment = Assignment(
            recipe, _shards(train, workers, rows - rows % workers.count), dev_shards, workers, scratch
        )
        with (
            Monitor(scratch / STATUS, stage, out / EVENTS) as monitor,
            TemporaryDirectory() as local_folder,
            without_trains_signal_handler(),
        ):
            _trainer(assignment, local_folder).fit()
            if (scratch / REFUSAL).exists():
                refusal = (scratch / REFUSAL).read_json()
                scratch.parent.remove()
                raise JustirecError(refusal)
            record = (scratch / MODEL / RECORD).read_json()
            monitor.finish(record["history"])
        # File by file, as object stores move no folders; other files, such as a model card, stay.
        for file in (scratch / MODEL).children():
            file.move_to(out / file.name)
        scratch.parent.remove()
        stage.done, stage.note = record["examples"], f"kept {describe(record['best'])}"
    return record


def _shards(rows: Dataset, workers: Workers, used: int | None = None) -> list[Dataset]:
    """A fixed split, so that a seed decides the result; Ray's streaming split deals rows out by timing."""
    used = rows.count() if used is None else used
    return rows.split_at_indices([used * (worker + 1) // workers.count for worker in range(workers.count)])[:-1]


def _trainer(assignment: Assignment, local_folder: str) -> TorchTrainer:
    workers = assignment.workers
    return TorchTrainer(
        train_on_worker,
        train_loop_config={"assignment": assignment},
        scaling_config=ScalingConfig(
            num_workers=workers.count,
            use_gpu=bool(workers.gpus),
            resources_per_worker={"CPU": workers.cpus, "GPU": workers.gpus},
        ),
        torch_config=torch_config(workers, local_folder),
        run_config=RunConfig(
            # A fresh name, since Ray Train silently resumes one that it has seen.
            name=f"ray-{uuid.uuid4().hex[:8]}",
            storage_path=assignment.scratch.path,
            storage_filesystem=assignment.scratch.filesystem,
            failure_config=FailureConfig(max_failures=_RESTARTS),
        ),
    )
