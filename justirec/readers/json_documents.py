"""JSON that is not one record a line: arrays, indented objects, and objects that wrap the records. All is streamed."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TextIO

from justirec.errors import JustirecError
from justirec.readers.columns import Weigher
from justirec.readers.json_rows import DECODER, json_row
from justirec.readers.nesting import WRAPPER
from justirec.readers.rows import MAX_LINE_CHARS, Row
from justirec.readers.wrappers import is_extra, record_holders

_BLOCK_CHARS = 1 << 20
_GAP = re.compile(r"[\s,:\ufeff]*")
_LARGE = object()


def is_document(start: str, weigh: Weigher) -> bool:
    """Whether a file that starts with an object is something other than JSON Lines."""
    start = start.strip("\ufeff \r\n\t")
    try:
        value, end = DECODER.raw_decode(start)
    except json.JSONDecodeError as error:
        # A broken first line shows within the next two.
        return error.lineno > 3 or (len(start) > _BLOCK_CHARS // 2 and "\n" not in start)
    return type(value) is dict and ("\n" in start[:end] or bool(record_holders(value, weigh)))


def document_rows(text: TextIO, weigh: Weigher) -> Iterator[Row]:
    cursor = _Cursor(text)
    while cursor.next_mark(may_end=True):
        yield from _rows(cursor, weigh, {})


class _Cursor:
    """A place in a JSON text, of which only a block or two is in memory."""

    def __init__(self, text: TextIO) -> None:
        self._text, self._buffer, self._position, self.line = text, "", 0, 1

    def next_mark(self, may_end: bool = False) -> str:
        """Move to the next value or closing bracket, and give its first character."""
        while True:
            gap = _GAP.match(self._buffer, self._position)
            assert gap
            self.skip(gap[0])
            # With this much in hand, no number is cut in two.
            if len(self._buffer) - self._position > 1000 or not self._read_more():
                break
        if self._position == len(self._buffer) and not may_end:
            raise JustirecError(f"the JSON is cut short at line {self.line}")
        return self._buffer[self._position : self._position + 1]

    def look(self) -> tuple[Any, str]:
        """The value here and its source, without moving on. A large array or object is `_LARGE`."""
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._position)
                return value, self._buffer[self._position : end]
            except json.JSONDecodeError as error:
                held = len(self._buffer) - self._position
                if held > _BLOCK_CHARS and self._buffer[self._position] in "[{":
                    return _LARGE, ""
                if held > MAX_LINE_CHARS or not self._read_more():
                    limit = f" or over the limit of {MAX_LINE_CHARS:,} characters" if held > MAX_LINE_CHARS else ""
                    line = self.line + self._buffer.count("\n", self._position, error.pos)
                    raise JustirecError(
                        f"the JSON is cut short or the value at line {line} is malformed{limit}: {error.msg}"
                    ) from error

    def skip(self, source: str) -> None:
        self._position += len(source)
        self.line += source.count("\n")

    def _read_more(self) -> bool:
        if more := self._text.read(_BLOCK_CHARS):
            self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)


def _rows(cursor: _Cursor, weigh: Weigher, wrapper: dict[str, Any]) -> Iterator[Row]:
    """The records in the value at the cursor."""
    if cursor.next_mark() == "[":
        cursor.skip("[")
        while cursor.next_mark() != "]":
            yield from _rows(cursor, weigh, wrapper)
        cursor.skip("]")
        return
    value, source = cursor.look()
    if value is _LARGE:
        yield from _rows_of_large(cursor, weigh, wrapper)
    elif type(value) is dict and (holders := set(record_holders(value, weigh))):
        beside = _scalars_and_objects({name: member for name, member in value.items() if name not in holders})
        for name in _members(cursor):
            if name in holders:
                yield from _rows(cursor, weigh, {**wrapper, **beside, "key": name})
            else:
                cursor.skip(cursor.look()[1])
    else:
        yield json_row(cursor.line, {WRAPPER: wrapper} | value if wrapper and type(value) is dict else value, source)
        cursor.skip(source)


def _rows_of_large(cursor: _Cursor, weigh: Weigher, wrapper: dict[str, Any]) -> Iterator[Row]:
    """An object too large to see whole is judged member by member."""
    line, has_rows, size = cursor.line, False, 0
    seen: dict[str, Any] = {}
    for name in _members(cursor):
        value, source = cursor.look()
        if value is _LARGE or record_holders({name: value}, weigh):
            rows = _rows(cursor, weigh, {**wrapper, **_scalars_and_objects(seen), "key": name})
            yield from (row for row in rows if not is_extra(name))
            has_rows = True
        else:
            cursor.skip(source)
            if (size := size + len(source)) <= MAX_LINE_CHARS:
                seen[name] = value
    if not has_rows:
        if size > MAX_LINE_CHARS:
            raise JustirecError(f"the value at line {line} is over the limit of {MAX_LINE_CHARS:,} characters")
        yield json_row(line, seen, json.dumps(seen))


def _members(cursor: _Cursor) -> Iterator[str]:
    """Each name in the object at the cursor. The caller moves past its value."""
    cursor.skip("{")
    while cursor.next_mark() != "}":
        name, source = cursor.look()
        if type(name) is not str:
            raise JustirecError(f"the JSON at line {cursor.line} is malformed: expected a name in quotes")
        cursor.skip(source)
        cursor.next_mark()
        yield name
    cursor.skip("}")


def _scalars_and_objects(fields: dict[str, Any]) -> dict[str, Any]:
    """What of a wrapper may describe its records. Bounded, as each of them carries it."""
    return {name: value for name, value in islice(fields.items(), 100) if type(value) is not list}
