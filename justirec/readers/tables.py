"""Rows of cells under a header, from a CSV file or a workbook."""

from collections.abc import Iterator, Sequence
from typing import IO, Any

import python_calamine

from justirec.readers.columns import Weigher
from justirec.readers.rows import Reason, Row

HEADER_WITHIN_ROWS = 50


def header_rank(cells: Sequence[Any], weigh: Weigher) -> tuple[int, bool]:
    """The header is the first row of the highest rank, which passes over titles and notes above it."""
    filled = [name for cell in cells if (name := str(cell).strip())]
    return sum(map(weigh, set(filled))), len(filled) > 1


def column_names(cells: Sequence[Any]) -> list[str]:
    """A repeated name gets a number, so that neither column hides the other."""
    names = [str(cell).strip() for cell in cells]
    return [
        f"{name} ({names[:index].count(name) + 1})" if name and name in names[:index] else name
        for index, name in enumerate(names)
    ]


def table_row(line: int, names: list[str], cells: Sequence[Any], raw: str) -> Row:
    if len(cells) != len(names) and (any(cells[len(names) :]) or any(names[len(cells) :])):
        return Row(line, Reason.WIDTH, raw)
    # A value under a trailing empty header cell is a text that spilled over at an unquoted delimiter.
    if not names[-1] and len(cells) == len(names) and cells[-1] != "":
        return Row(line, Reason.WIDTH, raw)
    if str(cells[0]).strip("\ufeff ") == names[0] and column_names(cells[1:]) == names[1:]:
        return Row(line, Reason.HEADER, raw)
    return Row(line, dict(zip(names, cells, strict=False)), raw)


def is_blank(cells: Sequence[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)


def sheets(stream: IO[bytes]) -> list[list[list[Any]]]:
    book = python_calamine.load_workbook(stream)
    pages = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
    return [grid for page in pages if (grid := page.to_python(skip_empty_area=False))]


def workbook_rows(stream: IO[bytes], weigh: Weigher) -> Iterator[Row]:
    """Every sheet whose header is as good as the best one's, which leaves out cover sheets and notes."""
    grids = sheets(stream)
    ranks = [[header_rank(cells, weigh) for cells in grid[:HEADER_WITHIN_ROWS]] for grid in grids]
    best = max(map(max, ranks), default=None)
    for grid, rank in zip(grids, ranks, strict=True):
        if best in rank:
            start = rank.index(best) + 1
            names = [name or f"({index})" for index, name in enumerate(column_names(grid[start - 1]), 1)]
            for line, cells in enumerate(grid[start:], start + 1):
                if not is_blank(cells):
                    yield table_row(line, names, cells, "\t".join(map(str, cells)))
