"""How the workers of a training find each other."""

import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray
from ray.train.torch import TorchConfig
from torch import distributed

from justirec.config import Workers


def torch_config(workers: Workers, local_folder: str) -> TorchConfig:
    """On one machine, through a file: torch's TCP store listens on every interface and sends a DNS query."""
    # A CPU build of torch has no NCCL, even on a node that offers a logical GPU.
    backend = "nccl" if workers.gpus and distributed.is_nccl_available() else "gloo"
    hosts = [node["NodeManagerAddress"] for node in ray.nodes() if node["Alive"]]
    if len(hosts) > 1 and set(hosts) != {"127.0.0.1"}:
        return TorchConfig(backend=backend)
    return _FileConfig(backend=backend, init_method=Path(local_folder, "rendezvous").as_uri())


class _FileBackend(TorchConfig().backend_cls):  # type: ignore[misc]
    def on_start(self, worker_group: Any, backend_config: TorchConfig) -> None:
        # A new file for each start: after a restart, the old one would name ports of workers that are gone.
        size, backend, url = len(worker_group), backend_config.backend, backend_config.init_method + uuid.uuid4().hex
        ray.get([worker_group.execute_single_async(rank, _join, backend, url, rank, size) for rank in range(size)])


def _join(backend: str, url: str, rank: int, size: int) -> None:
    distributed.init_process_group(backend, url, rank=rank, world_size=size)


@dataclass
class _FileConfig(TorchConfig):
    @property
    def backend_cls(self) -> type:
        return _FileBackend
