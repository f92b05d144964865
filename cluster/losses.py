"""Going on after a node is lost.

Ray would wait for the node's actors to come back, which a fixed cluster has no room for. Every command continues from
what it has written, so the command is simply run again, sized for the nodes that are left. A process that is not ours
is never replaced, and is left to Ray's retries.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import ray

from justirec.cluster import process
from justirec.cluster.internals import was_scaled_down
from justirec.progress import console

_RESTARTS = "JUSTIREC_RESTARTS"
# So that work which itself kills nodes comes to an end.
_MOST_RESTARTS = 10


def restarts() -> int:
    return int(os.environ.get(_RESTARTS, 0))


@contextmanager
def restarting_on_loss() -> Iterator[None]:
    if not process.is_ours():
        yield
        return
    earlier, ended = _lost().keys(), threading.Event()

    def look() -> None:
        if lost := [node for name, node in _lost().items() if name not in earlier]:
            _restart(lost)

    def watch() -> None:
        while not ended.wait(1):
            look()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except Exception:
        look()
        raise
    finally:
        ended.set()
        watcher.join()


def _lost() -> dict[str, dict]:
    return {node["NodeID"]: node for node in ray.nodes() if not node["Alive"] and not was_scaled_down(node)}


def _restart(lost: list[dict]) -> None:
    news = f"the node {lost[0]['NodeID'][:8]} at {lost[0]['NodeManagerAddress']} was lost"
    if restarts() >= _MOST_RESTARTS:
        console.print(f"justirec: {news}, after {_MOST_RESTARTS} others; is memory short? Run it again to continue")
        os._exit(1)
    console.print(f"{news}; going on from what is saved")
    sys.stdout.flush()
    os.environ[_RESTARTS] = str(restarts() + 1)
    # Ray ends this driver's actors when its sockets close.
    for descriptor in (int(file.name) for file in Path("/dev/fd").iterdir()):
        with suppress(OSError):
            os.set_inheritable(descriptor, descriptor <= 2)
    os.execv(sys.executable, [sys.executable, *process.python_arguments()])
