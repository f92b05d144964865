"""Where a labelling writes until it is whole.

A run with finished labels gets its new files under `.pending/`. A run with none has nothing to protect, and gets them
in place. Each file's footer holds a note of what it was made from, so a rerun keeps whatever still fits.
"""

from dataclasses import dataclass
from typing import Any, Self

from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.store.swap import PENDING

# Holds a Dataset's rows, as a file, while a command reads them.
INCOMING = ".incoming"


@dataclass(frozen=True)
class Draft:
    run: RunFolder
    folder: RunFolder

    @classmethod
    def begin(cls, run: RunFolder, purpose: str, checks_every_shard: bool) -> Self:
        """What an interrupted labelling of another `purpose` has left is kept only if its notes will be checked."""
        if not run.stage("label"):
            run.begin("label")
            (run / PENDING).remove()
            return cls(run, run)
        pending = run / PENDING
        if not (pending / purpose).exists():
            for entry in pending.children():
                if not checks_every_shard or entry.name in ("reviews", "rejects", "sources") or not entry.is_folder():
                    entry.remove()
            (pending / purpose).write_bytes(b"")
        return cls(run, RunFolder(pending))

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
