"""Sizing actor pools and training groups from what the cluster has.

A pool may take every CPU. That cannot deadlock, because no task beside it needs one: actors do their own I/O.
"""

import math

from justirec.cluster import autoscaler, gpus, losses, nodes
from justirec.config import Device, Workers
from justirec.errors import JustirecError

# More threads than this gain little on one model's matrices.
_MOST_THREADS = 8


def model_workers(
    count: int | None = None, device: Device | None = None, most: int | None = None, share_gpus: bool = False
) -> Workers:
    """One worker for each GPU or, with no GPU, for each CPU. Fewer workers than that get more threads each.

    `count` and `device` are the user's demand. An autoscaler is waited for, and any other cluster refuses what it
    lacks; `most` only caps the default. With `share_gpus`, more workers than GPUs get a fraction of one each.
    """
    on_gpus = _on_gpus(device)
    unit = "GPU" if on_gpus else "CPU"
    if losses.restarts() and not autoscaler.is_present():
        # Part of what the user asked for is gone.
        count, most = None, count or most
    if _capacity(on_gpus) < (count or 1) and autoscaler.is_present():
        autoscaler.wait_for(unit, count or 1, lambda: _capacity(on_gpus))
        if (count or 0) > 1 and not _capacity(on_gpus):
            raise JustirecError(f"the autoscaler cannot give {count} {unit}s; lower --workers, or raise its limits")
    slots, capacity = _slots(on_gpus), _capacity(on_gpus)
    if on_gpus and capacity and (problem := gpus.unusable()):
        raise JustirecError(f"{problem}; install a build of torch and a driver that fit, or pass `--device cpu`")
    if not capacity:
        advice = ", or leave out `--device gpu`" if on_gpus else ""
        raise JustirecError(f"the Ray cluster has no node with a whole {unit}; add one{advice}")
    if count and count > capacity and on_gpus and share_gpus:
        # Rounded down to Ray's precision, or the last worker would not fit.
        return Workers(count=count, cpus=0, gpus=1000 // math.ceil(count / capacity) / 1000)
    if count and count > capacity:
        advice = ", or train on CPUs with `--device cpu` (`--train-device cpu` in `run`)" if on_gpus else ""
        raise JustirecError(f"--workers {count} is more than the cluster's {capacity} {unit}s; lower it{advice}")
    count = count or min(capacity, most or capacity)
    for threads in range(_MOST_THREADS, 0, -1):
        if sum(min(places, cpus // threads) for cpus, places in slots) >= count:
            return Workers(count=count, cpus=threads, gpus=on_gpus)
    return Workers(count=count, cpus=0, gpus=on_gpus)


def most_replicas(count: int | None, device: Device | None) -> Workers:
    """Serve starts small, and its replicas are what makes an autoscaler add nodes, so nothing is waited for."""
    if not autoscaler.is_present():
        return model_workers(count, device, share_gpus=True)
    on_gpus = _on_gpus(device)
    return Workers(count=count or max(1, _capacity(on_gpus)), cpus=1, gpus=on_gpus)


def _on_gpus(device: Device | None) -> bool:
    return device == "gpu" if device else _capacity(True) > 0 and not gpus.unusable()


def _slots(on_gpus: bool) -> list[tuple[int, int]]:
    """Each node's whole CPUs, and how many workers it has room for."""
    offers = [node["Resources"] for node in nodes.alive()]
    return [(int(offer.get("CPU", 0)), int(offer.get("GPU" if on_gpus else "CPU", 0))) for offer in offers]


def _capacity(on_gpus: bool) -> int:
    return sum(places for _, places in _slots(on_gpus))
