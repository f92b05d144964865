"""Labelling as one stage of somebody else's Ray Dataset."""

from collections.abc import Generator

import pyarrow as pa
import ray
from ray.data import ActorPoolStrategy, Dataset

from justirec.config import Workers
from justirec.labelling.streaming import RowLabeller

_ROWS_A_BATCH = 1024
_RETRIES = 2


class _Actor:
    def __init__(self, label: RowLabeller) -> None:
        from justirec.nn.hardware import match_threads

        # As in a run: more threads would add in another order, and might tip a score over the threshold.
        match_threads(Workers(count=1, cpus=1))
        self.label = label

    def __call__(self, rows: pa.Table) -> pa.Table:
        return self.label(rows)


def labelled(reviews: Dataset, label: RowLabeller, workers: Workers | None) -> Dataset:
    """On tasks, if there are no `workers`."""
    if workers is None:
        return reviews.map_batches(lambda rows: label(rows), batch_size=_ROWS_A_BATCH, batch_format="pyarrow")
    return reviews.map_batches(
        _Actor,
        fn_constructor_args=(label,),
        batch_size=_ROWS_A_BATCH,
        batch_format="pyarrow",
        compute=ActorPoolStrategy(size=workers.count),
        num_cpus=0 if workers.gpus else _cpus_to_reserve(),
        num_gpus=workers.gpus,
        max_task_retries=_RETRIES,
    )


def tables_in(rows: Dataset) -> Generator[pa.Table]:
    """In the Dataset's order, so that the same rows give the same shards."""
    ordered = Dataset.copy(rows, _deep_copy=True)
    ordered.context.execution_options.preserve_order = True
    yield from ordered.iter_batches(batch_size=None, batch_format="pyarrow")


def _cpus_to_reserve() -> float:
    """The caller's own stages need a whole CPU on some node, or the Dataset would hang without a word."""
    cpus = [count for node in ray.nodes() if node["Alive"] and (count := node["Resources"].get("CPU"))]
    return 0.5 if sum(cpus) >= 2 * len(cpus) else 0
