"""Running a function over many pieces of work on Ray Data.

The pieces are small descriptions, such as a shard's name, and the workers do their own reading and writing.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import ray.data
from ray.data import ActorPoolStrategy, Dataset

from justirec.config import Workers
from justirec.storage import Location

# Ray's default is to retry for ever, which a row that crashes its actor would turn into a hang.
_RETRIES = 3


def on_tasks(pieces: Sequence[Any], work: Callable[[Any], Any]) -> Iterator[Any]:
    """`work(piece)` for each piece, in order."""
    return streamed_on_tasks(pieces, lambda piece: [work(piece)])


def streamed_on_tasks(pieces: Sequence[Any], work: Callable[[Any], Iterable[Any]]) -> Iterator[Any]:
    """Everything that `work(piece)` yields, as it comes."""

    def run(batch: pa.Table) -> Iterator[pa.Table]:
        for piece in _unwrap(batch):
            yield from map(_wrap, work(piece))

    return _map(pieces, run, num_cpus=1)


def on_actors(pieces: Sequence[Any], load: Callable[[], Callable[[Any], Any]], workers: Workers) -> Iterator[Any]:
    """Each actor calls `load()` once, and what that returns on each of its pieces. Results come in order."""
    count = max(1, min(workers.count, len(pieces)))
    return _map(
        pieces,
        _Actor,
        fn_constructor_args=(load, workers),
        # One piece at a time, so that no actor ends with a queue while another is idle.
        compute=ActorPoolStrategy(size=count, max_tasks_in_flight_per_actor=1),
        num_cpus=workers.cpus,
        num_gpus=workers.gpus,
        max_task_retries=_RETRIES,
    )


def read_tables(files: Sequence[Location], columns: list[str] | None = None) -> Dataset:
    """Parquet files as blocks. Ray's own reader starts actors to read the footers, which takes seconds."""

    def read(batch: pa.Table) -> Iterator[pa.Table]:
        return (file.read_table(columns) for file in _unwrap(batch))

    return _dataset(files).map_batches(read, batch_size=None, batch_format="pyarrow")


class _Actor:
    def __init__(self, load: Callable[[], Callable[[Any], Any]], workers: Workers) -> None:
        self.load, self.workers = load, workers
        self.work: Callable[[Any], Any] | None = None

    def __call__(self, batch: pa.Table) -> Iterator[pa.Table]:
        # Not in __init__: Ray reports an error there as a dead actor, and the message is lost.
        if self.work is None:
            from justirec.hardware import match_threads

            match_threads(self.workers)
            self.work = self.load()
        for piece in _unwrap(batch):
            yield _wrap(self.work(piece))


def _map(pieces: Sequence[Any], function: Any, **options: Any) -> Iterator[Any]:
    if not pieces:
        return
    dataset = _dataset(pieces)
    # Ray holds results back until they fill a block, and progress would show only at the end.
    dataset.context.target_max_block_size = 1
    results = dataset.map_batches(function, batch_size=1, batch_format="pyarrow", **options)
    for batch in results.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        yield from _unwrap(batch)


def _dataset(pieces: Sequence[Any]) -> Dataset:
    # Not from_arrow, which starts a task for every table just to count its rows.
    return ray.data.from_blocks([_wrap(piece) for piece in pieces])


def _wrap(value: Any) -> pa.Table:
    return pa.table({"pickled": pa.array([pickle.dumps(value)], pa.large_binary())})


def _unwrap(batch: pa.Table) -> Iterator[Any]:
    return map(pickle.loads, batch["pickled"].to_pylist())
