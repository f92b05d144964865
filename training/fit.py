"""Starting the loop on Ray Train, showing its progress and putting the model in place."""

import threading
import uuid
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from ray.data import Dataset
from ray.train import RunConfig, ScalingConfig
from ray.train.torch import TorchTrainer

from justirec.config import Workers
from justirec.errors import JustirecError
from justirec.model_folder import RECORD
from justirec.progress import Stage
from justirec.storage import Location
from justirec.training.loop import Job, train_on_worker
from justirec.training.recipe import Recipe
from justirec.training.rendezvous import torch_config


def fit(recipe: Recipe, train: Dataset, dev: Dataset, workers: Workers, out: Location) -> dict[str, Any]:
    """Train, write the model to `out`, and return its training record. An earlier model stays until then."""
    # A fresh name, since Ray Train silently resumes one that it has seen.
    scratch = out.parent / f".{out.name}-{uuid.uuid4().hex[:8]}"
    finished = threading.Event()
    with Stage(recipe.name, "examples") as stage:
        # Materialised now, because the workers may leave no CPU for reading.
        train, dev = train.materialize(), dev.materialize()
        rows = train.count()
        if rows < workers.count:
            raise JustirecError(f"{rows} training rows are too few for {workers.count} workers; lower --workers")
        stage.total = rows * recipe.schedule.epochs_for(rows)
        job = Job(recipe, _shards(train, workers, rows - rows % workers.count), _shards(dev, workers), workers, scratch)
        watcher = threading.Thread(target=_watch, args=(scratch / "status.json", stage, finished), daemon=True)
        watcher.start()
        try:
            # Ray Train's own Ctrl-C handler would report success, and stay installed for later stages.
            with TemporaryDirectory() as local_folder, patch.object(TorchTrainer, "_register_sigint_handler"):
                _trainer(job, local_folder).fit()
            record = (scratch / "model" / RECORD).read_json()
            # File by file, as object stores move no folders; other files, such as a model card, stay.
            for file in (scratch / "model").children():
                file.move_to(out / file.name)
        finally:
            finished.set()
            watcher.join()
            scratch.remove()
        stage.done, stage.note = record["examples"], f"kept {_describe(record['best'])}"
    return record


def _shards(rows: Dataset, workers: Workers, used: int | None = None) -> list[Dataset]:
    """A fixed split, so that a seed decides the result; Ray's streaming split deals rows out by timing."""
    used = rows.count() if used is None else used
    return rows.split_at_indices([used * (worker + 1) // workers.count for worker in range(workers.count)])[:-1]


def _trainer(job: Job, local_folder: str) -> TorchTrainer:
    workers = job.workers
    return TorchTrainer(
        train_on_worker,
        train_loop_config={"job": job},
        scaling_config=ScalingConfig(
            num_workers=workers.count,
            use_gpu=bool(workers.gpus),
            resources_per_worker={"CPU": workers.cpus, "GPU": workers.gpus},
        ),
        torch_config=torch_config(workers, local_folder),
        run_config=RunConfig(name="ray", storage_path=job.scratch.path, storage_filesystem=job.scratch.filesystem),
    )


def _watch(status: Location, stage: Stage, finished: threading.Event) -> None:
    while not finished.wait(1):
        if status.exists():
            now = status.read_json()
            stage.note = _describe(now["history"][-1]) if now["history"] else ""
            stage.advance(now["examples"] - stage.done)


def _describe(epoch: dict[str, float]) -> str:
    dev = ", ".join(f"{name} {value:.3f}" for name, value in epoch.items() if name not in ("epoch", "train_loss"))
    return f"epoch {epoch['epoch']} (dev {dev})"
