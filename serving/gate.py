"""What every request to the API passes: a limit on those in progress, a deadline, and Prometheus metrics."""

import asyncio
import gc
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date
from typing import Any

import psutil
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from justirec.config import ServeSettings

_DAYS = (7, 30, 90, 365, 730, 1825, 3650)
_SECONDS_TO_SEND_REPLIES = 0.5


class Overloaded(Exception):
    pass


class Gate:
    def __init__(self, settings: ServeSettings) -> None:
        self.settings, self.inside, self._was_full = settings, 0, False
        own: dict[str, Any] = {"namespace": "justirec", "registry": CollectorRegistry()}
        self.registry = own["registry"]
        self.requests = Counter("requests", "Requests to the models.", ["route", "outcome"], **own)
        self.answers = Counter("answers", "Answers given.", ["kind"], **own)
        self.refusals = Counter("refusals", "Items that got no answer.", ["code"], **own)
        self.personal = Counter("personal_answers", "Answers that have a `because`.", **own)
        self.fallbacks = Counter("fallbacks", "Requests answered without a model.", ["model", "cause"], **own)
        self._unreported: dict[tuple[str, str], int] = {}
        self.evidence_age = Histogram("evidence_age_days", "Of an answer's newest evidence.", buckets=_DAYS, **own)
        self.seconds = Histogram("request_seconds", "Time to a reply.", ["route"], **own)
        Gauge("requests_in_progress", "Requests that are waiting or running.", **own).set_function(lambda: self.inside)

    def count(self, answer: dict[str, Any]) -> None:
        """An `Answer` as it is sent."""
        self.answers.labels(answer["kind"]).inc()
        self.personal.inc(answer["because"] is not None)
        if answer["code"]:
            self.refusals.labels(answer["code"]).inc()
        if days := [cited["time"] for cited in answer["evidence"] if cited["time"]]:
            self.evidence_age.observe((date.today() - date.fromisoformat(max(days))).days)

    def count_fallback(self, model: str, cause: str) -> None:
        self.fallbacks.labels(model, cause).inc()
        self._unreported[model, cause] = self._unreported.get((model, cause), 0) + 1
        logging.getLogger("ray.serve").error("answered without %s: %s", model, cause)

    def take_warnings(self) -> list[str]:
        """A line for each kind of fallback since the last call."""
        counts, self._unreported = self._unreported, {}
        return [f"{model} failed ({cause}); requests answered without it: {n}" for (model, cause), n in counts.items()]

    @asynccontextmanager
    async def admit(self, route: str) -> AsyncIterator[None]:
        if self.inside >= self.settings.queue:
            self._was_full = True
            self.requests.labels(route, "queue_full").inc()
            raise Overloaded("the queue is full; try again")
        self.inside += 1
        began, outcome = time.monotonic(), "failed"
        try:
            async with asyncio.timeout(self.settings.deadline):
                yield
            outcome = "ok"
        except TimeoutError:
            outcome = "deadline"
            raise Overloaded(f"no reply within {self.settings.deadline:g} seconds; try again") from None
        finally:
            self.inside -= 1
            self.requests.labels(route, outcome).inc()
            self.seconds.labels(route).observe(time.monotonic() - began)
            if self._was_full and not self.inside:
                self._was_full = False
                asyncio.get_running_loop().call_later(_SECONDS_TO_SEND_REPLIES, _give_memory_back)


def _give_memory_back() -> None:
    """An overload leaves cycles that Python would collect late, and holes in the heap that the next would add to."""
    gc.collect()
    # psutil has it from 7.2, and not for every C library.
    if hasattr(psutil, "heap_trim"):
        psutil.heap_trim()
