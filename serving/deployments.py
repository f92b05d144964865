"""The deployments that hold a model. Each batches whole requests."""

import os
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa

from justirec.config import Workers
from justirec.generators.examples import Row
from justirec.generators.generator import load_generator
from justirec.generators.proposing import propose
from justirec.serving.calls import batched, each_apart
from justirec.serving.current import Current


class Classifying:
    def __init__(self, where: str, workers: Workers) -> None:
        _keep_to(workers)
        from justirec.classifiers.classifier import Classifier
        from justirec.labelling.labeller import Labeller

        self.labeller, self.ranker = Current(where, lambda run: Labeller.from_run(run.root)), Classifier.load()

    @batched
    async def label(self, requests: list[tuple[list[str], bool]]) -> list[tuple[str, list]]:
        return await each_apart(self._label, requests)

    @batched
    async def statements(self, histories: list[list[str]]) -> list[pa.Table]:
        return await each_apart(lambda some: list(map(self.labeller.now[1].statements, some)), histories)

    @batched
    async def rank(self, requests: list[list[str]]) -> list[list[float]]:
        return await each_apart(partial(_joined, lambda sentences: self.ranker.score(sentences).tolist()), requests)

    def _label(self, requests: list[tuple[list[str], bool]]) -> list[tuple[str, list]]:
        version, labeller = self.labeller.now
        results = {
            every: iter(
                _joined(partial(labeller.read, all=every), [texts for texts, asked in requests if asked == every])
            )
            for every in (False, True)
        }
        return [(version, next(results[every])) for _, every in requests]


class Generating:
    def __init__(self, where: str, name: str, workers: Workers) -> None:
        _keep_to(workers)
        from justirec.answers.expander import Expander
        from justirec.generators.names import GENERATORS, with_variants

        def load(run: Any) -> tuple[Any, Any]:
            # It has learned from a review that is now forgotten, and must not stay in use as the last one loaded.
            if name not in with_variants(run.trained_generators()):
                return None, None
            expander = Expander(run, name) if GENERATORS[name].expands else None
            return expander.generator if expander else load_generator(run, name), expander

        self.model = Current(where, load)

    @batched
    async def propose(self, requests: list[list[Row]]) -> list[list[list[str]]]:
        _, (generator, _) = self.model.now
        return await each_apart(partial(_joined, partial(propose, generator)), requests)

    @batched
    async def expand(self, prompts: list[Row]) -> list[tuple[str, str]]:
        version, (_, expander) = self.model.now
        return await each_apart(lambda some: [(version, text) for text in expander.expand_all(some)], prompts)


def _keep_to(workers: Workers) -> None:
    """Ray hides no GPU from a replica that has asked for none, unless the cluster was started to."""
    if not workers.gpus:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    from justirec.nn.hardware import match_threads

    match_threads(workers)


def _joined(work: Callable[[list], list], requests: list[list]) -> list[list]:
    """`work` on all the requests' elements at once."""
    results = iter(work([element for request in requests for element in request]))
    return [list(islice(results, len(request))) for request in requests]
