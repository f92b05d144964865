"""Whether torch can use the GPUs that Ray counts. Ray also counts Apple's, and any card under a CPU build of torch."""

import os
import subprocess
import sys

from justirec.cluster import nodes
from justirec.cluster.local import DECLARED_GPU

# By node id. Each answer costs an import of torch.
_has_cuda: dict[str, bool] = {}


def unusable() -> str | None:
    """Names a node whose GPUs torch cannot use, if there is one."""
    real = [node for node in nodes.alive() if node["Resources"].get("GPU") and DECLARED_GPU not in node["Resources"]]
    new = [node for node in real if node["NodeID"] not in _has_cuda]
    _has_cuda.update((node["NodeID"], sees) for node, sees in nodes.ask_each(new, _torch_sees_a_gpu))
    lacking = [node for node in real if not _has_cuda.get(node["NodeID"], True)]
    return f"torch cannot use the GPUs of {nodes.named(lacking[0])}" if lacking else None


def _torch_sees_a_gpu() -> bool:
    # The task has asked for no GPU, which other work may hold, so Ray's hiding of them is undone in a new process.
    seeing = {name: value for name, value in os.environ.items() if name != "CUDA_VISIBLE_DEVICES" or value}
    probe = [sys.executable, "-c", "import torch; raise SystemExit(not torch.cuda.is_available())"]
    return subprocess.run(probe, env=seeing, capture_output=True).returncode == 0
