"""The model deployments. Each batches whole requests, and computes off its event loop so as to stay responsive."""

import asyncio
from itertools import islice

from ray import serve

from justirec.config import Workers
from justirec.justifier import Justifier, Slate
from justirec.results import Answer, Edu
from justirec.storage import Location

# No waiting for company: requests that arrive while one batch computes form the next.
_batched = serve.batch(max_batch_size=32, batch_wait_timeout_s=0)


class Labelling:
    def __init__(self, run: Location, workers: Workers) -> None:
        from justirec.hardware import match_threads
        from justirec.labeller import Labeller

        match_threads(workers)
        self.labeller = Labeller.from_run(run)

    @_batched
    async def label(self, requests: list[tuple[list[str], bool]]) -> list[list[list[Edu]]]:
        return await asyncio.to_thread(self._label, requests)

    def _label(self, requests: list[tuple[list[str], bool]]) -> list[list[list[Edu]]]:
        results = {
            every: iter(
                self.labeller.label([text for texts, asked in requests if asked == every for text in texts], every)
            )
            for every in (False, True)
        }
        return [list(islice(results[every], len(texts))) for texts, every in requests]


class Justifying:
    def __init__(self, run: Location, workers: Workers) -> None:
        from justirec.hardware import match_threads

        match_threads(workers)
        self.justifier = Justifier.load(run)

    @_batched
    async def justify(self, slates: list[Slate]) -> list[list[Answer]]:
        return await asyncio.to_thread(self.justifier.justify_slates, slates)
