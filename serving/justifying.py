"""The deployment that answers. It is a `Justifier` whose models are the other deployments."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import Any

import orjson
import pyarrow as pa
from ray.exceptions import RayActorError
from ray.serve.exceptions import DeploymentUnavailableError
from ray.serve.handle import DeploymentHandle

from justirec.answers.justifier import Justifier
from justirec.errors import JustirecError
from justirec.generators.examples import Row
from justirec.serving.calls import ModelFailure, Replica, call, unless_an_error
from justirec.serving.schemas import JustifyRequest

MOST_REQUESTS = 64
# Of all the requests that the ingress is answering itself. It has no time for others while it works on them.
_MOST_ITEMS_IN_HAND = 24
_DOWN = (TimeoutError, RayActorError, DeploymentUnavailableError, ModelFailure)


@dataclass
class _Request:
    loop: asyncio.AbstractEventLoop
    # The seconds after which the writer stands in for a generator, if it may.
    patience: float | None = None
    # Each model that was done without, and why.
    fallbacks: list[tuple[str, str]] = field(default_factory=list)


_request: ContextVar[_Request] = ContextVar("request")


class Justifying(Replica):
    def __init__(self, where: str, classifier: DeploymentHandle, generators: dict[str, DeploymentHandle]) -> None:
        self.justifier = Justifier(where, _DeployedModels(classifier, generators))
        # A thread for each request, so that those which wait for a model hold up no other.
        self.threads = ThreadPoolExecutor(MOST_REQUESTS)

    async def justify(self, asked: tuple[JustifyRequest, float | None]) -> Any:
        """The reply's JSON, which travels faster than its objects would, and the fallbacks."""
        request, patience = asked
        _request.set(_Request(asyncio.get_running_loop(), patience))
        return await self._on_a_thread(self._justify, request)

    async def look_up(self, asked: tuple[Any, ...]) -> Any:
        """The name of one of the `Justifier`'s other methods, and its arguments."""
        _request.set(_Request(asyncio.get_running_loop()))
        return await self._on_a_thread(getattr(self.justifier, asked[0]), *asked[1:])

    def _justify(self, request: JustifyRequest) -> tuple[bytes, list[tuple[str, str]]]:
        slate = request.user_id, request.item_ids, request.history or ()
        version, (answers,) = self.justifier.justify_slates([slate], request)
        return orjson.dumps({"version": version, "answers": answers}), _request.get().fallbacks

    async def _on_a_thread(self, work: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return await asyncio.get_running_loop().run_in_executor(self.threads, copy_context().run, work, *arguments)
        except (JustirecError, ModelFailure) as error:
            return error


class Answering:
    """A hop takes longer than most answers do, so the ingress gives them itself until it falls behind."""

    def __init__(self, own: Justifying, deployed: DeploymentHandle) -> None:
        self._own, self._items_in_hand = own, 0
        self._deployed = {"justify": deployed.justify, "look_up": deployed.look_up}

    async def ask(self, method: str, asked: Any, items: int | None) -> Any:
        """`items` is the size of a request that needs no model, and None for any other."""
        if items is None or self._items_in_hand + items > _MOST_ITEMS_IN_HAND:
            return await call(self._deployed[method], asked)
        self._items_in_hand += items
        try:
            return unless_an_error(await getattr(self._own, method)(asked))
        finally:
            self._items_in_hand -= items


class _DeployedModels:
    def __init__(self, classifier: DeploymentHandle, generators: dict[str, DeploymentHandle]) -> None:
        self._statements, self._rank = classifier.statements, classifier.rank
        self._propose = {name: handle.propose for name, handle in generators.items()}

    def statements(self, history: Sequence[str]) -> pa.Table:
        # Never done without: it may hold an allergy.
        return _wait_for(call(self._statements, list(history)))

    def propose(self, model: str, prompts: list[Row]) -> list[list[str]]:
        return _or_else(model, call(self._propose[model], (model, prompts)), [[] for _ in prompts])

    def score(self, sentences: list[str]) -> list[float]:
        return _or_else("classifier", call(self._rank, sentences), [0.0] * len(sentences))


def _wait_for(reply: Any) -> Any:
    return asyncio.run_coroutine_threadsafe(reply, _request.get().loop).result()


def _or_else(model: str, reply: Any, fallback: list) -> list:
    request = _request.get()
    try:
        return _wait_for(asyncio.wait_for(reply, request.patience))
    except _DOWN as error:
        if request.patience is None:
            raise
        request.fallbacks.append((model, str(error) if isinstance(error, ModelFailure) else type(error).__name__))
        return fallback
