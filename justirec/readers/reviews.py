"""Review files as a stream of Arrow tables. Every input row comes out as a review or as a reject."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from justirec.readers.columns import REVIEW_FIELDS
from justirec.readers.conversion import Converter
from justirec.readers.files import find_files
from justirec.readers.formats import open_rows
from justirec.readers.rows import Reason, Tally, head_of
from justirec.store import schemas
from justirec.store.storage import Location
from justirec.text.cleaning import storable

# Ratings without text may come in long runs; this many unreadable rows will not be followed by better.
_GIVE_UP_AFTER_ROWS = 10_000


@dataclass(frozen=True)
class Chunk:
    reviews: pa.Table
    rejects: pa.Table
    notes: Counter[str]  # values changed to null, by cause
    bytes_read: int  # approximate position in the stored file


class ReviewFile:
    """A file whose head has been checked. It holds nothing open, so it can be sent to a worker."""

    def __init__(
        self, location: Location, columns: Mapping[str, str] | None = None, encoding: str | None = None
    ) -> None:
        self.location, self._chosen, self._encoding = Location.of(location), dict(columns or {}), encoding
        with open_rows(self.location, REVIEW_FIELDS.weigher(self._chosen.values()), encoding) as (rows, _):
            head = [row.fields for row in head_of(rows) if isinstance(row.fields, dict)]
            self._converter = Converter(head, self._chosen)
        self.mapping = self._converter.mapping

    def chunks(self, max_chars: int = 1_000_000) -> Iterator[Chunk]:
        """A chunk ends with the row that brings its text, and that of its rejects, to `max_chars`."""
        converter, tally, size = deepcopy(self._converter), Tally(), 0
        reviews: list[tuple[Any, ...]] = []
        rejects: list[tuple[Any, ...]] = []

        def take(position: int) -> Chunk:
            tables = _table(reviews, schemas.REVIEWS), _table(rejects, schemas.REJECTS)
            chunk = Chunk(*tables, converter.notes.copy(), position)
            for gathered in (reviews, rejects, converter.notes):
                gathered.clear()
            return chunk

        with open_rows(self.location, REVIEW_FIELDS.weigher(self._chosen.values()), self._encoding) as (rows, stored):
            for line, fields, raw in rows:
                review = fields if isinstance(fields, Reason) else converter.convert(fields)
                if isinstance(review, Reason):
                    tally.reject(line, review)
                    rejects.append((storable(str(self.location)), line, review.value, storable(raw.rstrip("\n"))))
                    size += len(raw)
                else:
                    tally.used += 1
                    reviews.append(review)
                    size += len(review[-1])
                if size >= max_chars:
                    if tally.rejects[Reason.MALFORMED] + tally.rejects[Reason.WIDTH] > _GIVE_UP_AFTER_ROWS:
                        tally.check()
                    yield take(stored.tell())
                    size = 0
            tally.check()
            converter.check_scale()
            if reviews or rejects:
                yield take(self.location.info().size)


def read_reviews(
    path: str | Path, *, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> pa.Table:
    """The reviews of a file, folder or glob. Warns of rows that were rejected and of values that became null."""
    files = [ReviewFile(location, columns, encoding) for location in find_files([path])]
    chunks = [chunk for file in files for chunk in file.chunks()]
    reasons = Counter(reason for chunk in chunks for reason in chunk.rejects["reason"].to_pylist())
    notes = sum((chunk.notes for chunk in chunks), Counter[str]())
    for what, counts in (("rows rejected", reasons), ("values read as null", notes)):
        if counts:
            causes = ", ".join(f"{cause}: {count:,}" for cause, count in counts.most_common())
            warnings.warn(f"{path}: {counts.total():,} {what} ({causes})", stacklevel=2)
    return pa.concat_tables(chunk.reviews for chunk in chunks)


def _table(rows: list[tuple[Any, ...]], schema: pa.Schema) -> pa.Table:
    return pa.table(list(zip(*rows, strict=True)), schema=schema) if rows else schema.empty_table()
