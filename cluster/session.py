"""The Ray that a command runs on: the user's cluster, or a private one that lives as long as the command.

Ray reads several settings when it is imported, so a session must begin before anything imports it.
"""

import logging
import os
import secrets
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import psutil

import justirec
from justirec.errors import JustirecError

_QUIET_AND_QUICK = {
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
    "RAY_DATA_PARQUET_FOOTER_NUM_ACTORS": "1",
    "RAY_TRAIN_HEALTH_CHECK_INTERVAL_S": "0.5",
    "RAY_SERVE_LOG_TO_STDERR": "0",
    # Each actor has its own CPUs; a tokenizer's thread pool would take its neighbours'.
    "TOKENIZERS_PARALLELISM": "false",
    # torch gets each large tensor anew from the system, and small pages make that a fifth of a training step.
    "THP_MEM_ALLOC_ENABLE": "1",
}
_PRIVATE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled",
    # Despite its name, this keeps listeners on loopback on every system.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
    "RAY_AUTH_MODE": "token",
}


@contextmanager
def ray_session(address: str | None = None, cpus: int | None = None) -> Iterator[None]:
    """Connect to `address` or RAY_ADDRESS; with neither, start a private Ray on `cpus` CPUs (default: all).

    Inside another session, it is that one.
    """
    address = address or os.environ.get("RAY_ADDRESS")
    os.environ.update(_QUIET_AND_QUICK)
    # At "error", Ray's core complains of a harmless trait of every Ray Data actor pool.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    with ExitStack() as session:
        if not ("ray" in sys.modules and sys.modules["ray"].is_initialized()):
            with _native_stderr_muted():
                session.enter_context(_private(cpus) if address in (None, "", "local") else _connected(str(address)))
        _silence_libraries()
        try:
            yield
        except Exception as error:
            if mistake := _users_mistake(error):
                raise mistake from None
            raise


def _users_mistake(error: BaseException | None) -> Exception | None:
    """The bad input or full disk that stopped a worker, out of the layers that Ray wraps round it."""
    if error is None or (isinstance(error, JustirecError | OSError) and not hasattr(error, "cause")):
        return error
    inner = [getattr(error, "cause", None), error.__cause__, *getattr(error, "worker_failures", {}).values()]
    return next(filter(None, map(_users_mistake, inner)), None)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    import ray

    if "://" in address:
        raise JustirecError(
            f"{address} is not a head node's address; give HOST:PORT as `ray start` printed it, or auto"
        )
    code = {"py_modules": [justirec], "env_vars": _QUIET_AND_QUICK}
    try:
        ray.init(address, runtime_env=code, logging_level="ERROR", log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError, ray.exceptions.AuthenticationError) as error:
        raise JustirecError(f"cannot join the Ray cluster at {address}: {str(error).splitlines()[0]}") from error
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def _private(cpus: int | None) -> Iterator[None]:
    if "ray" in sys.modules and any(os.environ.get(name) != value for name, value in _PRIVATE.items()):
        raise RuntimeError("Ray was imported before ray_session(), too early to be kept off the network")
    # Given no token, Ray would write one into the user's home.
    os.environ.update(_PRIVATE, RAY_AUTH_TOKEN=os.environ.get("RAY_AUTH_TOKEN") or secrets.token_hex(32))
    # Ray gives its workers the lowest priority, so any busy program on the machine would all but stop them.
    os.environ.setdefault("RAY_worker_niceness", "0")
    # Ray prints a warning at four times this many workers, which by default a single CPU reaches in ordinary work.
    os.environ.setdefault("RAY_worker_maximum_startup_concurrency", str(max(8, os.cpu_count() or 1)))
    import ray
    from ray._private.node import Node

    others = set(psutil.Process().children(recursive=True))
    # Ray's sockets live here, and a socket's path may have only about 100 bytes, which TMPDIR can exceed.
    with TemporaryDirectory(prefix="jr", dir=os.environ.get("RAY_TMPDIR", "/tmp"), ignore_cleanup_errors=True) as logs:
        try:
            # The API server asks the cloud metadata addresses where it runs, whatever the settings say.
            with patch.object(Node, "start_api_server"), warnings.catch_warnings(action="ignore"):
                ray.init(
                    "local",
                    num_cpus=cpus,
                    # Counting TPUs would also ask a metadata address, on machines that have them.
                    resources={"TPU": 0},
                    include_dashboard=False,
                    logging_level="ERROR",
                    log_to_driver=False,
                    _temp_dir=logs,
                )
            # Ray's own handler would exit without unwinding.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            yield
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


@contextmanager
def _native_stderr_muted() -> Iterator[None]:
    """Ray's core announces itself on descriptor 2, whatever the log level. A failure still raises."""
    original = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)


def _silence_libraries() -> None:
    import ray.data

    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    context.print_on_execution_start = False
    context.execution_options.preserve_order = True
    for name in ("ray", "ray.data", "ray.train"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # Serve sets its logger's level anew when it starts.
    logging.getLogger("ray.serve").disabled = True
    warnings.filterwarnings("ignore", module=r"ray\.")
    warnings.filterwarnings("ignore", category=ray.util.annotations.RayDeprecationWarning)
