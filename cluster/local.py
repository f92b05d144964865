"""`justirec cluster up` and `down`: a head and worker nodes on this machine, all children of one process."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import psutil

from justirec.cluster.private import own_token
from justirec.errors import JustirecError

# The keeper says this, then its head's address, once every node has joined.
READY = "ready at"
# A resource of the nodes whose GPUs are only declared, to show where work is placed.
DECLARED_GPU = "justirec_declared_gpu"


@dataclass(frozen=True)
class LocalCluster:
    pid: int
    # With the id, this tells the keeper from a later process.
    started: float
    url: str
    address: str
    token: str

    @classmethod
    def running(cls) -> Self | None:
        try:
            cluster = cls(**json.loads(_record().read_text()))
            keeper = psutil.Process(cluster.pid)
            return cluster if _start_of(keeper) == cluster.started and keeper.status() != psutil.STATUS_ZOMBIE else None
        except FileNotFoundError, psutil.NoSuchProcess:
            return None

    @classmethod
    def start(cls, nodes: int, cpus: int, gpus: int | None, port: int) -> Self:
        if other := cls.running():
            raise JustirecError(f"a local cluster is already up at {other.url}; `justirec cluster down` ends it")
        record, token = _record(), own_token()
        record.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        record.unlink(missing_ok=True)
        with (log := record.with_suffix(".log")).open("w") as errors:
            keeper = subprocess.Popen(
                [sys.executable, "-P", "-m", "justirec.cluster.keeper", json.dumps([nodes, cpus, gpus, port])],
                # A job's entrypoint calls `python`.
                env=os.environ
                | {"RAY_AUTH_TOKEN": token, "PATH": f"{Path(sys.executable).parent}:{os.getenv('PATH')}"},
                cwd=record.parent,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                start_new_session=True,
            )
        try:
            ready = next((line for line in keeper.stdout or () if line.startswith(READY)), None)
            if not ready:
                raise JustirecError(f"the cluster did not start; {log} says why")
            started = _start_of(psutil.Process(keeper.pid))
            cluster = cls(keeper.pid, started, f"http://127.0.0.1:{port}", ready.split()[-1], token)
            record.touch(mode=0o600)
            record.write_text(json.dumps(vars(cluster)))
        except BaseException:
            keeper.terminate()
            keeper.wait()
            raise
        return cluster

    def stop(self) -> None:
        keeper = psutil.Process(self.pid)
        keeper.terminate()
        while keeper.is_running() and keeper.status() != psutil.STATUS_ZOMBIE:
            psutil.wait_procs([keeper], timeout=0.1)
        _record().unlink()

    @classmethod
    def at(cls, address: str) -> Self | None:
        """Its token is given to no other address."""
        cluster = cls.running()
        wanted = address.rstrip("/").replace("localhost:", "127.0.0.1:")
        return cluster if cluster and wanted in (cluster.url, cluster.address) else None


def _record() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "justirec" / "cluster.json"


def _start_of(process: psutil.Process) -> float:
    """Since the boot, so that setting the clock does not change it."""
    return round(process.create_time() - (psutil.boot_time() if psutil.LINUX else 0), 2)
