"""Work whose pieces are not known beforehand: one task cuts up each whole, and its pieces stream to other tasks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
import ray.data
from ray.data import ExecutionResources, TaskPoolStrategy

from justirec.config import Workers
from justirec.errors import JustirecError
from justirec.labelling.passes import Split
from justirec.pipelines.stages import unwrap, wrap

# Cutting is the faster side, and Ray would let it fill the object store with pieces.
_BYTES_AHEAD_A_WORKER = 32 << 20
_RETRIES = 2


def spread(wholes: Sequence[Any], split: Split, work: Callable[[Any], Any], workers: Workers) -> Iterator[Any]:
    """Results come as they are ready."""
    rows = ray.data.from_blocks(list(map(wrap, wholes)))
    rows.context.target_max_block_size, options = 1, rows.context.execution_options
    options.preserve_order = False
    cpus = max(workers.count, int(ray.cluster_resources().get("CPU", 0)))
    options.resource_limits = ExecutionResources.for_limits(object_store_memory=_BYTES_AHEAD_A_WORKER * (cpus + 1))
    each: dict[str, Any] = {"batch_size": None, "batch_format": "pyarrow", "max_retries": _RETRIES}
    # A cutter mostly waits for its pieces to be taken, and must not hold the CPU that would take them.
    rows = rows.map_batches(partial(_apply, split), num_cpus=0, compute=TaskPoolStrategy(size=cpus), **each)
    rows = rows.map_batches(partial(_apply, lambda piece: [work(piece)]), num_cpus=1, **each)
    try:
        for batch in rows.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
            yield from unwrap(batch)
    except ray.exceptions.WorkerCrashedError as error:
        raise JustirecError("a worker keeps dying; if memory is short, lower --shard-chars") from error


def _apply(function: Callable[[Any], Iterable[Any]], batch: pa.Table) -> Iterator[pa.Table]:
    return (wrap(made) for value in unwrap(batch) for made in function(value))
