"""Everything of Ray's that is not public and that we call or replace. tests/test_internals.py holds Ray to it.

Each function imports what it needs, since Ray must not be imported before its settings are in place.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Not UsageStatsHead, which asks the cloud metadata addresses where it runs. Each other module would be a process.
_API_MODULES = ["--modules-to-load=JobHead,NodeHead,ServeHead"]


@contextmanager
def _replaced(owner: Any, **attributes: Any) -> Iterator[None]:
    originals = {name: getattr(owner, name) for name in attributes}
    try:
        for name, value in attributes.items():
            setattr(owner, name, value)
        yield
    finally:
        for name, value in originals.items():
            setattr(owner, name, value)


def _nothing(*_: Any, **__: Any) -> None:
    pass


def forbid_automatic_init() -> None:
    """Any call into Ray, as from a thread that outlives ours, would otherwise start an ordinary Ray."""
    from ray._private import auto_init_hook

    auto_init_hook.enable_auto_connect = False


@contextmanager
def without_api_server() -> Iterator[None]:
    """It asks the cloud metadata addresses where it runs, whatever the settings say."""
    from ray._private.node import Node

    # The monitors, for autoscaling and for relaying logs, would only take a second each to start.
    with _replaced(Node, start_api_server=_nothing, start_monitor=_nothing, start_log_monitor=_nothing):
        yield


@contextmanager
def without_trains_signal_handler() -> Iterator[None]:
    """Ray Train's Ctrl-C handler would report success, and stay installed afterwards."""
    from ray.train.torch import TorchTrainer

    with _replaced(TorchTrainer, _register_sigint_handler=_nothing):
        yield


@contextmanager
def without_spare_bundles() -> Iterator[None]:
    """Ray Data asks the autoscaler for one more of each busy kind of worker, even of a pool that cannot grow.

    That would bring up a node that stays idle. It still asks for what its measured rates say would be used.
    """
    from ray.data._internal.cluster_autoscaler import rate_based_cluster_autoscaler

    with _replaced(rate_based_cluster_autoscaler, select_over_utilized_shapes=lambda *_: []):
        yield


def start_node(folder: str, head: bool, **options: Any) -> Any:
    """Starts a node whose processes are children of this one, and whose API server reports to nobody."""
    from ray._private import services
    from ray._private.node import Node
    from ray._private.parameter import RayParams
    from ray._private.utils import write_ray_address

    start = services.start_ray_process

    def start_quietly(command: list[str], kind: str, **settings: Any) -> Any:
        return start([*command, *(_API_MODULES if kind == "dashboard" else [])], kind, **settings)

    with _replaced(services, start_ray_process=start_quietly):
        node = Node(RayParams(temp_dir=folder, **options), head=head, shutdown_at_exit=False)
    if head:
        # Without this, a job joins whichever Ray it finds on the machine.
        write_ray_address(node.gcs_address, folder)
    return node


def stop_executions(mark: str) -> None:
    """Ends each Ray Data execution whose context has `mark`. After an error, its thread would go on calling Ray."""
    from ray.data._internal.execution.streaming_executor import StreamingExecutor

    for thread in threading.enumerate():
        if isinstance(thread, StreamingExecutor) and thread._data_context.get_config(mark):
            thread.shutdown(force=True)
            thread.join(timeout=10)


def was_scaled_down(node: dict[str, Any]) -> bool:
    from ray.core.generated.common_pb2 import NodeDeathInfo

    return node["DeathReason"] == NodeDeathInfo.AUTOSCALER_DRAIN_IDLE


def autoscaler_status() -> Any:
    from ray.core.generated.autoscaler_pb2 import GetClusterStatusReply
    from ray.experimental.internal_kv import internal_kv_get_gcs_client

    return GetClusterStatusReply.FromString(internal_kv_get_gcs_client().get_cluster_status())


def version_1_autoscaler_report() -> dict[str, Any]:
    from ray._private.ray_constants import DEBUG_AUTOSCALING_STATUS
    from ray.experimental.internal_kv import _internal_kv_get

    return json.loads(_internal_kv_get(DEBUG_AUTOSCALING_STATUS) or "{}").get("autoscaler_report") or {}
