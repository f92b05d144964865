"""What every format is read into."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple, Self, TextIO

from justirec.errors import JustirecError

MAX_LINE_CHARS = 16_000_000
MAX_TEXT_CHARS = 100_000

_UNDECODED = re.compile(r"[\udc80-\udcff]")


class EmptyFile(JustirecError):
    """A file with no rows: nothing at all, only a header, or an empty array."""


class Reason(StrEnum):
    """Why a row was not used."""

    MALFORMED = "malformed line"
    WIDTH = "wrong number of fields"
    ENCODING = "wrong encoding"
    HEADER = "repeated header"
    NO_TEXT = "no text"
    EMPTY_TEXT = "empty text"
    NAN_TEXT = "text is NaN"
    NESTED_TEXT = "text is a list or object"
    LONG_TEXT = f"text over the limit of {MAX_TEXT_CHARS:,} characters"
    NO_ITEM = "no item id"
    WITHDRAWN = "rejected or not approved"
    REPLY = "a reply, not a review"


# Every export has such rows, so they are no sign that a file is misread.
_ORDINARY = (Reason.NO_TEXT, Reason.EMPTY_TEXT, Reason.NAN_TEXT, Reason.WITHDRAWN, Reason.REPLY)


class Row(NamedTuple):
    line: int
    fields: dict[str, Any] | Reason
    raw: str


# A row's line, what has been made of it so far, and its source.
Record = tuple[int, Any, str]


class Records(NamedTuple):
    """Where a file's rows begin has to be found in order. `parse` does the rest, for any of them and in any process."""

    found: Iterable[Record]
    parse: Callable[[Iterable[Any]], Iterator[Row]] = iter

    def rows(self) -> Iterator[Row]:
        return self.parse(self.found)


def bounded_lines(text: TextIO) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARS + 1), ""), 1):
        if len(line) > MAX_LINE_CHARS:
            raise JustirecError(f"line {number} is over the limit of {MAX_LINE_CHARS:,} characters")
        yield number, line


def is_undecoded(raw: str) -> bool:
    """Files are decoded with surrogateescape, so that a bad byte costs only its own row."""
    return not raw.isascii() and bool(_UNDECODED.search(raw))


class Tally:
    """Rows used and rejected so far."""

    def __init__(self) -> None:
        self.used = 0
        self.rejects: Counter[Reason] = Counter()
        self._first_lines: dict[Reason, int] = {}

    def reject(self, line: int, reason: Reason) -> None:
        self.rejects[reason] += 1
        self._first_lines.setdefault(reason, line)

    def add(self, later: Self) -> None:
        self.used += later.used
        self.rejects.update(later.rejects)
        self._first_lines = later._first_lines | self._first_lines

    def check(self) -> None:
        """Fail if there are no rows, or if most could not be read."""
        total = self.used + self.rejects.total()
        if self._faults().total() * 2 > total:
            raise JustirecError(str(self))
        if not total:
            raise EmptyFile("the file is empty, or has only a header")

    def _faults(self) -> Counter[Reason]:
        return Counter({reason: count for reason, count in self.rejects.items() if reason not in _ORDINARY})

    def __str__(self) -> str:
        [(reason, count)] = (self._faults() or self.rejects).most_common(1)
        advice = "; name the encoding with --encoding" if reason is Reason.ENCODING else ""
        return (
            f"{self.rejects.total():,} of {self.used + self.rejects.total():,} rows rejected; the commonest reason is "
            f"{reason.value!r} ({count:,}, first at line {self._first_lines[reason]}){advice}"
        )


def head_of(rows: Iterator[Row]) -> list[Row]:
    """Enough rows to tell the columns by. At least one of them is readable."""
    head, size, tally = [], 0, Tally()
    for row in rows:
        head.append(row)
        size += len(row.raw)
        if isinstance(row.fields, Reason):
            tally.reject(row.line, row.fields)
        if len(head) == 1000 or size > MAX_LINE_CHARS:
            break
    if tally.rejects.total() == len(head):
        tally.check()
    return head
