"""The process that a local cluster's nodes are children of. SIGTERM ends them all."""

import json
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

import psutil

from justirec.cluster.internals import start_node
from justirec.cluster.local import DECLARED_GPU, READY
from justirec.cluster.private import NO_TPUS, own_processes

# Ray's default for one node.
_OBJECT_STORE_SHARE = 0.3


def keep(nodes: int, cpus: int, gpus: int | None, port: int) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A dead node refuses the connection at once, so there is no need to wait long between looks.
    os.environ.setdefault("RAY_health_check_period_ms", "500")
    with own_processes() as folder, suppress(KeyboardInterrupt):

        def node(head: bool, **options: Any) -> Any:
            memory = int(psutil.virtual_memory().available * _OBJECT_STORE_SHARE / (nodes + 1))
            any_port = {"min_worker_port": 0, "max_worker_port": 0, "dashboard_agent_listen_port": 0}
            resources = NO_TPUS | ({DECLARED_GPU: 1} if options["num_gpus"] else {})
            return start_node(folder, head, resources=resources, object_store_memory=memory, **any_port, **options)

        api = {"include_dashboard": True, "dashboard_host": "127.0.0.1", "dashboard_port": port}
        head = node(True, num_cpus=0, num_gpus=0, no_monitor=True, **api)
        joining = {"gcs_address": head.gcs_address, "node_manager_port": 0, "include_log_monitor": False}
        workers = [node(False, num_cpus=cpus, num_gpus=0 if number else gpus, **joining) for number in range(nodes)]
        print(READY, workers[0].gcs_address, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    keep(*json.loads(sys.argv[1]))
