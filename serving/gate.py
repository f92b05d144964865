"""What every request to the API passes: a limit on those in progress, a deadline, and Prometheus metrics."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from justirec.config import ServeSettings


class Overloaded(Exception):
    pass


class Gate:
    def __init__(self, settings: ServeSettings) -> None:
        self.settings, self.inside = settings, 0
        own: dict[str, Any] = {"namespace": "justirec", "registry": CollectorRegistry()}
        self.registry = own["registry"]
        self.requests = Counter("requests", "Requests to the models.", ["route", "outcome"], **own)
        self.answers = Counter("answers", "Answers given.", ["kind"], **own)
        self.seconds = Histogram("request_seconds", "Time to a reply.", ["route"], **own)
        Gauge("requests_in_progress", "Requests that are waiting or running.", **own).set_function(lambda: self.inside)

    @asynccontextmanager
    async def admit(self, route: str) -> AsyncIterator[None]:
        if self.inside >= self.settings.queue:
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
