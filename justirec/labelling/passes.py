"""A pass: many pieces of work, such as shards, each through the same steps. Who does them is the `Crew`'s affair."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, Protocol

from justirec.errors import JustirecError

# A guess at reading a few columns of a shard, on a local disk.
SECONDS_TO_SCAN = 0.03

Split = Callable[[Any], Iterable[Any]]


@dataclass(frozen=True)
class Step:
    work: Callable[[Any], Any]
    uses_model: bool = False


class Crew(Protocol):
    def through(self, pieces: Sequence[Any], steps: Sequence[Step], seconds: float) -> Iterator[Any]:
        """Results in any order, and none for a piece whose worker died. `seconds` guesses the work on one core."""

    def spread(self, wholes: Sequence[Any], split: Split, work: Callable[[Any], Any], seconds: float) -> Iterator[Any]:
        """`work` on each piece that `split` makes of each whole, while the splitting goes on. Results in any order."""

    def failure_of(self, work: Callable[..., Any], *arguments: Any) -> Exception | None:
        """Runs `work` where a crash does no harm."""


class InPlace:
    """The crew of one: this process."""

    def through(self, pieces: Sequence[Any], steps: Sequence[Step], seconds: float) -> Iterator[Any]:
        return (all_steps(steps, piece) for piece in pieces)

    def spread(self, wholes: Sequence[Any], split: Split, work: Callable[[Any], Any], seconds: float) -> Iterator[Any]:
        return (work(piece) for whole in wholes for piece in split(whole))

    def failure_of(self, work: Callable[..., Any], *arguments: Any) -> Exception | None:
        try:
            work(*arguments)
        except Exception as error:
            return error
        return None


class Crashed(JustirecError):
    def __init__(self, pieces: list[Any], error: Exception | None) -> None:
        cause = repr(error) if error else "its worker died; if memory is short, lower --shard-chars or --workers"
        super().__init__(f"labelling keeps failing on {len(pieces)} pieces, such as {str(pieces[0])[:200]}: {cause}")
        self.pieces = pieces


def each(crew: Crew, pieces: Sequence[Any], steps: Sequence[Step], seconds: float) -> Iterator[tuple[Any, Any]]:
    """Each piece with its result, as they come. Those that failed are named at the end, when the others are done."""
    left, error = dict(enumerate(pieces)), None
    guarded = [Step(partial(_guarded, step.work), step.uses_model) for step in steps]
    for number, result in crew.through(list(left.items()), guarded, seconds) if pieces else ():
        # A full disk or a bad model folder is no row's fault.
        if isinstance(result, JustirecError | OSError):
            raise result
        if isinstance(result, Exception):
            error = result
        elif number in left:
            yield left.pop(number), result
    if left:
        raise Crashed(list(left.values()), error)


def all_steps(steps: Sequence[Step], piece: Any) -> Any:
    return reduce(lambda done, step: step.work(done), steps, piece)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Steps make many objects and hardly a cycle, and each search for cycles goes through all of torch."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collection()
def _guarded(work: Callable[[Any], Any], numbered: tuple[int, Any]) -> tuple[int, Any]:
    """An error takes the place of its piece, and passes through the later steps."""
    number, piece = numbered
    try:
        return number, piece if isinstance(piece, Exception) else work(piece)
    except Exception as error:
        return number, error
