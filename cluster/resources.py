"""Sizing actor pools and training groups from what the cluster has.

A pool may take every CPU. That cannot deadlock, because no task beside it needs one: actors do their own I/O.
"""

import math

import ray

from justirec.config import Workers
from justirec.errors import JustirecError

# More threads than this gain little on one model's matrices.
_MOST_THREADS = 8


def _nodes() -> list[tuple[int, int]]:
    """The whole CPUs and GPUs of each node that can compute."""
    offers = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    nodes = [(int(offer.get("CPU", 0)), int(offer.get("GPU", 0))) for offer in offers]
    if not any(cpus or gpus for cpus, gpus in nodes):
        raise JustirecError("the Ray cluster has no node with a whole CPU; add a worker node")
    return [(cpus, gpus) for cpus, gpus in nodes if cpus or gpus]


def model_workers(count: int | None = None, most: int | None = None, share_gpus: bool = False) -> Workers:
    """One worker for each GPU or, with no GPU, for each CPU. Fewer workers than that get more threads each.

    `count` is the user's demand, and is refused if it cannot be met; `most` only caps the default. With `share_gpus`,
    more workers than GPUs get a fraction of one each.
    """
    nodes = _nodes()
    on_gpus = any(gpus for _, gpus in nodes)
    slots = [(cpus, gpus if on_gpus else cpus) for cpus, gpus in nodes if gpus or not on_gpus]
    capacity = sum(places for _, places in slots)
    if count and count > capacity and on_gpus and share_gpus:
        # Rounded down to Ray's precision, or the last worker would not fit.
        return Workers(count=count, cpus=0, gpus=1000 // math.ceil(count / capacity) / 1000)
    if count and count > capacity:
        raise JustirecError(f"--workers {count} is more than the cluster's {capacity} {'GPUs' if on_gpus else 'CPUs'}")
    count = count or min(capacity, most or capacity)
    for threads in range(_MOST_THREADS, 0, -1):
        if sum(min(places, cpus // threads) for cpus, places in slots) >= count:
            return Workers(count=count, cpus=threads, gpus=on_gpus)
    return Workers(count=count, cpus=0, gpus=on_gpus)
