"""A Parse as rows of the `segments` table, and back, so that later stages need no model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.store import schemas
from justirec.text.parse import Parse
from justirec.text.ragged import bounds_of
from justirec.text.words import split_words


def to_segments(parse: Parse, dropped: pa.Array) -> pa.Table:
    buffers = [None, pa.py_buffer(parse.bounds.astype(np.int32)), pa.py_buffer(parse.tags)]
    tags = pa.Array.from_buffers(pa.binary(), len(parse), buffers)
    columns = [parse.text_of_edu, parse.start, parse.end, parse.opens_sentence, tags, dropped]
    return pa.table(columns, schema=schemas.SEGMENTS.remove(0))


def from_segments(segments: pa.Table, texts: Sequence[str]) -> Parse:
    tags = np.frombuffer(b"".join(segments["tags"].to_pylist()), np.uint8)
    bounds = bounds_of(pc.binary_length(segments["tags"]).to_numpy())
    return Parse(split_words(texts), tags, bounds, segments["opens_sentence"].to_numpy())


def span_texts(spans: pa.Table, texts: Sequence[str], prefix: str = "") -> list[Any]:
    """The text of each span, or None for a null. `prefix` stands before the names `start` and `end`."""
    rows, starts, ends = (spans[column].to_pylist() for column in ("row", f"{prefix}start", f"{prefix}end"))
    return [None if a is None else texts[row][a:b] for row, a, b in zip(rows, starts, ends, strict=True)]
