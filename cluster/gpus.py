"""Whether torch can use the GPUs that Ray counts. Ray also counts Apple's, and any card under a CPU build of torch."""

import os
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache

# A resource of the nodes whose GPUs `cluster up` has only declared, to show where work is placed.
DECLARED = "justirec_declared_gpu"


def unusable() -> str | None:
    """Names a node whose GPUs torch cannot use, if there is one."""
    # Not at the top: `cluster up` reads DECLARED before Ray's settings are in place.
    import ray

    for node in ray.nodes():
        offers = node["Resources"]
        if node["Alive"] and offers.get("GPU") and DECLARED not in offers and not _has_cuda(node["NodeID"]):
            return f"torch cannot use the GPUs of the node {node['NodeID'][:8]} at {node['NodeManagerAddress']}"
    return None


@lru_cache(1 << 12)
def _has_cuda(node_id: str) -> bool:
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    # It asks for no GPU, which other work may hold, so it has to undo Ray's hiding of them in a process of its own.
    task = ray.remote(num_cpus=0, max_retries=0)(_torch_sees_a_gpu)
    # A node that has just gone will do no work either.
    with suppress(ray.exceptions.NodeDiedError, ray.exceptions.TaskUnschedulableError):
        return ray.get(task.options(scheduling_strategy=NodeAffinitySchedulingStrategy(node_id, soft=False)).remote())
    return True


def _torch_sees_a_gpu() -> bool:
    seeing = {name: value for name, value in os.environ.items() if name != "CUDA_VISIBLE_DEVICES" or value}
    probe = [sys.executable, "-c", "import torch; raise SystemExit(not torch.cuda.is_available())"]
    return subprocess.run(probe, env=seeing, capture_output=True).returncode == 0
