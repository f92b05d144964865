"""The deployment that holds the reviews: it plans a slate, asks the models, and checks what they say."""

import asyncio
from contextlib import suppress

from ray.exceptions import RayActorError
from ray.serve.exceptions import DeploymentUnavailableError
from ray.serve.handle import DeploymentHandle

from justirec.grounding.answering import Answering, Plan, Slate, best, supported, to_rank
from justirec.grounding.corpus import Corpus
from justirec.results import Answer
from justirec.serving.calls import ModelFailure, call
from justirec.serving.current import Current

_REMEMBERED_SCORES = 200_000
_DOWN = (TimeoutError, RayActorError, DeploymentUnavailableError, ModelFailure)


class Justifying:
    def __init__(self, where: str, labelling: DeploymentHandle, generators: dict[str, DeploymentHandle]) -> None:
        self.answering = Current(where, lambda run: Answering(Corpus(run)))
        self.rank, self.propose = labelling.rank, {name: handle.propose for name, handle in generators.items()}
        # Few sentences can be said of an item, so the classifier soon has nothing new to see.
        self.scores: dict[str, float] = {}

    async def justify(self, request: tuple[Slate, float]) -> tuple[str, list[Answer]]:
        """The request has the seconds to wait for a model, after which the answers are quotes."""
        (slate, patience), (version, answering) = request, self.answering.now
        plans = await asyncio.to_thread(answering.plan, slate)
        with suppress(*() if slate.unchecked else _DOWN):
            async with asyncio.timeout(patience):
                return version, await self._generated(slate, plans)
        return version, [plan.fallback for plan in plans]

    async def _generated(self, slate: Slate, plans: list[Plan]) -> list[Answer]:
        prompts = [plan.prompt for plan in plans if plan.prompt]
        proposals = iter(await call(self.propose[str(slate.model)], prompts) if prompts else ())
        choices = [supported(plan, next(proposals)) if plan.prompt else {} for plan in plans]
        scores = {sentence: self.scores.get(sentence, -1) for sentence in to_rank(choices)}
        if new := [sentence for sentence, score in scores.items() if score < 0]:
            scores.update(zip(new, await call(self.rank, new), strict=True))
            if len(self.scores) > _REMEMBERED_SCORES:
                self.scores.clear()
            self.scores.update(scores)
        return [best(plan, choice, scores) for plan, choice in zip(plans, choices, strict=True)]
