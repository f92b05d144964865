"""Running functions over many pieces of work on Ray Data.

The pieces are small descriptions, such as a shard's name, and the workers do their own reading and writing.
"""

import os
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import pyarrow as pa
import ray.data
from ray.data import ActorPoolStrategy, Dataset, TaskPoolStrategy

from justirec.config import Workers
from justirec.store.storage import Location

# Ray's default is to retry for ever, which a row that crashes its worker would turn into a hang.
_RETRIES = 2
# Reading a review takes about a twentieth as long as labelling it.
_WORKERS_A_READER = 8

Work = Callable[[Any], Any]


@dataclass(frozen=True)
class Step:
    work: Work
    uses_model: bool = False


@dataclass(frozen=True)
class Failure:
    """Takes the place of a piece whose step raised, and passes through the later steps."""

    error: Exception


def on_tasks(pieces: Sequence[Any], work: Work) -> Iterator[Any]:
    """`work(piece)` for each piece, in order."""
    return _results(_tasks(_dataset(pieces), work)) if pieces else iter(())


def on_actors(pieces: Sequence[Any], load: Callable[[], Work], workers: Workers) -> Iterator[Any]:
    """Each actor calls `load()` once, and what that returns on each of its pieces. Results come in order."""
    if not pieces:
        return iter(())
    return _results(_actors(_dataset(pieces), load, workers.but(count=min(workers.count, len(pieces)))))


def through(
    pieces: Sequence[Any], steps: Sequence[Step], workers: Workers, read: Callable[[Any], Iterable[Any]] | None = None
) -> Iterator[Any]:
    """Stream the pieces, or all that `read` makes of each, through the steps. Results come as they are ready.

    With GPUs, each model step has actors of its own and the others are CPU tasks, so that a GPU never waits for text
    work. Without, one actor does all the steps. A piece whose worker died too often gives no result.
    """
    rows = _dataset(pieces)
    rows.context.execution_options.preserve_order, rows.context.max_errored_blocks = False, -1
    if read:
        # They reserve no CPU, as the actors may have taken every one.
        readers = TaskPoolStrategy(size=1 + workers.count * (4 if workers.gpus else 1) // _WORKERS_A_READER)
        rows = _map(rows, partial(_each_read, read), compute=readers, num_cpus=0, max_retries=_RETRIES)
    else:
        workers = workers.but(count=min(workers.count, len(pieces)))
    works, models = [partial(_guarded, step.work) for step in steps], sum(step.uses_model for step in steps)
    if models and not workers.gpus:
        return _results(
            _actors(rows, lambda: lambda piece: reduce(lambda done, work: work(done), works, piece), workers)
        )
    for step, work in zip(steps, works, strict=True):
        if step.uses_model:
            rows = _actors(rows, partial(_itself, work), workers.but(cpus=0, gpus=workers.gpus / models))
        else:
            rows = _tasks(rows, work)
    return _results(rows)


def read_tables(files: Sequence[Location], columns: list[str] | None = None) -> Dataset:
    """Parquet files as blocks. Ray's own reader starts actors to read the footers, which takes seconds."""
    return tables_of(files, lambda file: [file.read_table(columns)])


def tables_of(pieces: Sequence[Any], make: Callable[[Any], Iterable[pa.Table]]) -> Dataset:
    def read(batch: pa.Table) -> Iterator[pa.Table]:
        return (table for piece in _unwrap(batch) for table in make(piece))

    return ray.data.from_blocks(list(map(_wrap, pieces))).map_batches(read, batch_size=None, batch_format="pyarrow")


def _itself(work: Work) -> Work:
    return work


def _guarded(work: Work, piece: Any) -> Any:
    try:
        return piece if isinstance(piece, Failure) else work(piece)
    except Exception as error:
        return Failure(error)


def _each_read(read: Callable[[Any], Iterable[Any]], batch: pa.Table) -> Iterator[pa.Table]:
    for piece in _unwrap(batch):
        try:
            yield from map(_wrap, read(piece))
        except Exception as error:
            yield _wrap(Failure(error))


def _each(work: Work, batch: pa.Table) -> Iterator[pa.Table]:
    return (_wrap(work(piece)) for piece in _unwrap(batch))


class _Actor:
    def __init__(self, load: Callable[[], Work], cpus: float) -> None:
        self.load = load
        self.work: Work | None = None
        # torch takes seconds to import and may never be needed, so it is told through the environment.
        os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(max(1, int(cpus)))
        if "torch" in sys.modules:
            sys.modules["torch"].set_num_threads(max(1, int(cpus)))

    def __call__(self, batch: pa.Table) -> Iterator[pa.Table]:
        # Not in __init__: Ray reports an error there as a dead actor, and the message is lost.
        self.work = self.work or self.load()
        yield from _each(self.work, batch)


def _tasks(rows: Dataset, work: Work) -> Dataset:
    return _map(rows, partial(_each, work), num_cpus=1, max_retries=_RETRIES)


def _actors(rows: Dataset, load: Callable[[], Work], workers: Workers) -> Dataset:
    # A GPU has its next piece at hand. A CPU has not, so that no actor ends with a queue while another is idle.
    pool = ActorPoolStrategy(size=workers.count, max_tasks_in_flight_per_actor=2 if workers.gpus else 1)
    resources = {"num_cpus": workers.cpus, "num_gpus": workers.gpus, "max_task_retries": _RETRIES}
    return _map(rows, _Actor, fn_constructor_args=(load, workers.cpus), compute=pool, **resources)


def _map(rows: Dataset, function: Any, **options: Any) -> Dataset:
    return rows.map_batches(function, batch_size=1, batch_format="pyarrow", **options)


def _results(rows: Dataset) -> Iterator[Any]:
    for batch in rows.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        yield from _unwrap(batch)


def _dataset(pieces: Sequence[Any]) -> Dataset:
    # Not from_arrow, which starts a task for every table just to count its rows.
    rows = ray.data.from_blocks([_wrap(piece) for piece in pieces])
    # Ray holds results back until they fill a block, and progress would show only at the end.
    rows.context.target_max_block_size = 1
    return rows


def _wrap(value: Any) -> pa.Table:
    return pa.table({"pickled": pa.array([pickle.dumps(value)], pa.large_binary())})


def _unwrap(batch: pa.Table) -> Iterator[Any]:
    return map(pickle.loads, batch["pickled"].to_pylist())
