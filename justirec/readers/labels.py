"""Labelled EDUs: a text, and whether it is a good justification.

A sheet from `justirec annotate` is known by its ids. Each is a digest of its text, and so shows whether that is intact.
"""

import hashlib
import io
import re
import unicodedata
import warnings
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from typing import IO, Any, NamedTuple

import pyarrow as pa

from justirec.errors import JustirecError
from justirec.readers.columns import Fields
from justirec.readers.csv_rows import find_delimiter, records, split_line
from justirec.readers.files import find_files
from justirec.readers.formats import WORKBOOK_MAGIC, decode, naming, peek, unpack
from justirec.readers.rows import bounded_lines, is_undecoded
from justirec.readers.tables import HEADER_WITHIN_ROWS, is_blank, sheets
from justirec.readers.values import to_text
from justirec.store.storage import Location

MAX_BYTES = 100_000_000
TEXT_MARK = "'"  # in front of a cell, it keeps a spreadsheet from taking that for a formula
_TIMEOUT_SECONDS = 30
_SCHEMA = pa.schema([("text", pa.string()), ("label", pa.bool_())])
_FIELDS = Fields({"edu": "text edu segment sentence phrase", "label": "label is_justification class target"})
# Excel saves TRUE and FALSE to a CSV in its own language.
_LABELS = dict.fromkeys(["true", "yes", "y", "good", "wahr", "vrai", "verdadero", "vero"], True)
_LABELS |= dict.fromkeys(["false", "no", "n", "bad", "falsch", "faux", "falso"], False)
_ID = re.compile(r"edu-[0-9a-f]{12}")
_LOST_TEXT = re.compile(r"|#[A-Z/0]+[?!]?|Err:\d+")
_RESTORE = "give `justirec annotate merge` an untouched copy of the exported sheet as well"

_Line = tuple[int, list[Any]]


class LabelRow(NamedTuple):
    file: str
    line: int
    id: str
    text: str
    label: bool | None  # None in a row of an exported sheet that was left blank

    @property
    def is_intact(self) -> bool:
        return edu_id(self.text) == self.id


def edu_id(text: str) -> str:
    """The prefix keeps a spreadsheet from reading the digest as a number."""
    return f"edu-{hashlib.sha256(text.encode()).hexdigest()[:12]}"


def read_labels(path_or_url: str | Path) -> pa.Table:
    """Columns `text` and `label`. Labels are few and dear, so any row that cannot be read is an error."""
    rows = [row for source in label_sources(path_or_url) for row in label_rows(source) if row.label is not None]
    if not rows:
        raise JustirecError(f"{path_or_url}: no row has a label yet")
    if notice := check_texts(rows):
        warnings.warn(notice, stacklevel=2)
    return pa.table([[row.text for row in rows], [row.label for row in rows]], schema=_SCHEMA)


def label_sources(path_or_url: str | Path) -> Iterable[Location | str]:
    return [str(path_or_url)] if str(path_or_url).startswith(("http://", "https://")) else find_files([path_or_url])


def label_rows(source: Location | str) -> list[LabelRow]:
    """Every row of one file or URL."""
    with naming(source):
        grids = read_grids(source)
        if any(map(_is_exported, grids)):
            grids = [grid for grid in grids if _is_exported(grid) or _layout(grid)[2]]
        else:
            grids = [grid for grid in grids if any(_has_label(cells) for _, cells in grid)] or grids[:1]
        if rows := [row for grid in grids for row in _rows(str(source), grid)]:
            return rows
        raise JustirecError("the file is empty, or has only a header")


def read_grids(source: Location | str) -> list[list[_Line]]:
    """Per worksheet, the rows that are not blank, with their line numbers."""
    with _download(source) if isinstance(source, str) else source.open_buffered() as stored:
        stream = _bounded(unpack(stored))
    grids = _sheet_lines(stream) if peek(stream, 4).startswith(WORKBOOK_MAGIC) else [_text_lines(stream)]
    return [[row for row in grid if not is_blank(row[1])] for grid in grids]


