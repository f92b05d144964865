"""JSON Lines, Python literals one to a line, and JSON arrays."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any, TextIO

import orjson

from justirec.errors import JustirecError
from justirec.readers.rows import MAX_LINE_CHARS, Reason, Row, bounded_lines, is_undecoded

_BLOCK_CHARS = 1 << 20
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


def line_rows(text: TextIO) -> Iterator[Row]:
    for number, line in bounded_lines(text):
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            if not line.isspace():
                yield _row(number, _parse_loosely(line), line)
            continue
        if type(value) is not dict:
            yield Row(number, Reason.MALFORMED, line)
        # orjson rounds an integer past 64 bits to a float, and it may be an id.
        elif any(type(field) is float and field > 1e19 for field in value.values()):
            yield _row(number, _parse_loosely(line), line)
        else:
            yield Row(number, value, line)


def array_rows(text: TextIO) -> Iterator[Row]:
    """The objects of an array, or indented ones in sequence, without holding the whole file."""
    buffer, position, line, open_arrays = "", 0, 1, 0
    while True:
        gap = _BETWEEN_OBJECTS.match(buffer, position)
        assert gap
        position, line = gap.end(), line + gap[0].count("\n")
        open_arrays += gap[0].count("[") - gap[0].count("]")
        try:
            value, end = _DECODER.raw_decode(buffer, position)
        except json.JSONDecodeError as error:
            rest, more = buffer[position:], text.read(_BLOCK_CHARS)
            if more and len(rest) <= MAX_LINE_CHARS:
                buffer, position = rest + more, 0
                continue
            if not rest and not open_arrays:
                return
            cause = f"is malformed or over the limit of {MAX_LINE_CHARS:,} characters" if more else "is malformed"
            cause = cause if rest else "is missing"
            raise JustirecError(f"the JSON is cut short or the value at line {line} {cause}: {error.msg}") from error
        raw = buffer[position:end]
        yield _row(line, value, raw)
        position, line = end, line + raw.count("\n")


def _row(number: int, value: Any, raw: str) -> Row:
    if is_undecoded(raw):
        return Row(number, Reason.ENCODING, raw)
    is_record = isinstance(value, dict) and all(isinstance(key, str) for key in value)
    return Row(number, value if is_record else Reason.MALFORMED, raw)


def _parse_loosely(line: str) -> Any:
    """NaN, half an emoji, and the Python literals of Amazon's 2014 metadata. None if it is none of these."""
    line = line.strip().lstrip("\ufeff").removesuffix(",")
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(line)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None
