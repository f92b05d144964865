"""The Ray that a command runs on: one that is running here already, the user's cluster, or a private one.

Ray reads several settings when it is imported, so a session must begin before anything imports it.
"""

import logging
import os
import signal
import socket
import sys
import uuid
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import justirec
from justirec.cluster import packages
from justirec.cluster.internals import forbid_automatic_init, stop_executions, without_spare_bundles
from justirec.cluster.local import LocalCluster
from justirec.cluster.private import ON_LOOPBACK, private_ray
from justirec.errors import JustirecError

_QUIET_AND_QUICK = {
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
    "RAY_DATA_PARQUET_FOOTER_NUM_ACTORS": "1",
    "RAY_TRAIN_HEALTH_CHECK_INTERVAL_S": "0.5",
    # A process that would take seconds to start, for notices that nothing here reads.
    "RAY_TRAIN_ENABLE_PREEMPTION_WATCHER": "0",
    "RAY_SERVE_LOG_TO_STDERR": "0",
    # A dead proxy is replaced after three failed checks, which are otherwise 10 seconds apart.
    "RAY_SERVE_PROXY_HEALTH_CHECK_PERIOD_S": "0.5",
    "TOKENIZERS_PARALLELISM": "false",
    # torch gets each large tensor anew from the system, and small pages make that a fifth of a training step.
    "THP_MEM_ALLOC_ENABLE": "1",
    # A worker that was given no GPU must not see its node's.
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "1",
}


@contextmanager
def ray_session(address: str | None = None, cpus: int | None = None) -> Iterator[None]:
    """Connect to `address` or RAY_ADDRESS; with neither, start a private Ray on `cpus` CPUs (default: all).

    A Ray that this process has already started or joined is used as it is, and left as it was.
    """
    with ExitStack() as session:
        if not ray_is_running():
            os.environ.update(_QUIET_AND_QUICK, RAY_ENABLE_AUTO_CONNECT="0")
            # At "error", Ray's core complains of a harmless trait of every Ray Data actor pool.
            os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
            address = cluster_address(address)
            with _native_stderr_muted():
                session.enter_context(_connected(address) if address else private_ray(cpus))
            forbid_automatic_init()
            _silence_libraries()
            # Ray's own handler would exit without unwinding.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        session.enter_context(_own_data_context())
        try:
            yield
        except Exception as error:
            if mistake := _users_mistake(error):
                raise mistake from None
            raise


def ray_is_running() -> bool:
    return "ray" in sys.modules and sys.modules["ray"].is_initialized()


def cluster_address(given: str | None) -> str | None:
    """None means a private Ray."""
    address = given or os.environ.get("RAY_ADDRESS")
    return None if address in ("", "local") else address


def _users_mistake(error: BaseException | None) -> Exception | None:
    """The bad input or full disk that stopped a worker, out of the layers that Ray wraps round it."""
    if error is None or (isinstance(error, JustirecError | OSError) and not hasattr(error, "cause")):
        return error
    inner = [getattr(error, "cause", None), error.__cause__, *getattr(error, "worker_failures", {}).values()]
    return next(filter(None, map(_users_mistake, inner)), None)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    _check_reachable(address)
    if local := LocalCluster.at(address):
        os.environ.update(ON_LOOPBACK, RAY_AUTH_TOKEN=local.token)
    # A job has settings of its own, and Ray refuses to add to them unasked.
    os.environ["RAY_OVERRIDE_JOB_RUNTIME_ENV"] = "1"
    import ray

    is_uploaded = packages.REQUIREMENTS in os.environ
    code = {} if is_uploaded else {"py_modules": [justirec], "excludes": ["__pycache__"]}
    try:
        ray.init(address, runtime_env=code | {"env_vars": _QUIET_AND_QUICK}, logging_level="ERROR", log_to_driver=False)
    except ray.exceptions.AuthenticationError as error:
        advice = "set RAY_AUTH_TOKEN to the cluster's own or, if it has none, RAY_AUTH_MODE=disabled"
        raise JustirecError(f"cannot join the Ray cluster at {address} with this token; {advice}") from error
    except (ConnectionError, RuntimeError, ValueError) as error:
        advice = "run this on one of its nodes, with the same Ray and Python, or use `justirec submit`"
        raise JustirecError(f"cannot join the Ray cluster at {address} ({str(error)[:400]}); {advice}") from error
    try:
        yield
    finally:
        ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray would try a wrong address for minutes."""
    host, _, port = address.rpartition(":")
    if address == "auto":
        return
    if "://" in address or not port.isdigit():
        raise JustirecError(
            f"{address} is not a head node's HOST:PORT, as `ray start` prints it; "
            "for a dashboard's address, use `justirec submit --address URL -- COMMAND`"
        )
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except OSError as error:
        raise JustirecError(f"nothing answers at {address}; check the address, and that the cluster is up") from error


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


@contextmanager
def _own_data_context() -> Iterator[None]:
    """Our datasets get settings of their own, and none of them runs on after the session."""
    from ray.data import DataContext

    context, mark = DataContext.get_current().copy(), f"justirec-{uuid.uuid4().hex}"
    context.enable_progress_bars = context.print_on_execution_start = False
    context.execution_options.preserve_order = True
    context.set_config(mark, True)
    try:
        with DataContext.current(context), without_spare_bundles():
            yield
    finally:
        stop_executions(mark)


def _silence_libraries() -> None:
    # Importing it sets its logger's level.
    import ray.data

    for name in ("ray", "ray.data", "ray.train"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # Serve sets its logger's level anew when it starts.
    logging.getLogger("ray.serve").disabled = True
    warnings.filterwarnings("ignore", module=r"ray\.")
    warnings.filterwarnings("ignore", category=ray.util.annotations.RayDeprecationWarning)
