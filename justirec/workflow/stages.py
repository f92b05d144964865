"""The batch stages as the commands chain them. A stage that is up to date is skipped, and Ray starts only if needed."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any, Self

from justirec.config import Compute, DatasetSettings, Device, Preset, Workers
from justirec.errors import JustirecError
from justirec.generators.names import EXPANSIONS, JUSTIFICATIONS, TIPS, kind_of, with_variants
from justirec.generators.requirements import refuse_unusable
from justirec.labelling.migration import migrate, needs_migration
from justirec.labelling.plan import LabelPlan, stamp
from justirec.labelling.sequence import label
from justirec.nn.model_folder import CONFIG, VOCABULARY, base_folders, portable_base, unfinished
from justirec.progress import console
from justirec.readers import ReviewFile, find_files
from justirec.report.writing import write_report
from justirec.results import Changes
from justirec.store.fingerprints import fingerprint
from justirec.store.lease import Taken
from justirec.store.run_folder import RESULTS_VERSION, RunFolder
from justirec.store.storage import Location
from justirec.store.swap import PENDING, finish_swap, is_whole
from justirec.workflow.session import Session

# A generator's batches are small, and more workers than this would spend their time on exchanging gradients.
_MOST_TRAINERS = 8


class Stages(Session):
    """One writer of one run."""

    def __init__(self, run: RunFolder, compute: Compute) -> None:
        super().__init__(compute, run.root)
        self.run, self._settled = run, set[str]()
        self._base: str | None = None
        self._tips: list[Location] = []
        self._train_device: Device | None = None
        self._will_train = False

    def __enter__(self) -> Self:
        with ExitStack() as on_error:
            on_error.push(self)
            self.enter_context(self.run.writing())
            finish_swap(self.run)
            self.finish_forgetting()
            on_error.pop_all()
        return self

    def to_train(self, base: str | None, tips: Sequence[str], device: Device | None = None) -> None:
        """Said first, so that a training that cannot be done is refused before the stages ahead of it."""
        self._base, self._tips = base and portable_base(base), find_files(tips)
        self._train_device, self._will_train, self.wants_ray = device, True, True
        self.reads += [*self._tips, *base_folders(base)]

    def pool(self) -> Workers:
        if self._will_train:
            self._generator_trainers()
        return super().pool()

    def label(self, plan: LabelPlan) -> Changes:
        record = self.run.stage("label")
        if record and record.get("plan") == plan.record()["plan"] and is_whole(self.run):
            (self.run / PENDING).remove()
            console.print("label: up to date")
            if not (self.run / "report.html").exists():
                write_report(self.run)
            return Changes(unchanged=record["counts"]["reviews"], counts=record["counts"])
        for file in plan.files:
            for notice in file.notices:
                console.print(f"{file.location.name}: {notice}")
        self.reads += plan.reads()
        return self._labelled(plan)

    def _labelled(self, plan: LabelPlan) -> Changes:
        changes = label(plan, self.run, self)
        write_report(self.run)
        return changes

    def finish_forgetting(self) -> Changes:
        """Takes out the reviews that the manifest says are forgotten, if a labelling has not yet done so."""
        if not self.run.is_forgetting():
            return Changes(counts=(self.run.stage("label") or {}).get("counts", {}))
        return self._labelled(LabelPlan.to_repeat(self.run))

    def dataset(self, seed: int, name: str = JUSTIFICATIONS) -> None:
        shared = name not in (JUSTIFICATIONS, EXPANSIONS) and self.run.stage(JUSTIFICATIONS)
        source, settings = JUSTIFICATIONS if shared else "label", DatasetSettings(seed=seed)
        files, built_from = self._tips if name == TIPS else [], self.run.require(source)["fingerprint"]
        digest = fingerprint(RESULTS_VERSION, name, built_from, settings.model_dump(), list(map(stamp, files)))
        if self._needs(name, digest, self.run.dataset(name) / VOCABULARY):
            if name == JUSTIFICATIONS:
                refuse_unusable(self.run.require("label")["counts"])
            readers, workers = list(map(ReviewFile, files)), self.pool()
            from justirec.pipelines.dataset import build_dataset

            build_dataset(self.run, name, source, settings, readers, digest, workers)

    def abae(self, aspects: int | None, changes: dict[str, Any]) -> dict[str, float]:
        asked = _given(changes)
        digest = fingerprint(self.run.require("label")["fingerprint"], aspects, asked)
        if self._needs("abae", digest, self.run.model("abae") / CONFIG):
            workers = self._generator_trainers()
            from justirec.training.abae import train_abae

            train_abae(self.run, aspects, asked, workers, digest)
            self.run.finish("abae", digest, "label")
        return {}

    def train(self, name: str, preset: Preset | None, changes: dict[str, Any]) -> dict[str, float]:
        """What only some generators need is built first, if it is missing. `changes` are to the schedule."""
        name = kind_of(name).weights_of or name
        kind, run, asked = kind_of(name), self.run, _given(changes)
        if kind.dataset != JUSTIFICATIONS:
            # Not the training's seed: models of several seeds are compared on one split.
            earlier = run.stage(kind.dataset) or run.stage(JUSTIFICATIONS)
            self.dataset(earlier["settings"]["seed"] if earlier else 0, kind.dataset)
        if kind.needs_abae and not run.stage("abae"):
            self.abae(None, {name: asked.get(name) for name in ("seed", "epochs")})
        sources = [kind.dataset, *(["abae"] if kind.needs_abae else [])]
        base = self._base if kind.takes_base else None
        digest = fingerprint(name, [run.require(source)["fingerprint"] for source in sources], preset, asked, base)
        if not self._needs(name, digest, run.model(name) / CONFIG):
            return run.require(name).get("dev", {})
        if kind.learns:
            trainers = self._generator_trainers()
            preset = preset or self._default_preset(name, trainers)
            dev = self._fit(name, preset, base, asked, trainers, digest)["best"]
        else:
            (run.model(name) / CONFIG).write_json({"generator": name})
            dev = {}
        run.finish(name, digest, *sources, preset=preset, dev=dev)
        return dev

    def evaluate(self) -> dict[str, Any]:
        self.run.require("label")
        trained = self.run.trained_generators(current=True)
        if not trained:
            self.run.require("dataset")
            raise JustirecError(
                f"{self.run.root} has no up-to-date generator; run `justirec train ref2seq {self.run.root}`"
            )
        sources = [*trained, *(["abae"] if self.run.stage("abae") else [])]
        digest = fingerprint(RESULTS_VERSION, [self.run.require(name) for name in sources])
        if self._needs("evaluate", digest, self.run / "metrics.json"):
            workers = self.pool()
            from justirec.pipelines.evaluate import evaluate

            self.run.begin("evaluate")
            evaluate(self.run, with_variants(trained), workers)
            self.run.finish("evaluate", digest, *sources)
            write_report(self.run)
        return (self.run / "metrics.json").read_json()

    def _generator_trainers(self) -> Workers:
        return self.trainers(_MOST_TRAINERS, self._train_device)

    def _default_preset(self, name: str, trainers: Workers) -> Preset:
        """An unfinished training keeps its own, even if the GPUs have gone since."""
        chosen = unfinished(self.run.model(name)) / ".preset.json"
        if not chosen.exists():
            chosen.write_json("paper" if trainers.gpus else "small")
        return chosen.read_json()

    def _fit(
        self, name: str, preset: Preset, base: str | None, asked: dict[str, Any], trainers: Workers, digest: str
    ) -> dict[str, Any]:
        from justirec.cluster.losses import restarting_on_loss
        from justirec.generators.recipe import GeneratorRecipe
        from justirec.pipelines.examples import common_ids, read_split
        from justirec.training.fit import fit

        recipe = GeneratorRecipe.for_run(self.run, name, preset, base, asked, common_ids)
        dataset = self.run.dataset(kind_of(name).dataset)
        # A lost node's examples would have to be read again, for which the trainers leave no CPU.
        with restarting_on_loss():
            train, dev = (read_split(dataset, split, recipe.columns) for split in ("train", "dev"))
            # A release may change a preset, and a checkpoint of the earlier model would not load.
            training = fingerprint(digest, preset, recipe.settings.model_dump())
            return fit(recipe, train, dev, trainers, self.run.model(name), training)

    def _needs(self, stage: str, digest: str, output: Location) -> bool:
        current = self.run.is_current(stage, digest) and output.exists()
        if current and stage not in self._settled:
            console.print(f"{stage}: up to date")
        self._settled.add(stage)
        return not current


def ready_to_answer(run: RunFolder, compute: Compute) -> None:
    """Gives a run of an earlier release its points once, where each of many readers would otherwise try to."""
    if needs_migration(run):
        with suppress(Taken, OSError), Stages(run, compute) as stages:
            migrate(run, stages)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
