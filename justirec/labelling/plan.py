"""What a labelling would read and use, checked before any work."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.lexicon import read_lexicon
from justirec.classifiers.cascade import Band
from justirec.config import LabelSettings
from justirec.errors import JustirecError
from justirec.labelling.tombstones import Tombstones
from justirec.nn.model_folder import find_model, model_fingerprint, stored_threshold
from justirec.readers import EmptyFile, ReviewFile, find_files, read_items
from justirec.store import schemas
from justirec.store.fingerprints import fingerprint, table_fingerprint
from justirec.store.run_folder import LABELS_VERSION, RunFolder
from justirec.store.storage import Location, portable
from justirec.store.swap import ASPECTS

# The tables that are made of a shard without a model.
TAGGED = ("justifications", "mentions", "statements")
_MODELS = ("classifier", "segmenter", "opinions", "student")
_FIELDS = pa.schema([one.with_type(pa.int64()) if one.name == "time" else one for one in schemas.REVIEWS][:-1])

# What the user has named, or the file that holds their Dataset.
Inputs = Sequence[str] | Location


@dataclass(frozen=True)
class Method:
    """What a worker needs to know of the plan."""

    settings: LabelSettings
    threshold: float
    # The fingerprint of each model.
    models: dict[str, str]
    forgotten: Tombstones
    # The fingerprint of the user's lexicon.
    lexicon: str | None = None
    # A cascade's band of student scores, once it is calibrated.
    band: Band | None = None
    # Of the code, whose rules and tokenising stored segments depend on.
    version: str = LABELS_VERSION

    @classmethod
    def of(cls, settings: LabelSettings, forgotten: Tombstones, lexicon: pa.Table | None) -> Self:
        if settings.cascade and settings.classifier == settings.student:
            raise JustirecError("--cascade needs a slower, better model to rescore with; give it as --classifier DIR")
        names = {kind: getattr(settings, kind) for kind in _MODELS if kind != "student" or settings.cascade}
        folders = {kind: find_model(kind, name) for kind, name in names.items()}
        paths = {kind: name for kind, name in names.items() if name != "fast"}
        paths |= settings.model_dump(include={"items", "lexicon"}, exclude_none=True)
        return cls(
            settings.but(**{setting: portable(path) for setting, path in paths.items()}),
            stored_threshold(folders["classifier"]) if settings.threshold is None else settings.threshold,
            {kind: model_fingerprint(folder) for kind, folder in folders.items()},
            forgotten,
            None if lexicon is None else table_fingerprint(lexicon),
        )

    @property
    def first_scorer(self) -> str:
        """The kind of model that scores every EDU."""
        return "student" if self.settings.cascade else "classifier"

    def has_scored(self, record: dict[str, Any]) -> bool:
        """Whether the labelling with that record had the same code and models."""
        return (record.get("version"), record["models"]) == (self.version, self.models)

    def notes(self, reviews: pa.Table) -> dict[str, str]:
        """For each table of a shard, the fingerprint of all that it depends on."""
        content, models = content_note(reviews), self.models
        read = fingerprint(self.version, content, models["segmenter"], models.get("opinions"))
        scores, rescores = (fingerprint(read, models[kind]) for kind in (self.first_scorer, "classifier"))
        fields = table_fingerprint(reviews.drop_columns("text").cast(_FIELDS))
        tagged = fingerprint(scores, rescores, fields, self.lexicon, self.band, self.threshold)
        notes = {"reviews": content, "segments": read, "opinions": read, "scores": scores, "rescores": rescores}
        return notes | dict.fromkeys(TAGGED, tagged)


@dataclass(frozen=True)
class LabelPlan:
    method: Method
    items: pa.Table
    lexicon: pa.Table | None
    # The files that the run was last labelled from, and how many additions it has had since.
    inputs: list[dict[str, Any]]
    additions: int = 0
    files: list[ReviewFile] = field(default_factory=list)
    # Whether the files come on top of the run's reviews, or in place of them.
    keeps_stored: bool = True
    # Whether what the run holds was labelled by this very method, and can stay as it is.
    keeps_labels: bool = False
    may_remove: bool = False

    @classmethod
    def to_label(cls, run: RunFolder, patterns: Inputs, settings: LabelSettings, may_remove: bool) -> Self:
        found = _review_files(run, patterns, settings.items, settings.lexicon)
        lexicon = read_lexicon(settings.lexicon) if settings.lexicon else None
        return cls(
            Method.of(settings, Tombstones.of(run), lexicon),
            _read_items(settings.items, settings.encoding),
            lexicon,
            [stamp(file) for file in found],
            files=[ReviewFile(file, settings.columns, settings.encoding, settings.rating_scale) for file in found],
            keeps_stored=False,
            may_remove=may_remove,
        )

    @classmethod
    def to_repeat(cls, run: RunFolder) -> Self:
        """The run's own labelling, less what it has since been told to forget. Needs no input file and no model."""
        record = run.labels()
        settings = LabelSettings(**record["settings"])
        lexicon = (run / ASPECTS).read_table() if settings.lexicon else None
        method = Method(
            settings,
            record["settings"]["threshold"],
            record["models"],
            Tombstones.of(run),
            None if lexicon is None else table_fingerprint(lexicon),
            tuple(record["cascade"]["band"]) if settings.cascade else None,
            record.get("version", "0.1.0"),
        )
        items = (run / "items").read_table()
        return cls(method, items, lexicon, record["inputs"], record.get("additions", 0), keeps_labels=True)

    @classmethod
    def to_relabel(cls, run: RunFolder, **changes: Any) -> Self:
        """Settings that are None stay the run's, but a new classifier brings its own threshold and no cascade."""
        plan = cls.to_repeat(run)
        settings = plan.method.settings
        if changes.get("classifier"):
            settings = settings.model_copy(update={"threshold": None, "cascade": False})
        lexicon = read_lexicon(changes["lexicon"]) if changes.get("lexicon") else plan.lexicon
        method = Method.of(settings.but(**changes), plan.method.forgotten, lexicon)
        return replace(plan, method=method, lexicon=lexicon, keeps_labels=False)

    @classmethod
    def to_add(cls, run: RunFolder, patterns: Inputs, given: LabelSettings) -> Self:
        """With the run's own models. `given` has the item file, and any change in how files are read."""
        settings, plan = settings_of(run), cls.to_repeat(run)
        if not (newer := cls.to_relabel(run)).method.has_scored(run.labels()):
            plan = newer
        files = []
        for location in _review_files(run, patterns, given.items):
            # A quiet night's export.
            with suppress(EmptyFile):
                files.append(_as_before(location, given, settings, run.labels().get("conventions", {})))
        items = plan.items
        if given.items:
            new = _read_items(given.items, given.encoding or settings.encoding).drop_null()
            items = pa.concat_tables([items.filter(~pc.field("item_id").isin(new["item_id"])), new]).sort_by("item_id")
        return replace(plan, items=items, files=files, additions=plan.additions + 1)

    def reads(self) -> list[Location]:
        """What the workers open, outside the run."""
        models = (getattr(self.method.settings, kind) for kind in self.method.models)
        folders = [Location.of(name) for name in models if name != "fast"]
        return [*(file.location for file in self.files), *filter(Location.exists, folders)]

    def record(self) -> dict[str, Any]:
        """For the manifest. A run whose `plan` is this one's is up to date."""
        method, forgotten = self.method, self.method.forgotten.stored()
        settings = method.settings.but(threshold=method.threshold).model_dump()
        record: dict[str, Any] = {"version": method.version, "settings": settings, "models": method.models}
        record |= {"inputs": self.inputs, "additions": self.additions}
        digest = fingerprint(record, table_fingerprint(self.items, self.lexicon), forgotten)
        return record | {"forgotten": len(forgotten), "plan": digest}


