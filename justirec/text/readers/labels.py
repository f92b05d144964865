"""Labelled EDUs: a text, and whether it is a good justification."""

import io
from http.client import HTTPException
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from justirec.errors import JustirecError
from justirec.text.readers.columns import Fields
from justirec.text.readers.csv_rows import DELIMITERS, records, split_line
from justirec.text.readers.files import find_files
from justirec.text.readers.formats import WORKBOOK_MAGIC, decode, naming, peek, unpack
from justirec.text.readers.rows import bounded_lines, is_undecoded
from justirec.text.readers.tables import HEADER_WITHIN_ROWS, is_blank, sheets
from justirec.text.readers.values import to_text

MAX_BYTES = 100_000_000
_TIMEOUT_SECONDS = 30
_SCHEMA = pa.schema([("text", pa.string()), ("label", pa.bool_())])
_FIELDS = Fields({"edu": "text edu segment sentence phrase", "label": "label is_justification class target"})
_LABELS = dict.fromkeys(["true", "yes", "y", "good"], True)
_LABELS |= dict.fromkeys(["false", "no", "n", "bad"], False)

_Line = tuple[int, list[Any]]


def read_labels(path_or_url: str | Path) -> pa.Table:
    """Columns `text` and `label`. Labels are few and dear, so any row that cannot be read is an error."""
    is_url = str(path_or_url).startswith(("http://", "https://"))
    pairs = []
    for source in [None] if is_url else find_files([path_or_url]):
        with naming(source or path_or_url), source.open() if source else _download(str(path_or_url)) as stored:
            stream = _bounded(unpack(stored))
            grids = _sheet_lines(stream) if peek(stream, 4).startswith(WORKBOOK_MAGIC) else [_text_lines(stream)]
            grids = [grid for grid in grids if any(_has_label(cells) for _, cells in grid)] or grids
            found = [pair for grid in grids for pair in _pairs([row for row in grid if not is_blank(row[1])])]
            if not found:
                raise JustirecError("the file is empty, or has only a header")
            pairs += found
    return pa.table(list(zip(*pairs, strict=True)), schema=_SCHEMA)


def _download(url: str) -> IO[bytes]:
    from urllib.request import urlopen  # slow to import, and seldom needed

    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            content = _bounded(response)
            if response.length:
                raise JustirecError("the download was cut short")
            return content
    except (OSError, HTTPException) as error:
        raise JustirecError(f"cannot download it: {error}") from error


def _bounded(stream: IO[bytes]) -> IO[bytes]:
    content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise JustirecError(f"over the limit of {MAX_BYTES:,} bytes for a label file")
    return io.BytesIO(content)


def _sheet_lines(stream: IO[bytes]) -> list[list[_Line]]:
    return [list(enumerate(grid, 1)) for grid in sheets(stream)]


def _text_lines(stream: IO[bytes]) -> list[_Line]:
    lines = list(bounded_lines(decode(stream, None)))
    head = [line for _, line in lines[:HEADER_WITHIN_ROWS]]

    def labelled_widths(delimiter: str) -> list[int]:
        rows = [split_line(line, delimiter) for line in head]
        return [len(cells) for cells in rows if len(cells) > 1 and (_has_label(cells) or _header(cells))]

    delimiter = max(DELIMITERS, key=lambda delimiter: len(labelled_widths(delimiter)))
    found = []
    for line, cells, raw in records(iter(lines), delimiter, min(labelled_widths(delimiter), default=2), "".join(head)):
        if cells is None or is_undecoded(raw):
            raise JustirecError(f"line {line} has a stray quote or a byte that is not UTF-8")
        found.append((line, cells))
    return found


def _label(cell: Any) -> bool | None:
    try:
        return {1.0: True, 0.0: False}.get(float(str(cell).replace(",", ".")))
    except ValueError:
        return _LABELS.get(str(cell).strip().lower())


def _has_label(cells: list[Any]) -> bool:
    return any(_label(cell) is not None for cell in cells)


def _header(cells: list[Any]) -> list[int]:
    """Where the text and the label are, if this row names both."""
    names = [str(cell) for cell in cells]
    mapping = _FIELDS.match(names, {})
    return [names.index(name) for name in mapping.values()] if len(mapping) == 2 else []


def _pairs(rows: list[_Line]) -> list[tuple[str, bool]]:
    text_at, label_at, start = _layout(rows)
    width = max(text_at + 1, label_at + 1, len(rows[start - 1][1]) if start else 0)
    pairs = []
    for line, cells in rows[start:]:
        cells = [*cells, *[""] * width]
        text, label = to_text(cells[text_at]), _label(cells[label_at])
        if label is None:
            raise JustirecError(
                f"line {line}: {str(cells[label_at])[:60]!r} is not a label; use True/False, 1/0, yes/no or "
                "good/bad, and quote a text that holds the delimiter"
            )
        if not text or not is_blank(cells[width:]):
            raise JustirecError(f"line {line}: expected one text and one label, or a header that names them")
        pairs.append((text, label))
    return pairs


def _layout(rows: list[_Line]) -> tuple[int, int, int]:
    """The text's column, the label's, and the first row of data."""
    for index, (_, cells) in enumerate(rows[:HEADER_WITHIN_ROWS]):
        if header := _header(cells):
            return header[0], header[1], index + 1
        if len(cells) == 2 and _has_label(cells[1:]):
            break
    first_labels = [sum(_label(cell) is not None for _, cells in rows for cell in cells[i : i + 1]) for i in (0, 1)]
    return (1, 0, 0) if first_labels[0] > first_labels[1] else (0, 1, 0)
