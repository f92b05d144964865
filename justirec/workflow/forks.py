"""Work of a few seconds on all of this machine's cores. Copies of this process start at once, which Ray does not."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from justirec.cluster import process
from justirec.cluster.session import ray_is_running
from justirec.errors import JustirecError

# A container may see far more cores than it is allowed to use.
_MOST = 8


def cores_to_fork(cpus: int | None) -> int:
    """Neither Ray's threads, nor a caller's, nor macOS's libraries survive a fork."""
    if sys.platform != "linux" or not process.is_ours() or ray_is_running():
        return 1
    return min(cpus or _MOST, len(os.sched_getaffinity(0)))


def on_forks(pieces: Iterable[Any], work: Callable[[Any], Any], cores: int) -> Iterator[Any]:
    """Results come in order. Only a few pieces are taken ahead."""
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("fork"), _follow_parent)
    waiting = deque[Future]()
    try:
        for piece in pieces:
            waiting.append(pool.submit(work, piece))
            if len(waiting) > 4 * cores:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool as error:
        raise JustirecError("a worker died; if memory is short, lower --cpus") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    def end_with(parent: Any) -> None:
        parent.join()
        os._exit(1)

    # Ctrl-C reaches the parent too, which decides.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()
