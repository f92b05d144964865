"""Review files as a stream of Arrow tables. Every input row comes out as a review or as a reject."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from justirec.readers.columns import REVIEW_FIELDS, Weigher
from justirec.readers.conversion import Converter
from justirec.readers.files import find_files
from justirec.readers.formats import naming, open_records, open_rows
from justirec.readers.nesting import leaves
from justirec.readers.rating_scales import Scale, parse_scale
from justirec.readers.rows import Reason, Record, Records, Row, Tally, head_of
from justirec.store import schemas
from justirec.store.storage import Location
from justirec.text.cleaning import storable

# Ratings without text may come in long runs; this many unreadable rows will not be followed by better.
_GIVE_UP_AFTER_ROWS = 10_000
_SEEK_TEXT_WITHIN_ROWS = 1_000_000
# The first rows may have far less text than the later ones, whose parts must still fit in memory.
_MOST_SOURCE_A_CHAR = 4


@dataclass(frozen=True)
class Chunk:
    reviews: pa.Table
    rejects: pa.Table
    notes: Counter[str]  # values changed to null, by cause
    bytes_read: int  # approximate position in the stored file
    withdrawn: pa.Table  # the rejects that moderation set aside, as reviews


class Part(NamedTuple):
    """Some rows of a file, still to be parsed."""

    number: int
    records: Records
    bytes_read: int


class Reading:
    """What the rows so far have shown: their columns, their ratings, and how many were rejected."""

    def __init__(self, name: str, converter: Converter) -> None:
        self.name, self.converter, self.tally = name, converter, Tally()

    def convert(self, rows: Iterable[Row], bytes_read: int = 0) -> tuple[Chunk, Reading]:
        """Changes nothing here. Gives the reading of these rows alone, for `extend`."""
        own = Reading(self.name, converter := self.converter.fresh())
        reviews: list[tuple[Any, ...]] = []
        rejects: list[tuple[Any, ...]] = []
        withdrawn: list[tuple[Any, ...]] = []
        with naming(self.name):
            for line, fields, raw in rows:
                review = fields if isinstance(fields, Reason) else converter.convert(fields)
                if isinstance(review, Reason):
                    own.tally.reject(line, review)
                    rejects.append((storable(self.name), line, review.value, storable(raw.rstrip("\n"))))
                    if review is Reason.WITHDRAWN and isinstance(fields, dict):
                        withdrawn.append(converter.withdrawn(fields))
                else:
                    reviews.append(review)
            own.tally.used = len(reviews)
            tables = _table(reviews, schemas.REVIEWS), _table(rejects, schemas.REJECTS)
            return Chunk(*tables, converter.notes, bytes_read, _table(withdrawn, schemas.REVIEWS)), own

    def extend(self, later: Reading) -> None:
        """Goes on to the end of the next rows."""
        later.converter.follow(self.converter)
        self.converter = later.converter
        self.tally.add(later.tally)
        if self.tally.rejects[Reason.MALFORMED] + self.tally.rejects[Reason.WIDTH] > _GIVE_UP_AFTER_ROWS:
            with naming(self.name):
                self.tally.check()

    def check(self) -> None:
        """At the end: fails if most rows were unreadable, or the ratings were not on the scale of the first."""
        with naming(self.name):
            self.tally.check()
            if self.converter.ratings:
                self.converter.ratings.check()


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
        scale = parse_scale(rating_scale) if rating_scale else None
        with open_rows(self.location, REVIEW_FIELDS.weigher(self._chosen), encoding) as (rows, _):
            self._converter, first = converter_for(rows, self._chosen, scale, earlier or {})
        chunk, _ = self.begin().convert(first)
        source = sum(len(row.raw) for row in first)
        text = sum(map(len, [*chunk.reviews["text"].to_pylist(), *chunk.rejects["raw"].to_pylist()]))
        self._source_and_text = (source, text) if 0 < source < _MOST_SOURCE_A_CHAR * text else (_MOST_SOURCE_A_CHAR, 1)
        self.mapping, self.notices = self._converter.mapping, self._converter.notices
        # The scale that was given or found, as --rating-scale takes it. None if there are no ratings.
        self.rating_scale = str(self._converter.ratings.scale) if self._converter.ratings else None
        self.conventions = self._converter.conventions
        # All that decides how its bytes are read.
        self.options: dict[str, Any] = {"columns": self._chosen, "encoding": encoding, **self.conventions}

    def begin(self) -> Reading:
        return Reading(str(self.location), self._converter)

    def parts(self, max_chars: int) -> Iterator[Part]:
        """The serial share of reading. Each part has about `max_chars` of text, if the first rows are typical."""
        source, text = self._source_and_text
        most, whole, number, size = max_chars * source // text, self.location.info().size, 0, 0
        found: list[Record] = []
        with open_records(self.location, REVIEW_FIELDS.weigher(self._chosen), self._encoding) as (records, stored):
            for record in records.found:
                found.append(record)
                if (size := size + len(record[2])) >= most:
                    # A short file is closed as soon as its head has been read.
                    yield Part(number, Records(found, records.parse), whole if stored.closed else stored.tell())
                    found, number, size = [], number + 1, 0
            if found:
                yield Part(number, Records(found, records.parse), whole)

    def chunks(self, max_chars: int = 1_000_000) -> Iterator[Chunk]:
        """The parts, parsed one after another."""
        reading = self.begin()
        for part in self.parts(max_chars):
            chunk, shown = reading.convert(part.records.rows(), part.bytes_read)
            reading.extend(shown)
            if len(chunk.reviews) or len(chunk.rejects):
                yield chunk
        reading.check()


def converter_for(
    rows: Iterator[Row], chosen: Mapping[str, str], scale: Scale | None, earlier: Mapping[str, Any]
) -> tuple[Converter, list[Row]]:
    """Reads as few rows as show the columns and the conventions. Gives the first ones too."""
    first, weigh = head_of(rows), REVIEW_FIELDS.weigher(chosen)
    head = [row.fields for row in first if isinstance(row.fields, dict)]
    rest = (row.fields for row in rows if isinstance(row.fields, dict))
    # JSON leaves out the text of a review with only stars, and those may all come first.
    if first[0].raw.startswith("{") and not any(_has_text(fields, weigh) for fields in head):
        head += islice((row for row in islice(rest, _SEEK_TEXT_WITHIN_ROWS) if _has_text(row, weigh)), 1)
    return Converter(head, rest, chosen, scale, earlier), first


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
