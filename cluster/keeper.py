"""The process that a local cluster's nodes are children of. SIGTERM ends them all."""

import json
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any
from unittest.mock import patch

import psutil

from justirec.cluster.local import READY
from justirec.cluster.private import NO_TPUS, own_processes

# Not UsageStatsHead, which asks the cloud metadata addresses where it runs. Each other module would be a process.
_API_MODULES = ["--modules-to-load=JobHead,NodeHead,ServeHead"]
# Ray's default for one node.
_OBJECT_STORE_SHARE = 0.3


def keep(nodes: int, cpus: int, gpus: int | None, port: int) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A dead node refuses the connection at once, so there is no need to wait long between looks.
    os.environ.setdefault("RAY_health_check_period_ms", "500")
    with own_processes() as folder, suppress(KeyboardInterrupt):
        from ray._private import services
        from ray._private.node import Node
        from ray._private.parameter import RayParams
        from ray._private.utils import write_ray_address

        start = services.start_ray_process

        def start_quietly(command: list[str], kind: str, **options: Any) -> Any:
            return start([*command, *(_API_MODULES if kind == "dashboard" else [])], kind, **options)

        def node(head: bool, **options: Any) -> Node:
            memory = int(psutil.virtual_memory().available * _OBJECT_STORE_SHARE / (nodes + 1))
            any_port = {"min_worker_port": 0, "max_worker_port": 0, "dashboard_agent_listen_port": 0}
            settings = RayParams(temp_dir=folder, resources=NO_TPUS, object_store_memory=memory, **any_port, **options)
            return Node(settings, head=head, shutdown_at_exit=False)

        with patch.object(services, "start_ray_process", start_quietly):
            api = {"include_dashboard": True, "dashboard_host": "127.0.0.1", "dashboard_port": port}
            head = node(True, num_cpus=0, num_gpus=0, no_monitor=True, **api)
        # Without this, a job joins whichever Ray it finds on the machine.
        write_ray_address(head.gcs_address, folder)
        joining = {"gcs_address": head.gcs_address, "node_manager_port": 0, "include_log_monitor": False}
        workers = [node(False, num_cpus=cpus, num_gpus=0 if number else gpus, **joining) for number in range(nodes)]
        print(READY, workers[0].gcs_address, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    keep(*json.loads(sys.argv[1]))
