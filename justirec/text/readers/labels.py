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
_FIELDS = Fields({"edu": "text edu segment sentence phrase", "label": "label is_justification good class target"})
_LABELS = dict.fromkeys(["true", "1", "1.0", "yes", "y", "good"], True)
_LABELS |= dict.fromkeys(["false", "0", "0.0", "no", "n", "bad"], False)

_Line = tuple[int, list[Any]]


def read_labels(path_or_url: str | Path) -> pa.Table:
    """Columns `text` and `label`. Labels are few and dear, so any row that cannot be read is an error."""
    is_url = str(path_or_url).startswith(("http://", "https://"))
    pairs = []
    for source in [None] if is_url else find_files([path_or_url]):
        with naming(source or path_or_url), source.open() if source else _download(str(path_or_url)) as stored:
            stream = _bounded(unpack(stored))
            grids = _sheet_lines(stream) if peek(stream, 4).startswith(WORKBOOK_MAGIC) else [_text_lines(stream)]
            grids = [grid for grid in grids if any(_label_column(cells) is not None for _, cells in grid)] or grids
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
        return [len(cells) for line in head if _label_column(cells := split_line(line, delimiter)) is not None]

    delimiter = max(DELIMITERS, key=lambda delimiter: len(labelled_widths(delimiter)))
    found = []
    for line, cells, raw in records(iter(lines), delimiter, min(labelled_widths(delimiter), default=2), "".join(head)):
        if cells is None or is_undecoded(raw):
            raise JustirecError(f"line {line} has a stray quote or a byte that is not UTF-8")
        found.append((line, cells))
    return found


def _label(cell: Any) -> bool | None:
    return _LABELS.get(str(cell).strip().lower())


def _label_column(cells: list[Any]) -> int | None:
    return max((index for index, cell in enumerate(cells) if _label(cell) is not None), default=None)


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
        names = [str(cell) for cell in cells]
        if len(mapping := _FIELDS.match(names, {})) == 2:
            return names.index(mapping["edu"]), names.index(mapping["label"]), index + 1
    first_labels = [sum(_label(cell) is not None for _, cells in rows for cell in cells[i : i + 1]) for i in (0, 1)]
    return (1, 0, 0) if first_labels[0] > first_labels[1] else (0, 1, 0)
