"""Asking a cluster's autoscaler for nodes. Ray does not publish its limits, so they show only in its answer.

The demand is a placement group, which ends with this process. Ray's `request_resources` reports no refusal, holds one
request for the whole cluster, which Ray Data overwrites, and would keep the nodes up after a killed command.
"""

import time
from collections.abc import Callable

import ray

from justirec.cluster.internals import autoscaler_status, version_1_autoscaler_report
from justirec.progress import Stage, console

# An autoscaler looks every 5 seconds.
_SECONDS_FOR_A_SIGN = 30
# A pod that no machine can take stays pending for ever.
_SECONDS_FOR_A_NODE = 20 * 60


def is_present() -> bool:
    """Or may be: KubeRay and the VM launcher give each node a type, and `ray start` does not."""
    return any(node.ray_node_type_name for node in autoscaler_status().cluster_resource_state.node_states)


def wait_for(unit: str, wanted: int, capacity: Callable[[], int]) -> None:
    """Until the cluster has that many of "CPU" or "GPU", or its autoscaler refuses or shows no sign of adding any."""
    console.print(f"waiting for the autoscaler: the cluster has {capacity()} of {wanted} {unit}s")
    demand, last_sign = ray.util.placement_group([{unit: 1}] * wanted), time.monotonic()
    try:
        with Stage("autoscale", f"{unit}s") as stage:
            had, last_node = capacity(), last_sign
            while capacity() < wanted and time.monotonic() < min(
                last_sign + _SECONDS_FOR_A_SIGN, last_node + _SECONDS_FOR_A_NODE
            ):
                if capacity() > had:
                    had, last_node = capacity(), time.monotonic()
                state = autoscaler_status().autoscaling_state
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
    report = version_1_autoscaler_report()
    return bool(report.get("pending_nodes") or report.get("pending_launches"))
