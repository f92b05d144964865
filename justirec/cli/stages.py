"""The batch stages as the commands chain them. A stage that is up to date is skipped, and Ray starts only if needed."""

from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import justirec
from justirec.cluster.session import ray_session
from justirec.config import DatasetSettings, Preset, Workers
from justirec.errors import JustirecError
from justirec.generators.names import generator_class
from justirec.labelling.draft import abandon, finish_swap, is_whole
from justirec.model_folder import CONFIG
from justirec.progress import console
from justirec.run_folder import RunFolder, fingerprint

if TYPE_CHECKING:
    from justirec.labelling.plan import LabelPlan
    from justirec.labelling.tagging import Outcome

# A small generator's steps are short, and more workers than this would spend them on exchanging gradients.
_MOST_CPU_TRAINERS = 8


class Stages(ExitStack):
    """One writer of one run, on at most one Ray session."""

    def __init__(self, run: RunFolder, address: str | None, cpus: int | None, workers: int | None) -> None:
        super().__init__()
        self.run, self._address, self._cpus, self._count = run, address, cpus, workers

    def __enter__(self) -> Self:
        self.enter_context(self.run.writing())
        finish_swap(self.run)
        return self

    @cached_property
    def _workers(self) -> Workers:
        """Starts Ray, so this comes before importing anything that uses it."""
        self.enter_context(ray_session(self._address, self._cpus))
        from justirec.cluster.resources import model_workers

        return model_workers(self._count, share_gpus=True)

    def label(self, plan: "LabelPlan") -> "Outcome | None":
        """None if there was nothing to do."""
        if (self.run.stage("label") or {}).get("plan") == plan.record()["plan"] and is_whole(self.run):
            abandon(self.run)
            console.print("label: up to date")
            return None
        workers = self._workers
        from justirec.pipelines.label import label

        return label(plan, self.run, workers)

    def dataset(self, seed: int) -> None:
        settings, labelled = DatasetSettings(seed=seed), self.run.require("label")
        digest = fingerprint(justirec.__version__, labelled["fingerprint"], settings.model_dump())
        if self._needs("dataset", digest, "dataset"):
            from justirec.generators.requirements import refuse_unusable

            refuse_unusable(labelled["counts"])
            workers = self._workers
            from justirec.pipelines.dataset import build_dataset

            build_dataset(self.run, settings, digest, workers)

    def train(self, name: str, preset: Preset | None, **changes: Any) -> None:
        asked = {setting: value for setting, value in changes.items() if value is not None}
        digest = fingerprint(self.run.require("dataset")["fingerprint"], preset, asked)
        if self._needs(name, digest, f"models/{name}/{CONFIG}"):
            workers = self._workers
            from justirec.cluster.resources import model_workers
            from justirec.pipelines.dataset import read_split
            from justirec.training.generator import train_generator

            kind, preset = generator_class(name), preset or ("paper" if workers.gpus else "small")
            settings, schedule = kind.presets[preset]
            if "batch_size" in asked:
                schedule = schedule.but(fewest_steps=1)
            train, dev = (read_split(self.run, split, kind.columns) for split in ("train", "dev"))
            trainers = model_workers(self._count, most=None if workers.gpus else _MOST_CPU_TRAINERS)
            record = train_generator(name, settings, schedule.but(**asked), train, dev, self.run, trainers)
            self.run.finish(name, digest, "dataset", preset=preset, dev=record["best"])

    def abae(self, aspects: int | None = None, **changes: Any) -> None:
        asked = {setting: value for setting, value in changes.items() if value is not None}
        digest = fingerprint(self.run.require("label")["fingerprint"], aspects, asked)
        if self._needs("abae", digest, f"models/abae/{CONFIG}"):
            workers = self._workers
            from justirec.training.abae import train_abae

            train_abae(self.run, aspects, asked, workers, digest)
            self.run.finish("abae", digest, "label")

    def evaluate(self) -> None:
        models = self.run.trained_generators(current=True)
        if not models:
            self.run.require("dataset")
            raise JustirecError(
                f"{self.run.root} has no up-to-date generator; run `justirec train ref2seq {self.run.root}`"
            )
        digest = fingerprint([self.run.require(name) for name in models])
        if self._needs("evaluate", digest, "metrics.json"):
            workers = self._workers
            from justirec.pipelines.evaluate import evaluate

            self.run.begin("evaluate")
            evaluate(self.run, models, workers)
            self.run.finish("evaluate", digest, *models)

    def _needs(self, stage: str, digest: str, output: str) -> bool:
        if self.run.is_current(stage, digest) and (self.run / output).exists():
            console.print(f"{stage}: up to date")
            return False
        return True
