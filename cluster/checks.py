"""Before work starts: every node must have the packages, and see the same inputs and outputs as the driver."""

import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from justirec.cluster import packages
from justirec.errors import JustirecError
from justirec.store.storage import Location

_SHARE = "use an s3:// URI, or a disk that every node mounts at that path"


def check_nodes(reads: Sequence[Location], out: Location | None) -> None:
    _on_each_node(packages.shortcomings, packages.requirements())
    # Files of one folder are shared together or not at all.
    sizes = [(file, file.info().size) for file in {str(file.parent): file for file in reads}.values()]
    mark = out / f".shared-{uuid.uuid4().hex}" if out else None
    try:
        if mark:
            mark.write_bytes(b"")
        _on_each_node(_unshared, sizes, mark)
    finally:
        if mark:
            mark.remove()


def has_several_nodes() -> bool:
    return sum(node["Alive"] for node in ray.nodes()) > 1


def _unshared(sizes: list[tuple[Location, int | None]], mark: Location | None) -> str:
    place = mark
    try:
        for place, size in sizes:
            if not place.exists() or place.info().size != size:
                return f"does not have {place}; {_SHARE}"
        if mark:
            place = mark.parent
            if not mark.exists():
                return f"does not share {place}; {_SHARE}"
            (own := place / f"{mark.name}-{uuid.uuid4().hex}").write_bytes(b"")
            own.remove()
    except OSError as error:
        return f"cannot use {place}; give every node the credentials or the permission ({error})"
    return ""


def _on_each_node(problem: Callable[..., str], *arguments: Any) -> None:
    task = ray.remote(num_cpus=0, max_retries=0)(problem)
    nodes = [node for node in ray.nodes() if node["Alive"]]
    replies = [
        task.options(scheduling_strategy=NodeAffinitySchedulingStrategy(node["NodeID"], soft=False)).remote(*arguments)
        for node in nodes
    ]
    for node, reply in zip(nodes, replies, strict=True):
        # A node that has just gone will do no work either.
        with suppress(ray.exceptions.NodeDiedError, ray.exceptions.TaskUnschedulableError):
            if found := ray.get(reply):
                raise JustirecError(f"the node {node['NodeID'][:8]} at {node['NodeManagerAddress']} {found}")
