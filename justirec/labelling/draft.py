"""Where a labelling writes until it is whole, and the swap that then makes it the run's.

A run with finished labels gets its new files under `.pending/`. A run with none has nothing to protect, and gets them
in place. Each file's footer holds a note of what it was made from, so a rerun keeps whatever still fits.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self

from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location

# Tables with one file a shard, and those with other files.
SHARDED = ("reviews", "rejects", "segments", "scores", "rescores", "candidates", "justifications", "mentions")
_OTHER = ("items", "sources", "calibration")
_PENDING, _KEPT, LEXICON = ".pending", "kept.json", "aspects.parquet"
_MOVES_AT_ONCE = 32


@dataclass(frozen=True)
class Draft:
    run: RunFolder
    folder: RunFolder

    @classmethod
    def begin(cls, run: RunFolder) -> Self:
        if run.stage("label"):
            return cls(run, RunFolder(run / _PENDING))
        run.begin("label")
        (run / _PENDING).remove()
        return cls(run, run)

    @property
    def replaces_labels(self) -> bool:
        return self.folder != self.run

    def new(self, table: str, name: str) -> Location:
        return self.folder.shard(table, name)

    def latest(self, table: str, name: str) -> Location:
        new = self.new(table, name)
        return new if new.exists() else self.run.shard(table, name)

    def holds(self, table: str, name: str, note: Any) -> bool:
        """Whether `latest` has this note. An abandoned draft that hides a fitting file is removed."""
        new = self.new(table, name)
        if new.read_note() == note:
            return True
        new.remove()
        return self.run.shard(table, name).read_note() == note

    def discard(self, *tables: str) -> None:
        """Forget what an interrupted labelling left of these."""
        for table in tables if self.replaces_labels else ():
            (self.folder / table).remove()

    def commit(self, kept: dict[str, Iterable[str]], record: dict[str, Any]) -> None:
        """`kept` names each table's files. From here on, any later writer finishes the swap."""
        (self.run / _PENDING / _KEPT).write_json({table: list(names) for table, names in kept.items()})
        with self.run.editing() as manifest:
            manifest["stages"].pop("label", None)
            manifest["swap"] = record
        finish_swap(self.run)


def finish_swap(run: RunFolder) -> None:
    """Safe to interrupt and repeat."""
    if "swap" not in run.manifest():
        return
    pending = run / _PENDING
    kept = (pending / _KEPT).read_json()
    for table in (*SHARDED, *_OTHER):
        names = {f"{name}.parquet" for name in kept.get(table, ())}
        new = [file for file in (pending / table).children() if file.name in names]
        # On an object store each is a copy.
        with ThreadPoolExecutor(_MOVES_AT_ONCE) as pool:
            list(pool.map(Location.move_to, new, [run / table / file.name for file in new]))
        # Hidden ones too: a killed writer leaves its half-written file.
        for file in (run / table).children(hidden=True) if names else [run / table]:
            if file.name not in names:
                file.remove()
    if (pending / LEXICON).exists():
        (pending / LEXICON).move_to(run / LEXICON)
    with run.editing() as manifest:
        manifest["stages"]["label"] = manifest.pop("swap")
    pending.remove()


def is_whole(run: RunFolder) -> bool:
    """Whether no file of the finished labels has been deleted since."""
    shards = run.require("label")["counts"]["shards"]
    tables = (table for table in SHARDED if table not in ("rescores", "candidates"))
    return (run / LEXICON).exists() and all(len((run / table).children()) == shards for table in tables)


def abandon(run: RunFolder) -> None:
    (run / _PENDING).remove()
