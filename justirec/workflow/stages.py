"""The batch stages as the commands chain them. A stage that is up to date is skipped, and Ray starts only if needed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from justirec.cli.options import Compute, Training
from justirec.config import DatasetSettings, Device, Preset, Workers
from justirec.errors import JustirecError
from justirec.generators.names import EXPANSIONS, JUSTIFICATIONS, TIPS, kind_of, with_variants
from justirec.labelling.draft import abandon, finish_swap, is_whole
from justirec.nn.model_folder import CONFIG, VOCABULARY, base_folders, portable_base, unfinished
from justirec.progress import console
from justirec.store.run_folder import RESULTS_VERSION, RunFolder, fingerprint
from justirec.store.storage import Location
from justirec.workflow.session import Session

if TYPE_CHECKING:
    from justirec.labelling.plan import LabelPlan
    from justirec.labelling.tagging import Outcome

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

    @classmethod
    def of(cls, run: str, compute: Compute) -> Self:
        return cls(RunFolder.open(run, needs=None), compute)

    def __enter__(self) -> Self:
        self.enter_context(self.run.writing())
        finish_swap(self.run)
        return self

    def to_train(self, base: str | None, tips: Sequence[str] | None, device: Device | None = None) -> None:
        """Said first, so that a training that cannot be done is refused before the stages ahead of it."""
        from justirec.readers import find_files

        self._base, self._tips = base and portable_base(base), find_files(tips or [])
        self._train_device, self._will_train = device, True
        self.reads += [*self._tips, *base_folders(base)]

    def pool(self) -> Workers:
        if self._will_train:
            self._generator_trainers()
        return super().pool()

    def label(self, plan: "LabelPlan") -> "Outcome | None":
        """None if there was nothing to do."""
        if (self.run.stage("label") or {}).get("plan") == plan.record()["plan"] and is_whole(self.run):
            abandon(self.run)
            console.print("label: up to date")
            return None
        self.reads += plan.reads()
        workers = self.pool()
        from justirec.pipelines.label import label

        return label(plan, self.run, workers)

    def dataset(self, seed: int, name: str = JUSTIFICATIONS) -> None:
        from justirec.generators.requirements import refuse_unusable
        from justirec.labelling.plan import stamp
        from justirec.readers import ReviewFile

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

    def abae(self, aspects: int | None = None, **changes: Any) -> None:
        asked = _given(changes)
        digest = fingerprint(self.run.require("label")["fingerprint"], aspects, asked)
        if self._needs("abae", digest, self.run.model("abae") / CONFIG):
            workers = self._generator_trainers()
            from justirec.training.abae import train_abae

            train_abae(self.run, aspects, asked, workers, digest)
            self.run.finish("abae", digest, "label")

    def train(self, name: str, preset: Preset | None, training: Training) -> None:
        """What only some generators need is built first, if it is missing."""
        name = kind_of(name).weights_of or name
        kind, run, asked = kind_of(name), self.run, _given(vars(training))
        if kind.dataset != JUSTIFICATIONS:
            # Not the training's seed: models of several seeds are compared on one split.
            earlier = run.stage(kind.dataset) or run.stage(JUSTIFICATIONS)
            self.dataset(earlier["settings"]["seed"] if earlier else 0, kind.dataset)
        if kind.changes.get("aspects") and not run.stage("abae"):
            self.abae(seed=training.seed, epochs=training.epochs)
        sources = [kind.dataset, *(["abae"] if kind.changes.get("aspects") else [])]
        base = self._base if name == "acmlm" else None
        digest = fingerprint(name, [run.require(source)["fingerprint"] for source in sources], preset, asked, base)
        if not self._needs(name, digest, run.model(name) / CONFIG):
            return
        if kind.learns:
            trainers = self._generator_trainers()
            preset = preset or self._default_preset(name, trainers)
            dev = self._fit(name, preset, base, asked, trainers, digest)["best"]
        else:
            (run.model(name) / CONFIG).write_json({"generator": name})
            dev = {}
        run.finish(name, digest, *sources, preset=preset, dev=dev)

    def evaluate(self) -> None:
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
            return fit(recipe, train, dev, trainers, self.run.model(name), fingerprint(digest, preset))

    def _needs(self, stage: str, digest: str, output: Location) -> bool:
        current = self.run.is_current(stage, digest) and output.exists()
        if current and stage not in self._settled:
            console.print(f"{stage}: up to date")
        self._settled.add(stage)
        return not current


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
