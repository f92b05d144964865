"""JSON Lines, and Python literals one to a line."""

import ast
import json
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

import orjson

from justirec.readers.rows import Reason, Record, Records, Row, bounded_lines, is_undecoded

DECODER = json.JSONDecoder(strict=False)


def line_records(text: TextIO) -> Records:
    return Records(((number, None, line) for number, line in bounded_lines(text)), _rows)


def _rows(lines: Iterable[Record]) -> Iterator[Row]:
    for number, _, line in lines:
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            if not line.isspace():
                yield json_row(number, _parse_loosely(line), line)
            continue
        if type(value) is not dict:
            yield Row(number, Reason.MALFORMED, line)
        elif _has_rounded_id(value):
            yield json_row(number, _parse_loosely(line), line)
        else:
            yield Row(number, value, line)


def json_row(number: int, value: Any, raw: str) -> Row:
    if is_undecoded(raw):
        return Row(number, Reason.ENCODING, raw)
    is_record = isinstance(value, dict) and all(isinstance(key, str) for key in value)
    return Row(number, value if is_record else Reason.MALFORMED, raw)


def _has_rounded_id(fields: dict[str, Any]) -> bool:
    """orjson rounds an integer past 64 bits to a float, and it may be an id."""
    for value in fields.values():
        kind = type(value)
        if kind is not str and (value > 1e19 if kind is float else kind is dict and _has_rounded_id(value)):
            return True
    return False


def _parse_loosely(line: str) -> Any:
    """NaN, half an emoji, and the Python literals of Amazon's 2014 metadata. None if it is none of these."""
    line = line.strip().lstrip("\ufeff").removesuffix(",")
    try:
        return DECODER.decode(line)
    except ValueError, RecursionError:
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(line)
    except ValueError, TypeError, SyntaxError, RecursionError, MemoryError:
        return None
