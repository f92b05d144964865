"""Answers for a whole file of pairs, and the highlights of every item. A user's pairs, in order, are one slate."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from justirec.answers.justifier import Justifier
from justirec.answers.request import Options
from justirec.errors import JustirecError
from justirec.store import schemas
from justirec.store.fingerprints import fingerprint, table_fingerprint
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location

_PAIRS_A_PART = 2_000
# Parquet readers skip names that begin with an underscore.
_UNFINISHED, _FINISHED = "_justirec_unfinished", "_justirec_finished"


@dataclass(frozen=True)
class Part:
    file: Location
    # `row`, `user_id` and `item_id`, whole slates only; or the file of points whose items it is to have.
    source: Any
    note: str


@dataclass(frozen=True)
class Bulk:
    run: RunFolder
    out: Location
    options: Options

    @classmethod
    def to(cls, out: str, run: RunFolder, options: Options) -> Self:
        folder = Location.of(out)
        ours = any((folder / mark).exists() for mark in (_UNFINISHED, _FINISHED))
        if folder.exists() and (not folder.is_folder() or folder.children()) and not ours:
            raise JustirecError(f"{out} exists and does not hold justirec's answers; choose another --out")
        return cls(run, folder, options)

    def begin(self, pairs: pa.Table) -> list[Part]:
        """The parts that are still to be written."""
        pairs = pairs.append_column("row", [np.arange(len(pairs))])
        # Pairs with no user have nothing in common, so each is a slate.
        first_rows = pc.coalesce(
            pc.index_in(pairs["user_id"], pairs["user_id"], skip_nulls=True), pairs["row"]
        ).to_numpy()
        order = np.argsort(first_rows, kind="stable")
        starts = np.flatnonzero(np.diff(first_rows[order], prepend=-1))
        cuts = starts[np.flatnonzero(np.diff(starts // _PAIRS_A_PART, prepend=-1))]
        version, parts = self.run.version(), []
        for number, rows in enumerate(np.split(order, cuts[1:])):
            some = pairs.take(rows)
            note = fingerprint(version, schemas.ANSWERS.names, self.options.model_dump(), table_fingerprint(some))
            parts.append(Part(self.out / f"part-{number:06}.parquet", some, note))
        return self._missing(parts)

    def begin_highlights(self, count: int) -> list[Part]:
        """A part for each file of the run's points."""
        note = fingerprint(self.run.version(), count)
        return self._missing(
            [Part(self.out / f"part-{file.name}", file, note) for file in (self.run / "points").children()]
        )

    def _missing(self, parts: list[Part]) -> list[Part]:
        (self.out / _UNFINISHED).write_bytes(b"")
        current = {part.file.name for part in parts if part.file.read_note() == part.note}
        for file in self.out.children():
            if file.name == _FINISHED or (file.name.startswith("part-") and file.name not in current):
                file.remove()
        return [part for part in parts if part.file.name not in current]

    def write(self, justifier: Justifier, part: Part) -> int:
        pairs = part.source.to_pylist()
        groups = (list(group) for _, group in groupby(pairs, lambda pair: pair["user_id"] or pair["row"]))
        slates = [(some[0]["user_id"], [pair["item_id"] for pair in some], ()) for some in groups]
        version, answered = justifier.justify_slates(slates, self.options)
        answers = (answer | {"version": version} for slate in _as_plain(answered) for answer in slate)
        rows = [pair | answer for pair, answer in zip(pairs, answers, strict=True)]
        part.file.write_table(pa.Table.from_pylist(rows, schemas.ANSWERS).sort_by("row"), part.note)
        return len(rows)

    def write_highlights(self, count: int, justifier: Justifier, part: Part) -> int:
        version, found = justifier.highlights_of(part.source.read_table(["item_id"])["item_id"].to_pylist(), count)
        rows = [one | {"version": version} for one in _as_plain(found)]
        part.file.write_table(pa.Table.from_pylist(rows, schemas.HIGHLIGHTS), part.note)
        return len(rows)

    def finish(self) -> None:
        (self.out / _UNFINISHED).move_to(self.out / _FINISHED)


def _as_plain(results: list) -> list:
    """With dicts for dataclasses, in a twentieth of the time that `asdict` takes."""
    return orjson.loads(orjson.dumps(results))
