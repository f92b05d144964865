"""`Run`: every command that writes a run folder, as a method."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, cast

from pydantic import ValidationError

from justirec.answers.request import Options
from justirec.cluster import process
from justirec.cluster.session import ray_is_running
from justirec.config import Compute, Device, LabelSettings, Preset, column_mapping, invalid
from justirec.errors import JustirecError
from justirec.generators.names import JUSTIFICATIONS, TABLES, kind_of
from justirec.labelling.forgetting import begin_forgetting
from justirec.labelling.plan import LabelPlan
from justirec.report.writing import write_report
from justirec.results import Changes
from justirec.store.blocks import Blocks, change_blocks
from justirec.store.run_folder import RunFolder
from justirec.store.storage import portable
from justirec.workflow import bulk
from justirec.workflow.child import call_in_child
from justirec.workflow.datasets import as_file, is_dataset
from justirec.workflow.stages import Stages

if TYPE_CHECKING:
    from ray.data import Dataset

Path = str | PathLike[str]
type Reviews = Path | Iterable[Path] | Dataset
Columns = Mapping[str, str] | Iterable[str]


def _command[Method: Callable[..., Any]](method: Method) -> Method:
    """Runs a method where it may use Ray: in a process of ours, or beside a Ray that the caller has started."""

    @wraps(method)
    def call(run: Run, *arguments: Any, **options: Any) -> Any:
        arguments, options = tuple(map(_plain, arguments)), {name: _plain(value) for name, value in options.items()}
        if any(map(is_dataset, [*arguments, *options.values()])) and (run.compute.address or not ray_is_running()):
            raise JustirecError("a Dataset needs the Ray that it was made in; keep that running, and give no address")
        if not process.is_ours() and (run.compute.address or not ray_is_running()):
            return call_in_child(partial(getattr(run, method.__name__), *arguments, **options))
        try:
            return method(run, *arguments, **options)
        except ValidationError as error:
            raise invalid(error) from None

    return cast(Method, call)


class Run:
    """A run folder, and the work that fills it. Each method is the command of its name, and takes its options.

    Progress goes to stderr. A mistake raises `JustirecError`. Work that is up to date is skipped, and work that was
    interrupted goes on.
    """

    def __init__(
        self,
        where: Path,
        *,
        address: str | None = None,
        workers: int | None = None,
        device: Device | None = None,
        cpus: int | None = None,
    ) -> None:
        """`where` is a path or a URI. With no `address`, the work goes to a running Ray or else to a private one."""
        self.where = portable(fspath(where))
        try:
            self.compute = Compute(address=address, workers=workers, device=device, cpus=cpus)
        except ValidationError as error:
            raise invalid(error) from None

    def __fspath__(self) -> str:
        return self.where

    def __repr__(self) -> str:
        return f"Run({self.where!r})"

    def __str__(self) -> str:
        return self.where

    @_command
    def label(self, reviews: Reviews, *, replace: bool = False, **options: Any) -> Changes:
        """Makes the run hold the reviews of these files or this Ray Dataset. Only with `replace` may that remove any.

        The options are `items`, `classifier`, `segmenter`, `opinions`, `threshold`, `cascade`, `student`, `agreement`,
        `lexicon`, `column`, `encoding`, `rating_scale` and `shard_chars`.
        """
        folder, settings = RunFolder.to_write(self.where), _settings(**options)
        if is_dataset(reviews):
            with Stages(folder, self.compute) as stages, as_file(reviews, folder) as file:
                return stages.label(LabelPlan.to_label(folder, file, settings, replace))
        plan = LabelPlan.to_label(folder, _several(reviews), settings, replace)
        with Stages(folder, self.compute) as stages:
            return stages.label(plan)

    @_command
    def add(
        self,
        reviews: Reviews,
        *,
        items: Path | None = None,
        column: Columns | None = None,
        encoding: str | None = None,
        rating_scale: str | int | None = None,
    ) -> Changes:
        """Puts new reviews into a labelled run, and edited ones in place of their earlier form."""
        given = _settings(items=items, column=column, encoding=encoding, rating_scale=rating_scale)
        with self._stages() as stages:
            inputs = stages.enter_context(as_file(reviews, stages.run)) if is_dataset(reviews) else _several(reviews)
            return stages.label(LabelPlan.to_add(stages.run, inputs, given))

    @_command
    def relabel(
        self,
        *,
        classifier: Path | None = None,
        segmenter: Path | None = None,
        opinions: Path | None = None,
        threshold: float | None = None,
        cascade: bool | None = None,
        student: Path | None = None,
        agreement: float | None = None,
        lexicon: Path | None = None,
    ) -> Changes:
        """Labels the stored reviews again. What is left out stays as it was."""
        changes = {name: value for name, value in locals().items() if name != "self"}
        with self._stages() as stages:
            return stages.label(LabelPlan.to_relabel(stages.run, **changes))

    @_command
    def forget(
        self,
        user: str | Iterable[str] | None = None,
        review: str | Iterable[str] | None = None,
        *,
        keep_models: bool = False,
    ) -> Changes:
        """Removes these users' reviews, and these reviews, for good.

        No model that has learned from them is used until it is trained again, unless `keep_models`.
        """
        if not user and not review:
            raise JustirecError("say what to forget, with --user or --review")
        with self._stages() as stages:
            begin_forgetting(stages.run, _several(user), _several(review), keep_models)
            return stages.finish_forgetting()

    @_command
    def dataset(self, *, seed: int = 0) -> dict[str, int]:
        """Builds the splits, references, personas and profiles. Gives the size of each split."""
        with self._stages() as stages:
            stages.dataset(seed)
            return stages.run.require(JUSTIFICATIONS)["counts"]

    @_command
    def train(
        self,
        name: str = "ref2seq",
        *,
        preset: Preset | None = None,
        base: Path | None = None,
        tips: Path | Iterable[Path] | None = None,
        aspects: int | None = None,
        epochs: int | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        seed: int = 0,
    ) -> dict[str, float]:
        """Trains a generator, or "abae" with so many `aspects`. Gives the dev scores of the epoch that it kept."""
        schedule = {"epochs": epochs, "batch_size": batch_size, "learning_rate": learning_rate, "seed": seed}
        with self._stages() as stages:
            stages.to_train(fspath(base) if base else None, _several(tips))
            return stages.abae(aspects, schedule) if name == "abae" else stages.train(name, preset, schedule)

    @_command
    def evaluate(self) -> dict[str, Any]:
        """Scores the trained generators, and writes the report. Gives what `metrics.json` holds."""
        with self._stages() as stages:
            return stages.evaluate()

    @_command
    def run(
        self,
        reviews: Path | Iterable[Path],
        *,
        models: str | Iterable[str] = "ref2seq",
        preset: Preset | None = None,
        base: Path | None = None,
        tips: Path | Iterable[Path] | None = None,
        epochs: int | None = None,
        seed: int = 0,
        train_device: Device | None = None,
        replace: bool = False,
        **options: Any,
    ) -> dict[str, Any]:
        """`label`, `dataset`, `train` and `evaluate` on one Ray. Takes `label`'s options too, and gives the metrics."""
        folder = RunFolder.to_write(self.where)
        plan = LabelPlan.to_label(folder, _several(reviews), _settings(**options), replace)
        asked = ",".join(_several(models)).replace(",", " ").split()
        names = dict.fromkeys(kind_of(one).weights_of or one for name in asked for one in TABLES.get(name, [name]))
        stages = Stages(folder, self.compute)
        stages.to_train(fspath(base) if base else None, _several(tips), train_device)
        with stages:
            stages.label(plan)
            # The justifications' first, since others share its test rows.
            for dataset in sorted(
                {kind_of(name).dataset for name in names}, key=lambda one: (one != JUSTIFICATIONS, one)
            ):
                stages.dataset(seed, dataset)
            for name in names:
                if name in asked or len(plan.items) or not kind_of(name).only_adds_titles:
                    stages.train(name, preset, {"epochs": epochs, "seed": seed})
            return stages.evaluate()

    @_command
    def justify(self, pairs: Path, out: Path, **options: Any) -> int:
        """Answers a file of pairs into the Parquet folder `out`, and gives their number. See `Justifier.justify`."""
        avoid = _several(options.pop("avoid", None))
        return bulk.answer_pairs(
            self.where, fspath(pairs), fspath(out), Options(avoid=avoid).but(**options), self.compute
        )

    @_command
    def highlights(self, out: Path, *, count: int = 5) -> int:
        """Writes every item's highlights into the Parquet folder `out`, and gives the number of items."""
        return bulk.write_highlights(self.where, fspath(out), count, self.compute)

    def block(
        self,
        phrase: str | Iterable[str] | None = None,
        review: str | Iterable[str] | None = None,
        *,
        undo: bool = False,
    ) -> Blocks:
        """Keeps these phrases and reviews from being shown or, with `undo`, lets them be. Gives all that is blocked."""
        folder, phrases, reviews = (
            RunFolder.open(self.where, needs=None),
            _several(_plain(phrase)),
            _several(_plain(review)),
        )
        if not all(any(map(str.isalnum, one)) for one in phrases):
            raise JustirecError("a phrase to block needs a letter or a digit")
        if not undo and (missing := folder.lacking_reviews(reviews)):
            raise JustirecError(f"{self.where} has no review {missing[0]!r}; nothing was blocked")
        if phrases or reviews:
            change_blocks(folder.root, phrases, reviews, undo)
            if folder.stage("label"):
                write_report(folder)
        return Blocks.of(folder.root)

    def _stages(self) -> Stages:
        return Stages(RunFolder.open(self.where, needs=None), self.compute)


def _plain(value: Any) -> Any:
    """Paths as strings, and any other collection as a list or a dict, which can be sent to another process."""
    if is_dataset(value):
        return value
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    return list(map(_plain, value)) if isinstance(value, Iterable) and not isinstance(value, str) else value


def _several(given: Any) -> list[str]:
    several = given if isinstance(given, list) else [] if given is None else [given]
    if not all(isinstance(one, str) for one in several):
        raise JustirecError(f"expected a string or a list of strings, but got {given!r:.60}")
    return several


def _settings(column: Columns | None = None, rating_scale: str | int | None = None, **options: Any) -> LabelSettings:
    return LabelSettings(columns=column_mapping(column)).but(rating_scale=rating_scale and str(rating_scale), **options)
