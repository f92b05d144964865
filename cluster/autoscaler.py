"""Asking a cluster's autoscaler for nodes. Ray does not publish its limits, so they show only in its answer."""

import json
import time
from collections.abc import Callable
from typing import Any

import ray
from ray._private.ray_constants import DEBUG_AUTOSCALING_STATUS
from ray.core.generated.autoscaler_pb2 import GetClusterStatusReply
from ray.experimental.internal_kv import _internal_kv_get, internal_kv_get_gcs_client

from justirec.progress import Stage, console

# An autoscaler looks every 5 seconds.
_SECONDS_FOR_A_SIGN = 30


def is_present() -> bool:
    """Or may be: KubeRay and the VM launcher give each node a type, and `ray start` does not."""
    return any(node.ray_node_type_name for node in _status().cluster_resource_state.node_states)


def wait_for(unit: str, wanted: int, capacity: Callable[[], int]) -> None:
    """Until the cluster has that many of "CPU" or "GPU", or its autoscaler refuses or shows no sign of adding any."""
    console.print(f"waiting for the autoscaler: the cluster has {capacity()} of {wanted} {unit}s")
    demand, last_sign = ray.util.placement_group([{unit: 1}] * wanted), time.monotonic()
    try:
        with Stage("autoscale", f"{unit}s") as stage:
            while capacity() < wanted and time.monotonic() - last_sign < _SECONDS_FOR_A_SIGN:
                state = _status().autoscaling_state
                if any(demand.id.hex() in request.details for request in state.infeasible_gang_resource_requests):
                    break
                if state.pending_instance_requests or state.pending_instances or _version_1_is_adding():
                    last_sign = time.monotonic()
                stage.advance(capacity() - stage.done)
                time.sleep(1)
            stage.done = capacity()
    finally:
        ray.util.remove_placement_group(demand)


def _version_1_is_adding() -> bool:
    report = json.loads(_internal_kv_get(DEBUG_AUTOSCALING_STATUS) or "{}").get("autoscaler_report") or {}
    return bool(report.get("pending_nodes") or report.get("pending_launches"))


def _status() -> Any:
    return GetClusterStatusReply.FromString(internal_kv_get_gcs_client().get_cluster_status())
