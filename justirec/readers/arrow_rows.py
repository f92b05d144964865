"""Rows that are Arrow already: those of a Parquet file, or of a Ray Dataset."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson
import pyarrow as pa

from justirec.readers.rows import Row


def arrow_rows(tables: Iterable[pa.Table | pa.RecordBatch]) -> Iterator[Row]:
    parts = (table.slice(first, 1024) for table in tables for first in range(0, len(table), 1024))
    for number, fields in enumerate((fields for part in parts for fields in part.to_pylist()), 1):
        yield Row(number, fields, str(fields))


def json_lines(table: pa.RecordBatch) -> bytes:
    """A Dataset's blocks need not have one schema, as a Parquet file's must."""
    return b"".join(orjson.dumps(row, _as_text, orjson.OPT_APPEND_NEWLINE) for row in table.to_pylist())


def _as_text(value: Any) -> str | None:
    try:
        return value.decode() if isinstance(value, bytes) else str(value)
    except UnicodeDecodeError:
        return None
