"""Following a pass over a run's shards."""

from collections.abc import Callable, Iterator
from typing import Any

from justirec.errors import JustirecError
from justirec.labelling.reading import Shard
from justirec.pipelines.stages import Failure
from justirec.progress import Stage


class Crashed(JustirecError):
    def __init__(self, shards: list[str], error: Exception | None) -> None:
        cause = repr(error) if error else "its worker died; if memory is short, lower --shard-chars or --workers"
        super().__init__(f"labelling keeps failing on {len(shards)} shards, such as {shards[0]}: {cause}")
        self.shards = shards


class Tracker:
    """Shows a pass's progress, and knows which shards did not come through."""

    def __init__(self, stage: Stage, weight: int, units: Callable[[Any], int]) -> None:
        self.stage, self.weight, self.units = stage, max(1, weight), units
        self.done: set[str] = set()
        self.error: Exception | None = None

    def follow(self, results: Iterator[Any]) -> Iterator[Any]:
        weight = 0
        for result in results:
            if isinstance(result, Failure):
                # A full disk or a bad model folder is no row's fault.
                if isinstance(result.error, JustirecError | OSError):
                    raise result.error
                self.error = result.error
                continue
            shard, value = result
            self.done.add(shard.name)
            weight += shard.weight
            self.stage.advance(self.units(value), weight / self.weight)
            yield value

    def check(self, shards: list[Shard]) -> None:
        if lost := [shard.name for shard in shards if shard.name not in self.done]:
            raise Crashed(lost, self.error)
