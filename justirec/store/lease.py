"""One writer at a time for a run. A writer that is killed holds nobody up for long."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from justirec.errors import JustirecError
from justirec.store.storage import Location

_SECONDS_A_BEAT, _BEATS_MISSED = 2, 4
# Long enough for a writer that is only tidying up.
_SECONDS_FOR_A_LOCK = 3


class Taken(JustirecError):
    pass


@contextmanager
def sole_writer(folder: Location) -> Iterator[None]:
    taken = Taken(f"another justirec command is writing to {folder}; wait for it to end")
    with (_locked if folder.is_local else _leased)(folder / ".lock", taken):
        yield


@contextmanager
def _locked(file: Location, taken: Exception) -> Iterator[None]:
    lock = FileLock(file.path, timeout=_SECONDS_FOR_A_LOCK)
    try:
        lock.acquire()
    except Timeout:
        raise taken from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _leased(file: Location, taken: Exception) -> Iterator[None]:
    """Object stores have no locks. The holder keeps changing a file, and one that stands still is free to take."""

    def content() -> bytes:
        with suppress(FileNotFoundError):
            return file.read_bytes()
        return b""

    def beat() -> None:
        file.write_bytes(holder + str(time.time_ns()).encode())

    def keep() -> None:
        while not ended.wait(_SECONDS_A_BEAT):
            with suppress(OSError):
                beat()

    seen, holder, ended = content(), uuid.uuid4().hex.encode(), threading.Event()
    for _ in range(_BEATS_MISSED if seen else 0):
        time.sleep(_SECONDS_A_BEAT)
        if content() not in (seen, b""):
            raise taken
    beat()
    # Of two that start together, the one whose write landed last goes on.
    time.sleep(_SECONDS_A_BEAT / 4)
    if not content().startswith(holder):
        raise taken
    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        ended.set()
        keeper.join()
        file.remove()
