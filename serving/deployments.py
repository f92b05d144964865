"""The deployments that hold a model. Each batches whole requests."""

import os
from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from typing import Any

import pyarrow as pa

from justirec.config import Workers
from justirec.generators.examples import Row
from justirec.generators.generator import load_generator
from justirec.generators.names import GENERATORS, with_variants
from justirec.generators.proposing import propose
from justirec.serving.calls import Replica, batched, each_apart
from justirec.serving.current import Current
from justirec.store.run_folder import RunFolder


class Classifying(Replica):
    """The run's labelling models, and the two bundled ones that are too small for a process of their own."""

    def __init__(self, where: str, workers: Workers) -> None:
        _keep_to(workers)
        from justirec.answers.expander import Expander
        from justirec.classifiers.classifier import Classifier
        from justirec.labelling.labeller import Labeller

        self.labeller, self.ranker = Current(where, lambda run: Labeller.from_run(run.root)), Classifier.load()
        self.drafter = Current(where, Expander)

    @batched
    async def label(self, requests: list[tuple[bool, list[str]]]) -> list[tuple[str, list]]:
        """Each request is whether it wants every EDU, and its texts."""
        return await each_apart(partial(_by_key, self._label), requests)

    @batched
    async def statements(self, histories: list[list[str]]) -> list[pa.Table]:
        return await each_apart(lambda some: list(map(self.labeller.now[1].statements, some)), histories)

    @batched
    async def rank(self, requests: list[list[str]]) -> list[list[float]]:
        return await each_apart(partial(_joined, lambda sentences: self.ranker.score(sentences).tolist()), requests)

    @batched
    async def expand(self, requests: list[tuple[str, Row]]) -> list[tuple[str, str]]:
        return await each_apart(partial(_drafts, *self.drafter.now), [prompt for _, prompt in requests])

    def _label(self, every: bool, requests: list[list[str]]) -> list[tuple[str, list]]:
        version, labeller = self.labeller.now
        return [(version, result) for result in _joined(partial(labeller.read, all=every), requests)]


class Generating(Replica):
    """It loads `names` at once, and any other generator when a request first names it."""

    def __init__(self, where: str, names: list[str], workers: Workers) -> None:
        _keep_to(workers)
        self._current = cache(lambda name: Current(where, partial(_generator_and_expander, name)))
        for name in names:
            self._current(name)

    @batched
    async def propose(self, requests: list[tuple[str, list[Row]]]) -> list[list[list[str]]]:
        return await each_apart(partial(_by_key, self._propose), requests)

    @batched
    async def expand(self, requests: list[tuple[str, Row]]) -> list[tuple[str, str]]:
        return await each_apart(partial(_by_key, self._expand), requests)

    def _propose(self, name: str, requests: list[list[Row]]) -> list[list[list[str]]]:
        _, (generator, _) = self._current(name).now
        return _joined(partial(propose, generator), requests)

    def _expand(self, name: str, prompts: list[Row]) -> list[tuple[str, str]]:
        version, (_, expander) = self._current(name).now
        return _drafts(version, expander, prompts)


def _drafts(version: str, expander: Any, prompts: list[Row]) -> list[tuple[str, str]]:
    return [(version, text) for text in expander.expand_all(prompts)]


def _generator_and_expander(name: str, run: RunFolder) -> tuple[Any, Any]:
    from justirec.answers.expander import Expander

    # It has learned from a review that is now forgotten, and must not stay in use as the last one loaded.
    if name not in with_variants(run.trained_generators()):
        return None, None
    expander = Expander(run, name) if GENERATORS[name].expands else None
    return expander.generator if expander else load_generator(run, name), expander


def _keep_to(workers: Workers) -> None:
    """Ray hides no GPU from a replica that has asked for none, unless the cluster was started to."""
    if not workers.gpus:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    from justirec.nn.hardware import match_threads

    match_threads(workers)


def _by_key(work: Callable[[Any, list], list], requests: list[tuple[Any, Any]]) -> list:
    """`work` once for each key, on what the requests with that key ask. The results keep the requests' order."""
    results = {
        key: iter(work(key, [asked for own, asked in requests if own == key])) for key in {key for key, _ in requests}
    }
    return [next(results[key]) for key, _ in requests]


def _joined(work: Callable[[list], list], requests: list[list]) -> list[list]:
    """`work` on all the requests' elements at once."""
    results = iter(work([element for request in requests for element in request]))
    return [list(islice(results, len(request))) for request in requests]
