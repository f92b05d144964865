"""Rolling in a new run: each replica loads it beside the old one, and then changes over."""

import logging
import threading
import time
from collections.abc import Callable

from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location

_SECONDS_BETWEEN_LOOKS = 2


class Current[Loaded]:
    def __init__(self, where: str, load: Callable[[RunFolder], Loaded]) -> None:
        # A path is resolved each time, as it may be a link. A URI is opened once, since that builds a client.
        self._where, self._load = Location.of(where) if "://" in where else where, load
        self._read()
        threading.Thread(target=self._follow, daemon=True).start()

    def _read(self) -> None:
        run = RunFolder.open(self._where, needs="label")
        with run.reading() as version:
            loaded = self._load(run)
        # One assignment, so that no request sees the two apart.
        self.now: tuple[str, Loaded] = version, loaded

    def _follow(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            try:
                if RunFolder.open(self._where, needs="label").version() != self.now[0]:
                    self._read()
            # Mostly a run that is being written. Whatever it is, the old one still answers.
            except Exception as error:
                logging.getLogger("ray.serve").warning("the run cannot be loaded yet: %s", type(error).__name__)
