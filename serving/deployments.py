"""The deployments that hold a model. Each batches whole requests."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

from justirec.config import Workers
from justirec.generators.examples import Row
from justirec.generators.generator import load_generator
from justirec.generators.proposing import propose
from justirec.results import Edu
from justirec.serving.calls import batched, each_apart
from justirec.serving.current import Current


class Labelling:
    def __init__(self, where: str, workers: Workers) -> None:
        from justirec.classifiers.classifier import Classifier
        from justirec.labelling.labeller import Labeller
        from justirec.nn.hardware import match_threads

        match_threads(workers)
        self.labeller, self.ranker = Current(where, lambda run: Labeller.from_run(run.root)), Classifier.load()

    @batched
    async def label(self, requests: list[tuple[list[str], bool]]) -> list[tuple[str, list[list[Edu]]]]:
        return await each_apart(self._label, requests)

    @batched
    async def rank(self, requests: list[list[str]]) -> list[list[float]]:
        return await each_apart(partial(_joined, lambda sentences: self.ranker.score(sentences).tolist()), requests)

    def _label(self, requests: list[tuple[list[str], bool]]) -> list[tuple[str, list[list[Edu]]]]:
        version, labeller = self.labeller.now
        results = {
            every: iter(
                _joined(partial(labeller.label, all=every), [texts for texts, asked in requests if asked == every])
            )
            for every in (False, True)
        }
        return [(version, next(results[every])) for _, every in requests]


class Generating:
    def __init__(self, where: str, name: str, workers: Workers) -> None:
        from justirec.answers.expander import Expander
        from justirec.generators.names import GENERATORS
        from justirec.nn.hardware import match_threads

        def load(run: Any) -> tuple[Any, Any]:
            expander = Expander(run, name) if GENERATORS[name].changes.get("summary") else None
            return expander.generator if expander else load_generator(run, name), expander

        match_threads(workers)
        self.model = Current(where, load)

    @batched
    async def propose(self, requests: list[list[Row]]) -> list[list[list[str]]]:
        _, (generator, _) = self.model.now
        return await each_apart(partial(_joined, partial(propose, generator)), requests)

    @batched
    async def expand(self, prompts: list[Row]) -> list[tuple[str, str]]:
        version, (_, expander) = self.model.now
        return await each_apart(lambda some: [(version, text) for text in expander.expand_all(some)], prompts)


def _joined(work: Callable[[list], list], requests: list[list]) -> list[list]:
    """`work` on all the requests' elements at once."""
    results = iter(work([element for request in requests for element in request]))
    return [list(islice(results, len(request))) for request in requests]
