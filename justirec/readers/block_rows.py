"""The text dumps of Stanford's SNAP: a line `review/text: ...` a field, and a blank line after each record."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import TextIO

from justirec.errors import JustirecError
from justirec.readers.rows import MAX_LINE_CHARS, Reason, Row, bounded_lines, is_undecoded

_FIELD = re.compile(r"(\w++/\w++):(.*)")


def is_blocks(start: str) -> bool:
    return all(map(_FIELD.match, start.lstrip().split("\n", 2)[:2]))


def block_rows(text: TextIO) -> Iterator[Row]:
    for is_gap, lines in groupby(bounded_lines(text), lambda pair: pair[1].isspace()):
        if not is_gap:
            yield _block(lines)


def _block(lines: Iterator[tuple[int, str]]) -> Row:
    fields: dict[str, list[str]] = {}
    first, name, raw, is_sound = 0, "", "", True
    for number, line in lines:
        first, raw = first or number, raw + line
        if len(raw) > MAX_LINE_CHARS:
            raise JustirecError(f"the record at line {first} is over the limit of {MAX_LINE_CHARS:,} characters")
        if match := _FIELD.match(line):
            name, line = match.groups()
            is_sound &= name not in fields
        fields.setdefault(name, []).append(line.strip())
    if is_undecoded(raw):
        return Row(first, Reason.ENCODING, raw)
    if "" in fields or not is_sound:
        return Row(first, Reason.MALFORMED, raw)
    return Row(first, {name: "\n".join(parts) for name, parts in fields.items()}, raw)
