"""The deployment that answers. It is a `Justifier` whose models are the other deployments."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import Any

import pyarrow as pa
from ray.exceptions import RayActorError
from ray.serve.exceptions import DeploymentUnavailableError
from ray.serve.handle import DeploymentHandle

from justirec.answers.justifier import Justifier
from justirec.errors import JustirecError
from justirec.generators.examples import Row
from justirec.serving.calls import ModelFailure, call
from justirec.serving.schemas import JustifyRequest

MOST_REQUESTS = 64
_DOWN = (TimeoutError, RayActorError, DeploymentUnavailableError, ModelFailure)
# The request's event loop, and the seconds after which the writer stands in for a generator, if it may.
_request: ContextVar[tuple[asyncio.AbstractEventLoop, float | None]] = ContextVar("request")


class Justifying:
    def __init__(self, where: str, classifier: DeploymentHandle, generators: dict[str, DeploymentHandle]) -> None:
        self.justifier = Justifier(where, _DeployedModels(classifier, generators))
        # A thread for each request, so that those which wait for a model hold up no other.
        self.threads = ThreadPoolExecutor(MOST_REQUESTS)

    async def justify(self, asked: tuple[JustifyRequest, float | None]) -> Any:
        request, patience = asked
        _request.set((asyncio.get_running_loop(), patience))
        slate = request.user_id, request.item_ids, request.history or ()
        return await self._on_a_thread(self.justifier.justify_slates, [slate], request)

    async def look_up(self, asked: tuple[Any, ...]) -> Any:
        """The name of one of the `Justifier`'s other methods, and its arguments."""
        _request.set((asyncio.get_running_loop(), None))
        return await self._on_a_thread(getattr(self.justifier, asked[0]), *asked[1:])

    async def _on_a_thread(self, work: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return await asyncio.get_running_loop().run_in_executor(self.threads, copy_context().run, work, *arguments)
        # Returned, since Ray would wrap it in a traceback.
        except (JustirecError, ModelFailure) as error:
            return error


class _DeployedModels:
    def __init__(self, classifier: DeploymentHandle, generators: dict[str, DeploymentHandle]) -> None:
        self._statements, self._rank = classifier.statements, classifier.rank
        self._propose = {name: handle.propose for name, handle in generators.items()}

    def statements(self, history: Sequence[str]) -> pa.Table:
        # Never done without: it may hold an allergy.
        return _wait_for(call(self._statements, list(history)))

    def propose(self, model: str, prompts: list[Row]) -> list[list[str]]:
        return _or_else(self._propose[model], prompts, [])

    def score(self, sentences: list[str]) -> list[float]:
        return _or_else(self._rank, sentences, 0.0)


def _wait_for(reply: Any) -> Any:
    return asyncio.run_coroutine_threadsafe(reply, _request.get()[0]).result()


def _or_else(method: DeploymentHandle, rows: list, blank: Any) -> list:
    patience = _request.get()[1]
    try:
        return _wait_for(asyncio.wait_for(call(method, rows), patience))
    except _DOWN as error:
        if patience is None:
            raise
        logging.getLogger("ray.serve").error("a model did not reply (%s); the writer stands in", type(error).__name__)
        return [blank] * len(rows)
