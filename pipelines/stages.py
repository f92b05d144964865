"""Running functions over many pieces of work on Ray Data.

The pieces are small descriptions, such as a shard's name, and the workers do their own reading and writing.
"""

import os
import pickle
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import Any

import pyarrow as pa
import ray.data
from ray.data import ActorPoolStrategy, Dataset
from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy

from justirec.config import Workers
from justirec.labelling.passes import Step, all_steps
from justirec.store.storage import Location

# Ray's default is to retry for ever, which a row that crashes its worker would turn into a hang.
_RETRIES = 2

Work = Callable[[Any], Any]


def on_tasks(pieces: Sequence[Any], work: Work) -> Iterator[Any]:
    """`work(piece)` for each piece, in order."""
    return _results(_tasks(_dataset(pieces), work)) if pieces else iter(())


def on_actors(pieces: Sequence[Any], load: Callable[[], Work], workers: Workers) -> Iterator[Any]:
    """Each actor calls `load()` once, and what that returns on each of its pieces. Results come in order."""
    if not pieces:
        return iter(())
    return _results(_actors(_dataset(pieces), load, workers.but(count=min(workers.count, len(pieces)))))


def through(pieces: Sequence[Any], steps: Sequence[Step], workers: Workers) -> Iterator[Any]:
    """Streams the pieces through the steps. Results come as they are ready.

    With GPUs, each model step has actors of its own and the others are CPU tasks, so that a GPU never waits for text
    work. Without, one actor does all the steps. A piece whose worker died too often gives no result.
    """
    rows, models = _dataset(pieces), sum(step.uses_model for step in steps)
    rows.context.execution_options.preserve_order, rows.context.max_errored_blocks = False, -1
    workers = workers.but(count=min(workers.count, len(pieces)))
    if not models:
        return _results(_tasks(rows, partial(all_steps, steps)))
    if not workers.gpus:
        return _results(_actors(rows, lambda: partial(all_steps, steps), workers))
    return _through_gpus(rows, steps, workers)


def _through_gpus(rows: Dataset, steps: Sequence[Step], workers: Workers) -> Iterator[Any]:
    """Each GPU holds one actor of each model step.

    Left to itself, Ray fills one card before the next, so each model would get only some of a node's cards.
    """
    cards = [ray.util.placement_group([{"GPU": workers.gpus}]) for _ in range(workers.count)]
    sharing = workers.but(cpus=0, gpus=workers.gpus / sum(step.uses_model for step in steps))
    try:
        for step in steps:
            if not step.uses_model:
                rows = _tasks(rows, step.work)
                continue
            places = cycle([{"scheduling_strategy": PlacementGroupSchedulingStrategy(card)} for card in cards])
            # Ray means to drop this argument, and has no other that places each of a pool's actors.
            with warnings.catch_warnings(action="ignore"):
                rows = _actors(rows, partial(_itself, step.work), sharing, ray_remote_args_fn=partial(next, places))
        yield from _results(rows)
    finally:
        # After an error, the session may have ended first.
        for card in cards if ray.is_initialized() else ():
            ray.util.remove_placement_group(card)


def failure_of(work: Callable[..., Any], arguments: Sequence[Any], workers: Workers) -> Exception | None:
    """A plain task without retries, since here a dead worker is an answer."""
    task = ray.remote(num_cpus=workers.cpus, num_gpus=workers.gpus, max_retries=0, max_calls=0)(work)
    try:
        ray.get(task.remote(*arguments))
    except ray.exceptions.RayError as error:
        return error
    return None


def read_tables(files: Sequence[Location], columns: list[str] | None = None) -> Dataset:
    """Parquet files as blocks. Ray's own reader starts actors to read the footers, which takes seconds."""
    return tables_of(files, lambda file: [file.read_table(columns)])


def tables_of(pieces: Sequence[Any], make: Callable[[Any], Iterable[pa.Table]]) -> Dataset:
    def read(batch: pa.Table) -> Iterator[pa.Table]:
        return (table for piece in unwrap(batch) for table in make(piece))

    return ray.data.from_blocks(list(map(wrap, pieces))).map_batches(read, batch_size=None, batch_format="pyarrow")


def _itself(work: Work) -> Work:
    return work


def _each(work: Work, batch: pa.Table) -> Iterator[pa.Table]:
    return (wrap(work(piece)) for piece in unwrap(batch))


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


def _actors(rows: Dataset, load: Callable[[], Work], workers: Workers, **options: Any) -> Dataset:
    # A GPU has its next piece at hand. A CPU has not, so that no actor ends with a queue while another is idle.
    pool = ActorPoolStrategy(size=workers.count, max_tasks_in_flight_per_actor=2 if workers.gpus else 1)
    resources = {"num_cpus": workers.cpus, "num_gpus": workers.gpus, "max_task_retries": _RETRIES}
    return _map(rows, _Actor, fn_constructor_args=(load, workers.cpus), compute=pool, **resources, **options)


def _map(rows: Dataset, function: Any, **options: Any) -> Dataset:
    return rows.map_batches(function, batch_size=1, batch_format="pyarrow", **options)


def _results(rows: Dataset) -> Iterator[Any]:
    for batch in rows.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        yield from unwrap(batch)


def _dataset(pieces: Sequence[Any]) -> Dataset:
    # Not from_arrow, which starts a task for every table just to count its rows.
    rows = ray.data.from_blocks([wrap(piece) for piece in pieces])
    # Ray holds results back until they fill a block, and progress would show only at the end.
    rows.context.target_max_block_size = 1
    return rows


def wrap(value: Any) -> pa.Table:
    return pa.table({"pickled": pa.array([pickle.dumps(value)], pa.large_binary())})


def unwrap(batch: pa.Table) -> Iterator[Any]:
    return map(pickle.loads, batch["pickled"].to_pylist())
