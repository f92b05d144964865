"""A Ray of our own, which contacts nothing outside this machine and leaves no process behind."""

import os
import secrets
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory

import psutil

from justirec.cluster.internals import without_api_server

ON_LOOPBACK = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled",
    # Despite its name, this keeps listeners on loopback on every system.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
    "RAY_AUTH_MODE": "token",
}
# Counting TPUs would ask a metadata address, on machines that have them.
NO_TPUS = {"TPU": 0}


def own_token() -> str:
    """Given no token, Ray would write one into the user's home."""
    return os.environ.get("RAY_AUTH_TOKEN") or secrets.token_hex(32)


@contextmanager
def private_ray(cpus: int | None) -> Iterator[None]:
    with own_processes() as folder:
        import ray

        with without_api_server(), warnings.catch_warnings(action="ignore"):
            ray.init(
                "local",
                num_cpus=cpus,
                resources=NO_TPUS,
                include_dashboard=False,
                logging_level="ERROR",
                log_to_driver=False,
                _temp_dir=folder,
            )
        yield


@contextmanager
def own_processes() -> Iterator[str]:
    """Gives a folder for the Ray that is started inside, and ends all its processes afterwards."""
    if "ray" in sys.modules and any(os.environ.get(name) != value for name, value in ON_LOOPBACK.items()):
        raise RuntimeError("Ray was imported before ray_session(), too early to be kept off the network")
    os.environ.update(ON_LOOPBACK, RAY_AUTH_TOKEN=own_token())
    # Ray gives its workers the lowest priority, so any busy program on the machine would all but stop them.
    os.environ.setdefault("RAY_worker_niceness", "0")
    # Ray prints a warning at four times this many workers, which by default a single CPU reaches in ordinary work.
    os.environ.setdefault("RAY_worker_maximum_startup_concurrency", str(max(8, os.cpu_count() or 1)))
    # Ray would end a spare worker after a second, and the next stage would wait for a new one's imports.
    os.environ.setdefault("RAY_idle_worker_killing_time_threshold_ms", "30000")
    others = set(psutil.Process().children(recursive=True))
    # Ray's sockets live here, and a socket's path may have only about 100 bytes, which TMPDIR can exceed.
    with TemporaryDirectory(prefix="jr", dir=os.environ.get("RAY_TMPDIR", "/tmp"), ignore_cleanup_errors=True) as logs:
        try:
            yield logs
        finally:
            _stop(set(psutil.Process().children(recursive=True)) - others)


def _stop(processes: set[psutil.Process]) -> None:
    """Ray's shutdown leaves workers and agents to notice by themselves, which some never do."""
    import ray

    # A second Ctrl-C must not cut the clean-up short.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        ray.shutdown()
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(processes, timeout=1)
        signal.signal(signal.SIGINT, handler)
