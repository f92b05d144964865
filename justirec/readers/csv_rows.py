"""Delimited text. The csv module parses it; this keeps a stray quote from swallowing the rows after it."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, TextIO

from justirec.errors import JustirecError
from justirec.readers.columns import Weigher
from justirec.readers.rows import MAX_LINE_CHARS, Reason, Record, Records, Row, bounded_lines, is_undecoded
from justirec.readers.tables import HEADER_WITHIN_ROWS, column_names, header_rank, is_blank, table_row

DELIMITERS = "\t,;|"
# No writer that quotes fields leaves a single quote mark in the middle of one.
_BARE_QUOTE = re.compile(r'[^\t\n" ] *" *[^\t\n" ]')


def csv_records(text: TextIO, weigh: Weigher) -> Records:
    """A line break may be inside quotes, so only splitting the cells shows where a row ends."""
    csv.field_size_limit(MAX_LINE_CHARS)
    lines = bounded_lines(text)
    head = list(islice(lines, HEADER_WITHIN_ROWS))
    filled = [index for index, (_, line) in enumerate(head) if not line.isspace()]
    if not filled:
        return Records(())

    def best_header(rows: list[list[str]]) -> tuple[tuple[int, bool], int]:
        """Its rank, and its place negated, so that the first of equals wins."""
        return max((header_rank(cells, weigh), -place) for place, cells in enumerate(rows))

    top = [head[index][1] for index in filled]
    delimiter = find_delimiter(top, best_header)
    index = filled[-best_header([split_line(line, delimiter) for line in top])[1]]
    header = split_line(head[index][1], delimiter)
    names, body = column_names(header), head[index + 1 :]
    found = records(chain(body, lines), delimiter, len(names), "".join(line for _, line in body))
    return Records(found, partial(_rows, names))


def _rows(names: list[str], found: Iterable[Record]) -> Iterator[Row]:
    for line, cells, raw in found:
        if is_undecoded(raw):
            yield Row(line, Reason.ENCODING, raw)
        elif cells is None:
            yield Row(line, Reason.MALFORMED, raw)
        elif not is_blank(cells):
            yield table_row(line, names, cells, raw)


def find_delimiter(lines: Sequence[str], merit: Callable[[list[list[str]]], Any] | None = None) -> str:
    """The delimiter that splits the lines into the rows of most merit, or else the one that splits the most lines.

    csv.Sniffer is no use here, as the commas in prose mislead it.
    """

    def rank(delimiter: str) -> Any:
        rows = [split_line(line, delimiter) for line in lines]
        return merit(rows) if merit else sum(len(cells) > 1 for cells in rows)

    return max(DELIMITERS, key=rank)


def split_line(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def records(
    lines: Iterator[tuple[int, str]], delimiter: str, width: int, sample: str
) -> Iterator[tuple[int, list[str] | None, str]]:
    """Each record's first line, cells (None if malformed) and source."""
    # Many TSV writers, Amazon's among them, never quote, so a quote there may be plain text.
    may_be_unquoted = delimiter == "\t" and width > 1
    quote = None if may_be_unquoted and _BARE_QUOTE.search(sample) else '"'
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def take() -> str | None:
        pair = again.popleft() if again else next(lines, None)
        if pair:
            taken.append(pair)
        return pair[1] if pair else None

    while True:
        taken.clear()
        reader = csv.reader(iter(take, None), delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True)
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "end of data" in str(error) and not may_be_unquoted:
                raise JustirecError(f"the file ends inside a quote that opens at line {taken[0][0]}") from error
            cells = None
        if cells is None or (len(taken) > 1 and _is_several_rows(cells, taken, width, may_be_unquoted)):
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0][1].rstrip("\n").split("\t") if may_be_unquoted else None
        yield taken[0][0], cells, "".join(line for _, line in taken)


def _is_several_rows(cells: list[str], lines: list[tuple[int, str]], width: int, may_be_unquoted: bool) -> bool:
    if may_be_unquoted and all(line.count("\t") == width - 1 for _, line in lines if line != "\n"):
        return True
    return len(cells) < width or any(cells[width:])
