"""What a labelling would read and use, checked before any Ray starts."""

from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa

import justirec
from justirec import schemas
from justirec.aspects.lexicon import read_lexicon
from justirec.config import LabelSettings
from justirec.errors import JustirecError
from justirec.model_folder import find_model, model_fingerprint, stored_threshold
from justirec.run_folder import RunFolder, fingerprint
from justirec.storage import Location
from justirec.text.readers import ReviewFile, find_files, read_items

# The tables that have one file for each shard of reviews.
SHARDED = ("reviews", "rejects", "segments", "scores", "justifications", "mentions")


@dataclass(frozen=True)
class LabelPlan:
    settings: LabelSettings
    threshold: float
    files: list[ReviewFile]
    items: pa.Table
    lexicon: pa.Table | None
    # Fingerprints.
    inputs: list[dict[str, Any]]
    models: dict[str, str]

    @classmethod
    def check(cls, patterns: list[str], settings: LabelSettings, run: RunFolder) -> Self:
        # A run may sit in the folder that it reads.
        found = [file for file in find_files(patterns) if not str(file).startswith(f"{run.root}/")]
        extras = find_files([path for path in (settings.items, settings.lexicon) if path])
        found = [file for file in found if file not in extras] or found
        if not found:
            raise JustirecError(f"the input lies inside the run folder {run.root}; choose another --out")
        files = [ReviewFile(file, settings.columns, settings.encoding) for file in found]
        names = {"classifier": settings.classifier, "segmenter": settings.segmenter}
        folders = {kind: find_model(kind, name) for kind, name in names.items()}
        # Absolute, for later commands in other folders; and without a URI's credentials, for the manifest.
        paths = {kind: name for kind, name in names.items() if name != "fast"}
        paths |= settings.model_dump(include={"items", "lexicon"}, exclude_none=True)
        return cls(
            settings.but(**{setting: str(Location.of(path)) for setting, path in paths.items()}),
            stored_threshold(folders["classifier"]) if settings.threshold is None else settings.threshold,
            files,
            read_items(settings.items, encoding=settings.encoding) if settings.items else schemas.ITEMS.empty_table(),
            read_lexicon(settings.lexicon) if settings.lexicon else None,
            [_stamp(file) for file in (*found, *extras)],
            {kind: model_fingerprint(folder) for kind, folder in folders.items()},
        )

    @property
    def fingerprint(self) -> str:
        return fingerprint(justirec.__version__, self.settings.model_dump(), self.inputs, self.models)


def _stamp(file: Location) -> dict[str, Any]:
    info = file.info()
    return {"file": str(file), "bytes": info.size, "modified_ns": info.mtime_ns}
