"""One bar per stage on a terminal, and plain lines anywhere else. Both go to stderr."""

import time
from datetime import timedelta
from typing import Self

from rich.console import Console

_SECONDS_BETWEEN_LINES = 15

console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)


class Stage:
    """Shows the units done, their rate and the time left."""

    def __init__(self, name: str, unit: str, total: float | None = None) -> None:
        from rich.progress import BarColumn, Progress, TextColumn

        self.name, self.unit, self.total = name, unit, total
        self.done = 0
        self.note = ""
        self._began = self._printed = time.monotonic()
        self._first: tuple[float, float] | None = None
        self._bar = Progress(
            TextColumn("{task.description:<10}", markup=False),
            BarColumn(bar_width=20),
            TextColumn("{task.fields[status]}", markup=False),
            console=console,
            transient=True,
        )
        self._task = self._bar.add_task(name, total=None, status="starting")

    def __enter__(self) -> Self:
        if console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if console.is_terminal:
            self._bar.stop()
        if error is None:
            console.print(f"{self.name}: {self._status(f'took {_clock(self._elapsed())}')}")

    def advance(self, units: int, share: float | None = None) -> None:
        """`share` is the part of the work now done, for stages that cannot know their total in units."""
        self.done += units
        share = self.done / self.total if self.total else share
        status = self._status(self._time_left(share) if share else "")
        self._bar.update(self._task, total=1 if share else None, completed=share or 0, status=status)
        if not console.is_terminal and time.monotonic() - self._printed >= _SECONDS_BETWEEN_LINES:
            self._printed = time.monotonic()
            console.print(f"{self.name}: {status}")

    def _time_left(self, share: float) -> str:
        # Measured from the first progress, so that start-up does not count as slowness.
        self._first = self._first or (self._elapsed(), share)
        seconds, gained = self._elapsed() - self._first[0], share - self._first[1]
        return f"{_clock(seconds * max(0, 1 - share) / gained)} left" if gained > 0 else ""

    def _elapsed(self) -> float:
        return max(time.monotonic() - self._began, 1e-9)

    def _status(self, timing: str) -> str:
        parts = [f"{self.done:,} {self.unit}", f"{self.done / self._elapsed():,.0f}/s", timing, self.note]
        return ", ".join(part for part in parts if part)


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
