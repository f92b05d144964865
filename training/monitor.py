"""Following a training from the driver: its progress and losses go to the terminal and to TensorBoard."""

import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from tensorboardX import SummaryWriter

from justirec.progress import Stage
from justirec.store.storage import Location


class Monitor:
    def __init__(self, status: Location, stage: Stage, events: Location) -> None:
        self.status, self.stage, self.events = status, stage, events
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._epochs_shown = -1

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.join()

    def finish(self, history: list[dict[str, float]]) -> None:
        self.__exit__()
        self._write_events(history)

    def _follow(self) -> None:
        while not self._ended.wait(1):
            # On an object store, a file that is replaced during a read comes cut short.
            with suppress(OSError, ValueError):
                self._show(self.status.read_json())

    def _show(self, progress: dict[str, Any]) -> None:
        history, (loss, count) = progress["history"], progress["totals"]
        notes = [f"loss {loss / count:.3f}"] if count else []
        self.stage.note = ", ".join([*notes, *map(describe, history[-1:])])
        self.stage.advance(progress["examples"] - self.stage.done)
        self._write_events(history)

    def _write_events(self, history: list[dict[str, float]]) -> None:
        """The whole file each time: an object store cannot append."""
        if not history or len(history) == self._epochs_shown:
            return
        self._epochs_shown = len(history)
        with TemporaryDirectory() as folder:
            with SummaryWriter(folder) as writer:
                for epoch in history:
                    for name in epoch.keys() - {"epoch"}:
                        tag = "train/loss" if name == "train_loss" else f"dev/{name}"
                        writer.add_scalar(tag, epoch[name], epoch["epoch"])
            self.events.write_bytes(next(Path(folder).iterdir()).read_bytes())


def describe(epoch: dict[str, float]) -> str:
    dev = ", ".join(f"{name} {value:.3f}" for name, value in epoch.items() if name not in ("epoch", "train_loss"))
    return f"epoch {epoch['epoch']}" + (f" (dev {dev})" if dev else "")
