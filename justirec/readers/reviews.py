"""Review files as a stream of Arrow tables. Every input row comes out as a review or as a reject."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from justirec.readers.columns import REVIEW_FIELDS, Weigher
from justirec.readers.conversion import Converter
from justirec.readers.files import find_files
from justirec.readers.formats import open_rows
from justirec.readers.nesting import leaves
from justirec.readers.rating_scales import parse_scale
from justirec.readers.rows import Reason, Tally, head_of
from justirec.store import schemas
from justirec.store.storage import Location
from justirec.text.cleaning import storable

# Ratings without text may come in long runs; this many unreadable rows will not be followed by better.
_GIVE_UP_AFTER_ROWS = 10_000
_SEEK_TEXT_WITHIN_ROWS = 1_000_000


@dataclass(frozen=True)
class Chunk:
    reviews: pa.Table
    rejects: pa.Table
    notes: Counter[str]  # values changed to null, by cause
    bytes_read: int  # approximate position in the stored file
    withdrawn: pa.Table  # the rejects that moderation set aside, as reviews


class ReviewFile:
    """A file whose head has been checked. It holds nothing open, so it can be sent to a worker."""

    def __init__(
        self,
        location: Location,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        rating_scale: str | None = None,
        earlier: Mapping[str, Any] | None = None,
    ) -> None:
        """`earlier` holds the `conventions` of the files that came before."""
        self.location, self._chosen, self._encoding = Location.of(location), dict(columns or {}), encoding
        scale, weigh = parse_scale(rating_scale) if rating_scale else None, REVIEW_FIELDS.weigher(self._chosen)
        with open_rows(self.location, weigh, encoding) as (rows, _):
            first = head_of(rows)
            head = [row.fields for row in first if isinstance(row.fields, dict)]
            rest = (row.fields for row in rows if isinstance(row.fields, dict))
            # JSON leaves out the text of a review with only stars, and those may all come first.
            if first[0].raw.startswith("{") and not any(_has_text(fields, weigh) for fields in head):
                head += islice((row for row in islice(rest, _SEEK_TEXT_WITHIN_ROWS) if _has_text(row, weigh)), 1)
            self._converter = Converter(head, rest, self._chosen, scale, earlier or {})
        self.mapping, self.notices = self._converter.mapping, self._converter.notices
        # The scale that was given or found, as --rating-scale takes it. None if there are no ratings.
        self.rating_scale = str(self._converter.ratings.scale) if self._converter.ratings else None
        self.conventions = self._converter.conventions
        # All that decides how its bytes are read.
        self.options: dict[str, Any] = {"columns": self._chosen, "encoding": encoding, **self.conventions}

    def chunks(self, max_chars: int = 1_000_000) -> Iterator[Chunk]:
        """A chunk ends with the row that brings its text, and that of its rejects, to `max_chars`."""
        converter, tally, size = deepcopy(self._converter), Tally(), 0
        reviews: list[tuple[Any, ...]] = []
        rejects: list[tuple[Any, ...]] = []
        withdrawn: list[tuple[Any, ...]] = []

        def take(position: int) -> Chunk:
            tables = _table(reviews, schemas.REVIEWS), _table(rejects, schemas.REJECTS)
            chunk = Chunk(*tables, converter.notes.copy(), position, _table(withdrawn, schemas.REVIEWS))
            for gathered in (reviews, rejects, withdrawn, converter.notes):
                gathered.clear()
            return chunk

        with open_rows(self.location, REVIEW_FIELDS.weigher(self._chosen), self._encoding) as (rows, stored):
            for line, fields, raw in rows:
                review = fields if isinstance(fields, Reason) else converter.convert(fields)
                if isinstance(review, Reason):
                    tally.reject(line, review)
                    rejects.append((storable(str(self.location)), line, review.value, storable(raw.rstrip("\n"))))
                    size += len(raw)
                    if review is Reason.WITHDRAWN and isinstance(fields, dict):
                        withdrawn.append(converter.withdrawn(fields))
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
            if converter.ratings:
                converter.ratings.check()
            if reviews or rejects:
                yield take(self.location.info().size)


def read_reviews(
    path: str | Path,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    rating_scale: str | None = None,
) -> pa.Table:
    """The reviews of a file, folder or glob. Warns of rows that were rejected and of values that became null."""
    files = [ReviewFile(location, columns, encoding, rating_scale) for location in find_files([path])]
    if len(scales := {file.rating_scale for file in files} - {None}) > 1:
        found = " and ".join(sorted(map(str, scales)))
        warnings.warn(f"{path}: the files were read on different rating scales ({found})", stacklevel=2)
    chunks = [chunk for file in files for chunk in file.chunks()]
    reasons = Counter(reason for chunk in chunks for reason in chunk.rejects["reason"].to_pylist())
    notes = sum((chunk.notes for chunk in chunks), Counter[str]())
    for what, counts in (("rows rejected", reasons), ("values read as null", notes)):
        if counts:
            causes = ", ".join(f"{cause}: {count:,}" for cause, count in counts.most_common())
            warnings.warn(f"{path}: {counts.total():,} {what} ({causes})", stacklevel=2)
    return pa.concat_tables(chunk.reviews for chunk in chunks)


def _has_text(fields: dict[str, Any], weigh: Weigher) -> bool:
    return any(weigh.field(path) in weigh.main for path, _ in leaves(fields))


def _table(rows: list[tuple[Any, ...]], schema: pa.Schema) -> pa.Table:
    return pa.table(list(zip(*rows, strict=True)), schema=schema) if rows else schema.empty_table()
