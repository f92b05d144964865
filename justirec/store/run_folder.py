"""The run folder: where each table lives, and the manifest that says which stages are finished."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from justirec.errors import JustirecError
from justirec.store.blocks import Blocks
from justirec.store.fingerprints import fingerprint
from justirec.store.lease import sole_writer
from justirec.store.storage import Location
from justirec.store.swap import FORMAT_VERSION, finish_swap

# The last releases that changed what labelling computes, and what the later stages do. Earlier results are not reused.
LABELS_VERSION, RESULTS_VERSION = "0.4.0", "0.2.0"
_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class RunFolder:
    root: Location

    @classmethod
    def open(cls, where: str | Path | Location, needs: str | None) -> Self:
        """An existing run in which the stage `needs` is finished."""
        run = cls(Location.of(where))
        if not (run / _MANIFEST).exists():
            problem = "is not a run folder" if run.root.exists() else "does not exist"
            raise JustirecError(f"{where} {problem}; `justirec label REVIEWS --out {where}` makes one")
        if needs:
            if "swap" in run.manifest():
                # Its writer was killed with the new labels whole, or is about to finish.
                with suppress(JustirecError, OSError), run.writing():
                    finish_swap(run)
            run.require(needs)
        return run

    @classmethod
    def to_write(cls, where: str | Path | Location) -> Self:
        """An existing run or a place for a new one, never a folder that holds something else. Writes nothing."""
        run = cls(Location.of(where))
        if (run / _MANIFEST).exists():
            run.manifest()
        elif run.root.exists() and (not run.root.is_folder() or run.root.children()):
            raise JustirecError(f"{where} exists and is not a run folder; choose another --out")
        return run

    def __truediv__(self, name: str) -> Location:
        return self.root / name

    def manifest(self) -> dict[str, Any]:
        if not (self / _MANIFEST).exists():
            return {"format": "justirec-run", "format_version": FORMAT_VERSION, "stages": {}}
        try:
            manifest = (self / _MANIFEST).read_json()
        except ValueError:
            manifest = None
        if not isinstance(manifest, dict) or manifest.get("format") != "justirec-run":
            raise JustirecError(f"{self.root} is not a run folder: its {_MANIFEST} is damaged or another program's")
        if manifest["format_version"] > FORMAT_VERSION:
            raise JustirecError(
                f"{self.root} has format version {manifest['format_version']}, and this justirec reads up to "
                f"{FORMAT_VERSION}; upgrade justirec"
            )
        return manifest

    def stage(self, name: str) -> dict[str, Any] | None:
        """A stage's record, if it is finished and so is everything that it was built from, unchanged."""
        return _current(self.manifest()["stages"], name)

    def require(self, name: str) -> dict[str, Any]:
        if not self.is_forgetting() and (record := self.stage(name)):
            return record
        if self.is_forgetting():
            raise JustirecError(
                f"{self.root} is being rid of reviews; if no command is running, rerun `justirec forget`"
            )
        if "swap" in self.manifest():
            raise JustirecError(f"{self.root} is changing to new labels; if no command is running, rerun the last one")
        state = "is out of date" if name in self.manifest()["stages"] else "is not finished"
        command = {"label": "label REVIEWS --out", "dataset": "dataset"}.get(name, f"train {name}")
        raise JustirecError(f"the {name} stage of {self.root} {state}; run `justirec {command} {self.root}`")

    def is_forgetting(self) -> bool:
        manifest = self.manifest()
        labels = manifest["stages"].get("label")
        return bool(labels) and labels.get("forgotten", 0) != len(manifest.get("forgotten", ()))

    def labels(self) -> dict[str, Any]:
        """The labelling's record, for commands that replace it and so also finish an interrupted `forget`."""
        return self.stage("label") or self.require("label")

    def is_current(self, name: str, digest: str) -> bool:
        return (self.stage(name) or {}).get("fingerprint") == digest

    @contextmanager
    def editing(self) -> Iterator[dict[str, Any]]:
        manifest = self.manifest()
        yield manifest
        (self / _MANIFEST).write_json(manifest)

    def begin(self, name: str) -> None:
        """Called before a stage changes any file, so that an interrupted one is never taken for finished."""
        with self.editing() as manifest:
            manifest["stages"].pop(name, None)

    def finish(self, name: str, digest: str, *built_from: str, **record: Any) -> None:
        with self.editing() as manifest:
            source = {stage: manifest["stages"][stage]["fingerprint"] for stage in built_from}
            manifest["stages"][name] = {"fingerprint": digest, "built_from": source, **record}

    @property
    def shards(self) -> list[str]:
        """Each labelling table has one file a shard, and a shard holds the same reviews in all of them."""
        return [file.name.removesuffix(".parquet") for file in (self / "reviews").children()]

    def shard(self, table: str, name: str) -> Location:
        return self / table / f"{name}.parquet"

    def titles(self, item_ids: Sequence[str]) -> dict[str, str]:
        wanted = pc.field("item_id").isin(pa.array(item_ids, pa.string()))
        rows = (row for file in (self / "items").children() for row in file.read_table().filter(wanted).to_pylist())
        return {row["item_id"]: row["title"] for row in rows if row["title"]}

    def lacking_reviews(self, review_ids: Sequence[str]) -> list[str]:
        missing = set(review_ids)
        for shard in self.shards if missing else ():
            missing -= set(self.shard("reviews", shard).read_table(["review_id"])["review_id"].to_pylist())
        return sorted(missing)

    def dataset(self, name: str) -> Location:
        """The stage "dataset:2018" has the folder datasets/2018."""
        return self / name.replace("dataset:", "datasets/")

    def model(self, name: str) -> Location:
        return self / "models" / name

    def trained_generators(self, current: bool = False) -> list[str]:
        """Those that may be used. One trained on earlier labels may, since answers are checked against today's."""
        stages = self.manifest()["stages"]
        trained = [name for name, record in stages.items() if "preset" in record and not _is_withheld(record)]
        return sorted(name for name in trained if self.model(name).exists() and (not current or _current(stages, name)))

    def withheld_models(self) -> list[str]:
        """Those that learned from a review since forgotten. Training one again takes it off this list."""
        return [name for name, record in self.manifest()["stages"].items() if _is_withheld(record)]

    def version(self) -> str:
        """Of all that answers depend on: the labels, the generators and what is blocked."""
        stages = self.manifest()["stages"]
        return fingerprint(
            [self.require("label")["fingerprint"]],
            {name: stages[name]["fingerprint"] for name in self.trained_generators()},
            *(blocks for blocks in vars(Blocks.of(self.root)).values() if blocks),
        )

    def marks(self) -> tuple:
        """Quicker than `version`, and changes whenever that may have."""
        return str(self.root), (self / _MANIFEST).read_bytes(), Blocks.of(self.root)

    @contextmanager
    def reading(self) -> Iterator[str]:
        """Gives the version, and makes sure that what was read inside is all of that one."""
        yield (version := self.version())
        if self.version() != version:
            raise JustirecError(f"{self.root} changed while it was being read; try again")

    def writing(self) -> AbstractContextManager[None]:
        return sole_writer(self.root)


def _is_withheld(record: dict[str, Any]) -> bool:
    return record.get("saw_forgotten", False) and not record.get("kept")


def _current(stages: dict[str, Any], name: str) -> dict[str, Any] | None:
    record = stages.get(name)
    if record and _is_withheld(record):
        return None
    for source, digest in record["built_from"].items() if record else ():
        if (_current(stages, source) or {}).get("fingerprint") != digest:
            return None
    return record
