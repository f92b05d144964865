"""What a labelling would read and use, checked before any Ray starts."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from justirec.aspects.lexicon import read_lexicon
from justirec.config import LabelSettings
from justirec.errors import JustirecError
from justirec.labelling.tombstones import Tombstones
from justirec.nn.model_folder import find_model, model_fingerprint, stored_threshold
from justirec.readers import ReviewFile, find_files, read_items
from justirec.store import schemas
from justirec.store.run_folder import RESULTS_VERSION, RunFolder, fingerprint, table_fingerprint
from justirec.store.storage import Location, portable

_MODELS = ("classifier", "segmenter", "student")


@dataclass(frozen=True)
class Method:
    """What a worker needs to know of the plan."""

    settings: LabelSettings
    threshold: float
    # The fingerprint of each model.
    models: dict[str, str]
    forgotten: Tombstones
    # Of the code, whose rules and tokenising stored segments depend on.
    version: str = RESULTS_VERSION

    @property
    def first_scorer(self) -> str:
        """The kind of model that scores every EDU."""
        return "student" if self.settings.cascade else "classifier"

    def has_scored(self, record: dict[str, Any]) -> bool:
        """Whether the labelling with that record had the same code and models."""
        return (record.get("version", "0.1.0"), record["models"]) == (self.version, self.models)

    def notes(self, content: str) -> dict[str, str]:
        """For each table that models make of a shard, the fingerprint of all that it depends on."""
        cut_by = fingerprint(self.version, content, self.models["segmenter"])
        scorers = {"scores": self.first_scorer, "rescores": "classifier"}
        return {"segments": cut_by} | {table: fingerprint(cut_by, self.models[kind]) for table, kind in scorers.items()}


@dataclass(frozen=True)
class LabelPlan:
    method: Method
    # None: the reviews that the run holds.
    files: list[ReviewFile] | None
    inputs: list[dict[str, Any]]
    items: pa.Table
    # None: mine one.
    lexicon: pa.Table | None
    # A cascade's band of student scores. None: calibrate one.
    band: tuple[float, float] | None = None

    @classmethod
    def to_label(cls, patterns: list[str], settings: LabelSettings, run: RunFolder) -> Self:
        # A run may sit in the folder that it reads.
        found = [file for file in find_files(patterns) if not str(file).startswith(f"{run.root}/")]
        extras = find_files([path for path in (settings.items, settings.lexicon) if path])
        found = [file for file in found if file not in extras] or found
        if not found:
            raise JustirecError(f"the input lies inside the run folder {run.root}; choose another --out")
        files = [ReviewFile(file, settings.columns, settings.encoding) for file in found]
        return cls(
            _method(settings, run),
            files,
            [stamp(file) for file in found],
            read_items(settings.items, encoding=settings.encoding) if settings.items else schemas.ITEMS.empty_table(),
            read_lexicon(settings.lexicon) if settings.lexicon else None,
        )

    @classmethod
    def to_repeat(cls, run: RunFolder) -> Self:
        """The run's own labelling, less what it has since been told to forget. Needs no input file and no model."""
        record = run.labels()
        settings = LabelSettings(**record["settings"])
        version = record.get("version", "0.1.0")
        method = Method(settings, record["settings"]["threshold"], record["models"], Tombstones.of(run), version)
        lexicon = (run / "aspects.parquet").read_table() if settings.lexicon else None
        band = tuple(record["cascade"]["band"]) if settings.cascade else None
        return cls(method, None, record["inputs"], (run / "items").read_table(), lexicon, band)

    @classmethod
    def to_relabel(cls, run: RunFolder, **changes: Any) -> Self:
        """Settings that are None stay the run's, but a new classifier brings its own threshold and no cascade."""
        plan = cls.to_repeat(run)
        settings = plan.method.settings
        if changes.get("classifier"):
            settings = settings.model_copy(update={"threshold": None, "cascade": False})
        lexicon = read_lexicon(changes["lexicon"]) if changes.get("lexicon") else plan.lexicon
        return replace(plan, method=_method(settings.but(**changes), run), lexicon=lexicon, band=None)

    def reads(self) -> list[Location]:
        """What the workers open, outside the run."""
        models = (getattr(self.method.settings, kind) for kind in self.method.models)
        folders = [Location.of(name) for name in models if name != "fast"]
        return [*(file.location for file in self.files or ()), *filter(Location.exists, folders)]

    def record(self) -> dict[str, Any]:
        """For the manifest. A run whose `plan` is this one's is up to date."""
        method = self.method
        settings = method.settings.but(threshold=method.threshold).model_dump()
        record = {"version": method.version, "settings": settings, "inputs": self.inputs, "models": method.models}
        tables = table_fingerprint(self.items, self.lexicon)
        forgotten = method.forgotten.stored()
        return record | {"forgotten": len(forgotten), "plan": fingerprint(record, tables, forgotten)}


def settings_of(run: RunFolder) -> LabelSettings:
    """The settings of the finished labelling, once it is clear that the model folders they name are unchanged."""
    record = run.require("label")
    settings = LabelSettings(**record["settings"])
    for kind, digest in record["models"].items():
        name = getattr(settings, kind)
        if name != "fast" and model_fingerprint(find_model(kind, name)) != digest:
            raise JustirecError(f"the {kind} in {name} has changed since it labelled {run.root}; label it again")
    return settings


def _method(settings: LabelSettings, run: RunFolder) -> Method:
    if settings.cascade and settings.classifier == settings.student:
        raise JustirecError("--cascade needs a slower, better model to rescore with; name one with --classifier DIR")
    names = {kind: getattr(settings, kind) for kind in _MODELS if kind != "student" or settings.cascade}
    folders = {kind: find_model(kind, name) for kind, name in names.items()}
    paths = {kind: name for kind, name in names.items() if name != "fast"}
    paths |= settings.model_dump(include={"items", "lexicon"}, exclude_none=True)
    return Method(
        settings.but(**{setting: portable(path) for setting, path in paths.items()}),
        stored_threshold(folders["classifier"]) if settings.threshold is None else settings.threshold,
        {kind: model_fingerprint(folder) for kind, folder in folders.items()},
        Tombstones.of(run),
    )


def stamp(file: Location) -> dict[str, Any]:
    """Changes whenever the file does. A copying tool can keep the modification time, but not the inode's."""
    info = file.info()
    changed = {"changed_ns": Path(file.path).stat().st_ctime_ns} if file.is_local else {}
    return {"file": str(file), "bytes": info.size, "modified_ns": info.mtime_ns, **changed}