def check_texts(rows: Iterable[LabelRow]) -> str | None:
    """A notice if some texts are not as they were exported, and an error if nothing is left of one."""
    altered = [row for row in rows if not row.is_intact]
    for row in altered:
        if _LOST_TEXT.fullmatch(row.text):
            raise JustirecError(f"{row.file}: line {row.line}: the text is lost, and reads {row.text!r}; {_RESTORE}")
    if not altered:
        return None
    return (
        f"texts that changed after export, and are used as saved: {len(altered):,}, first at line {altered[0].line} "
        f"of {altered[0].file!r}; to restore them, {_RESTORE}"
    )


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

    def telling_rows(rows: list[list[str]]) -> list[list[str]]:
        return [cells for cells in rows if len(cells) > 1 and (_has_label(cells) or _id(cells) or _header(cells))]

    delimiter = find_delimiter(head, lambda rows: len(telling_rows(rows)))
    rows = telling_rows([split_line(line, delimiter) for line in head])
    # The first line of a text with a line break looks narrower than its row, so a header knows best.
    width = min(map(len, list(filter(_header, rows)) or rows), default=2)
    found = []
    for line, cells, raw in records(iter(lines), delimiter, width, "".join(head)):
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


def _id(cells: list[Any]) -> str | None:
    return next(filter(_ID.fullmatch, (str(cell).strip().lower() for cell in cells)), None)


def _is_exported(rows: list[_Line]) -> bool:
    return any(_id(cells) for _, cells in rows)


def _header(cells: list[Any]) -> list[int]:
    """Where the text and the label are, if this row names both."""
    names = [str(cell) for cell in cells]
    mapping = _FIELDS.match(names, {})
    return [names.index(name) for name in mapping.values()] if len(mapping) == 2 else []


def _rows(file: str, grid: list[_Line]) -> list[LabelRow]:
    text_at, label_at, start = _layout(grid)
    width = max(text_at + 1, label_at + 1, len(grid[start - 1][1]) if start else 0)
    if is_exported := _is_exported(grid):
        _check_header(grid, start)
    rows = []
    for line, cells in grid[start:]:
        cells = [*cells, *[""] * width]
        known_as, label = _id(cells), _label(cells[label_at])
        text = _exported_text(cells[text_at], known_as) if known_as else to_text(cells[text_at])
        if label is None and not (is_exported and is_blank([cells[label_at]])):
            raise JustirecError(
                f"line {line}: {str(cells[label_at])[:60]!r} is not a label; use True/False, 1/0, yes/no or "
                f"good/bad, {'or leave it blank' if known_as else 'and quote a text that holds the delimiter'}"
            )
        if label is None and not known_as:
            continue
        row = LabelRow(file, line, known_as or edu_id(text), text, label)
        # Cells past the header are someone's remarks if the id vouches for the text, and else may be the rest of it.
        if not (known_as or text) or not (is_blank(cells[width:]) or (known_as and row.is_intact)):
            raise JustirecError(f"line {line}: expected one text and one label, or a header that names them")
        rows.append(row)
    if is_exported:
        _check_alignment(rows)
    return rows


def _exported_text(cell: Any, known_as: str) -> str:
    """Excel keeps the mark of a CSV cell and Google Sheets drops it, so the id says which text is meant."""
    unmarked = str(cell).strip().removeprefix(TEXT_MARK)
    readings = (str(cell).strip(), unmarked, unicodedata.normalize("NFC", unmarked), to_text(cell), to_text(unmarked))
    return next((text for text in readings if edu_id(text) == known_as), readings[-1])


def _check_header(grid: list[_Line], start: int) -> None:
    if not start or _is_exported(grid[:start]):
        line = next(line for line, cells in grid if _id(cells))
        raise JustirecError(f"line {line}: no header above it names the columns `text` and `label`; put that back")
    line, cells = grid[start - 1]
    if len(found := Fields({"label": "label"}).candidates("label", [str(cell) for cell in cells])) > 1:
        raise JustirecError(f"line {line}: the labels could be in {' or '.join(map(repr, found))}; keep one a file")


def _check_alignment(rows: list[LabelRow]) -> None:
    ids = {row.id for row in rows}
    for row in rows:
        if not row.is_intact and {edu_id(row.text), edu_id(TEXT_MARK + row.text)} & ids:
            raise JustirecError(
                f"line {row.line}: the text belongs to another row's id, so it is unclear which the label is for; "
                "were only some columns sorted?"
            )


def _layout(rows: list[_Line]) -> tuple[int, int, int]:
    """The text's column, the label's, and the first row of data."""
    for index, (_, cells) in enumerate(rows[:HEADER_WITHIN_ROWS]):
        if header := _header(cells):
            return header[0], header[1], index + 1
        if len(cells) == 2 and _has_label(cells[1:]):
            break
    first_labels = [sum(_label(cell) is not None for _, cells in rows for cell in cells[i : i + 1]) for i in (0, 1)]
    return (1, 0, 0) if first_labels[0] > first_labels[1] else (0, 1, 0)
