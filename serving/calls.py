"""Calls between deployments, and batches in which one request's failure is its own."""

import asyncio
import logging
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from ray import serve
from ray.exceptions import RayActorError
from ray.serve.handle import DeploymentHandle

from justirec.errors import JustirecError

_ATTEMPTS = 3

# No waiting for company: requests that arrive while one batch computes form the next.
batched = serve.batch(max_batch_size=32, batch_wait_timeout_s=0)


class ModelFailure(Exception):
    """Carries only the kind of error, since its message may quote a review."""


class Replica:
    """What the ingress can ask of any deployment."""

    async def ping(self, _: None) -> None:
        pass


async def call(method: DeploymentHandle, argument: Any) -> Any:
    """Serve does not retry a request whose replica died. All of ours are safe to repeat."""
    for attempt in range(1, _ATTEMPTS + 1):
        response = method.remote(argument)
        try:
            result = await response
            break
        except RayActorError:
            if attempt == _ATTEMPTS:
                raise
        except asyncio.CancelledError:
            response.cancel()
            raise
    return unless_an_error(result)


def unless_an_error(result: Any) -> Any:
    """A replica returns an error that it expects, since Ray would wrap a raised one in a traceback."""
    if isinstance(result, ModelFailure | JustirecError):
        raise result
    return result


async def each_apart(work: Callable[[list], Sequence], requests: list) -> list:
    """`work` on the batch, off the event loop. If that fails, on each request alone; one that raised would fail all."""

    def attempt(some: list) -> list:
        try:
            return list(work(some))
        except Exception as error:
            if len(some) > 1:
                return [result for one in some for result in attempt([one])]
            kind, frames = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger("ray.serve").error("a model failed with %s:\n%s", kind, frames)
            return [ModelFailure(kind)]

    return await asyncio.to_thread(attempt, requests)