def settings_of(run: RunFolder) -> LabelSettings:
    """The settings of the finished labelling, once it is clear that the model folders they name are unchanged."""
    record = run.require("label")
    settings = LabelSettings(**record["settings"])
    for kind, digest in record["models"].items():
        name = getattr(settings, kind)
        if name != "fast" and model_fingerprint(find_model(kind, name)) != digest:
            raise JustirecError(f"the {kind} in {name} has changed since it labelled {run.root}; label it again")
    return settings


def stamp(file: Location) -> dict[str, Any]:
    """Changes whenever the file does. A copying tool can keep the modification time, but not the inode's."""
    info = file.info()
    changed = {"changed_ns": Path(file.path).stat().st_ctime_ns} if file.is_local else {}
    return {"file": str(file), "bytes": info.size, "modified_ns": info.mtime_ns, **changed}


def content_note(reviews: pa.Table) -> str:
    return table_fingerprint(reviews.select(["review_id", "text"]))


def _read_items(path: str | None, encoding: str | None) -> pa.Table:
    return read_items(path, encoding=encoding).sort_by("item_id") if path else schemas.ITEMS.empty_table()


def _review_files(run: RunFolder, patterns: Inputs, *others: str | None) -> list[Location]:
    if isinstance(patterns, Location):
        return [patterns]
    # A run may sit in the folder that it reads, and so may the item file.
    found = [file for file in find_files(patterns) if not str(file).startswith(f"{run.root}/")]
    extras = find_files([path for path in others if path])
    if not found:
        raise JustirecError(f"the input lies inside the run folder {run.root}" if patterns else "give a review file")
    return [file for file in found if file not in extras] or found


def _as_before(file: Location, given: LabelSettings, before: LabelSettings, conventions: dict[str, Any]) -> ReviewFile:
    """A night's few rows may not show their rating scale or the order of day and month, which the run has seen."""
    try:
        options = given.encoding or before.encoding, given.rating_scale, conventions
        return ReviewFile(file, before.columns | given.columns, *options)
    except JustirecError:
        # Another service's export, which the run's options do not fit.
        return ReviewFile(file, given.columns, given.encoding, given.rating_scale, conventions)
