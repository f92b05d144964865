"""Asking each of a cluster's nodes the same question."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

Node = dict[str, Any]


def alive() -> list[Node]:
    return [node for node in ray.nodes() if node["Alive"]]


def named(node: Node) -> str:
    return f"the node {node['NodeID'][:8]} at {node['NodeManagerAddress']}"


def ask_each(nodes: Sequence[Node], question: Callable[..., Any], *arguments: Any) -> Iterator[tuple[Node, Any]]:
    """Each node with what `question(*arguments)` returns there. It takes no resources, so it waits for no work."""
    task = ray.remote(num_cpus=0, max_retries=0)(question)
    replies = [
        task.options(scheduling_strategy=NodeAffinitySchedulingStrategy(node["NodeID"], soft=False)).remote(*arguments)
        for node in nodes
    ]
    for node, reply in zip(nodes, replies, strict=True):
        # A node that has just gone will do no work either.
        with suppress(ray.exceptions.NodeDiedError, ray.exceptions.TaskUnschedulableError):
            yield node, ray.get(reply)
