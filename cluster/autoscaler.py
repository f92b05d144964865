"""Asking a cluster's autoscaler for nodes. Ray does not publish its limits, so they show only in its answer."""

import time
from collections.abc import Callable
from typing import Any

import ray
from ray.core.generated.autoscaler_pb2 import GetClusterStatusReply
from ray.experimental.internal_kv import internal_kv_get_gcs_client

from justirec.progress import Stage, console


def is_present() -> bool:
    """KubeRay and the VM launcher give each node a type, and `ray start` does not."""
    return any(node.ray_node_type_name for node in _status().cluster_resource_state.node_states)


def wait_for(unit: str, wanted: int, capacity: Callable[[], int]) -> None:
    """Until the cluster has that many of "CPU" or "GPU", or its autoscaler says that it never will."""
    console.print(f"waiting for the autoscaler: the cluster has {capacity()} of {wanted} {unit}s")
    demand = ray.util.placement_group([{unit: 1}] * wanted)
    try:
        with Stage("autoscale", f"{unit}s") as stage:
            while (present := capacity()) < wanted and not _is_refused(demand.id.hex()):
                stage.advance(present - stage.done)
                time.sleep(1)
            stage.done = present
    finally:
        ray.util.remove_placement_group(demand)


def _is_refused(group: str) -> bool:
    return any(group in request.details for request in _status().autoscaling_state.infeasible_gang_resource_requests)


def _status() -> Any:
    return GetClusterStatusReply.FromString(internal_kv_get_gcs_client().get_cluster_status())
