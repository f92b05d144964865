"""Short digests, by which a stored result says what it was made from."""

import hashlib
import json
from typing import Any

import orjson
import pyarrow as pa

from justirec.store.storage import Location


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def table_fingerprint(*tables: pa.Table | None) -> str:
    """Of the values alone, however Arrow has laid them out."""
    digest = hashlib.sha256()
    for table in filter(None, tables):
        for first in range(0, len(table), 4096):
            digest.update(orjson.dumps(table.slice(first, 4096).to_pydict()))
    return digest.hexdigest()[:16]


def file_fingerprint(file: Location) -> str:
    with file.open_buffered() as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]  # type: ignore[call-overload]
