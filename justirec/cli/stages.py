"""The batch stages as the commands chain them. A stage that is up to date is skipped, and Ray starts only if needed."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import justirec
from justirec.cluster.session import ray_session
from justirec.config import DatasetSettings, Preset, Workers
from justirec.errors import JustirecError
from justirec.generators.names import EXPANSIONS, JUSTIFICATIONS, TIPS, kind_of, with_variants
from justirec.labelling.draft import abandon, finish_swap, is_whole
from justirec.model_folder import ASPECT_WORDS, CONFIG, VOCABULARY, portable_base
from justirec.progress import console
from justirec.run_folder import RunFolder, fingerprint
from justirec.storage import Location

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

    def dataset(self, seed: int, name: str = JUSTIFICATIONS, tips: Sequence[str] = ()) -> None:
        from justirec.generators.requirements import refuse_unusable
        from justirec.labelling.plan import stamp
        from justirec.text.readers import ReviewFile, find_files

        shares_test_rows = name not in (JUSTIFICATIONS, EXPANSIONS) and self.run.stage(JUSTIFICATIONS)
        source, settings = JUSTIFICATIONS if shares_test_rows else "label", DatasetSettings(seed=seed)
        files = find_files(tips) if name == TIPS else []
        built_from = self.run.require(source)["fingerprint"]
        digest = fingerprint(justirec.__version__, name, built_from, settings.model_dump(), list(map(stamp, files)))
        if self._needs(name, digest, self.run.dataset(name) / VOCABULARY):
            if name == JUSTIFICATIONS:
                refuse_unusable(self.run.require("label")["counts"])
            readers, workers = list(map(ReviewFile, files)), self._workers
            from justirec.pipelines.dataset import build_dataset

            build_dataset(self.run, name, source, settings, readers, digest, workers)

    def abae(self, aspects: int | None = None, **changes: Any) -> None:
        asked = _given(changes)
        digest = fingerprint(self.run.require("label")["fingerprint"], aspects, asked)
        if self._needs("abae", digest, self.run.model("abae") / CONFIG):
            workers = self._workers
            from justirec.training.abae import train_abae

            train_abae(self.run, aspects, asked, workers, digest)
            self.run.finish("abae", digest, "label")

    def train(
        self, name: str, preset: Preset | None, base: str | None = None, tips: Sequence[str] = (), **changes: Any
    ) -> None:
        """`changes` are to the schedule. What only some generators need is built first, if it is missing."""
        name = kind_of(name).weights_of or name
        kind, run, asked = kind_of(name), self.run, _given(changes)
        if kind.dataset != JUSTIFICATIONS:
            self.dataset(
                (run.stage(JUSTIFICATIONS) or {"settings": {"seed": 0}})["settings"]["seed"], kind.dataset, tips
            )
        if kind.changes.get("aspects") and not run.stage("abae"):
            self.abae(seed=0, epochs=asked.get("epochs"))
        sources = [kind.dataset, *(["abae"] if kind.changes.get("aspects") else [])]
        base = portable_base(base) if base and name == "acmlm" else None
        digest = fingerprint(name, [run.require(source)["fingerprint"] for source in sources], preset, asked, base)
        if not self._needs(name, digest, run.model(name) / CONFIG):
            return
        if kind.learns:
            preset = preset or ("paper" if self._workers.gpus else "small")
            dev = self._fit(name, preset, base, asked, digest)["best"]
        else:
            (run.model(name) / CONFIG).write_json({"generator": name})
            dev = {}
        run.finish(name, digest, *sources, preset=preset, dev=dev)

    def _fit(self, name: str, preset: Preset, base: str | None, asked: dict[str, Any], digest: str) -> dict[str, Any]:
        on_gpus = self._workers.gpus
        from justirec.cluster.resources import model_workers
        from justirec.generators.neural import Facts
        from justirec.generators.recipe import GeneratorRecipe
        from justirec.pipelines.examples import common_ids, read_split
        from justirec.text.vocabulary import Vocabulary
        from justirec.training.fit import fit

        kind, run = kind_of(name), self.run
        settings, schedule = kind.model_class.presets[preset]
        settings = settings.but(**kind.changes, base=base)
        if kind.changes.get("title") and not run.require(kind.dataset)["counts"]["with_title"]:
            console.print(f"{name}: no item has a title (see --items), so it learns without them")
            settings = settings.but(title=False)
        schedule = schedule.but(**asked, fewest_steps=1 if "batch_size" in asked else None)
        dataset, columns = run.dataset(kind.dataset), kind.model_class.columns(settings)
        facts = Facts(
            Vocabulary((dataset / VOCABULARY).read_json()),
            aspects=(run.model("abae") / ASPECT_WORDS).read_json() if kind.changes.get("aspects") else [],
            **common_ids(dataset) if "user_id" in columns else {},
        )
        trainers = model_workers(self._count, most=None if on_gpus else _MOST_CPU_TRAINERS)
        train, dev = (read_split(dataset, split, columns) for split in ("train", "dev"))
        recipe = GeneratorRecipe(name, settings, schedule, facts)
        return fit(recipe, train, dev, trainers, run.model(name), fingerprint(digest, preset))

    def evaluate(self) -> None:
        self.run.require("label")
        trained = self.run.trained_generators(current=True)
        if not trained:
            self.run.require("dataset")
            raise JustirecError(
                f"{self.run.root} has no up-to-date generator; run `justirec train ref2seq {self.run.root}`"
            )
        sources = [*trained, *(["abae"] if self.run.stage("abae") else [])]
        digest = fingerprint(justirec.__version__, [self.run.require(name) for name in sources])
        if self._needs("evaluate", digest, self.run / "metrics.json"):
            workers = self._workers
            from justirec.pipelines.evaluate import evaluate

            self.run.begin("evaluate")
            evaluate(self.run, with_variants(trained), workers)
            self.run.finish("evaluate", digest, *sources)

    def _needs(self, stage: str, digest: str, output: Location) -> bool:
        if self.run.is_current(stage, digest) and output.exists():
            console.print(f"{stage}: up to date")
            return False
        return True


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
