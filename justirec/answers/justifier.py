"""Why an item suits a user: a generated sentence if the item's reviews support it, else a quote, else nothing."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Self

import pyarrow as pa

from justirec.errors import JustirecError
from justirec.generators.generator import load_generator
from justirec.generators.names import choose_generator, with_variants
from justirec.generators.proposing import propose
from justirec.grounding.answering import Answering, Slate, best, supported, to_rank
from justirec.grounding.corpus import Corpus, Ids
from justirec.results import Answer
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location

if TYPE_CHECKING:
    from justirec.classifiers.classifier import Classifier
    from justirec.labelling.labeller import Labeller


class Justifier:
    def __init__(self, run: RunFolder, without: pa.Array | None = None, only: Ids | None = None) -> None:
        """`without` and `only` are those of `Corpus`."""
        self.run = run
        with run.reading() as self.version:
            self.answering = Answering(Corpus(run, without, only))
            self.generators = with_variants(run.trained_generators())
        # torch is imported only when a generator is needed.
        self._generator = cache(partial(load_generator, run))

    @classmethod
    def load(cls, run: str | Path | Location) -> Self:
        """Any labelled run will do; with no trained generator, the answers are quotes."""
        return cls(RunFolder.open(run, needs="label"))

    def justify(
        self,
        user_id: str | None,
        item_ids: Iterable[str],
        history: Sequence[str] = (),
        aspect: str | None = None,
        model: str | None = None,
        seed: int = 0,
        unchecked: bool = False,
    ) -> list[Answer]:
        """One answer for each item, in order. `history` holds raw reviews by the user that the run lacks."""
        items = None if isinstance(item_ids, str) else list(item_ids)
        if items is None or not all(isinstance(name, str) for name in [*items, "" if user_id is None else user_id]):
            raise JustirecError("ids are strings, and item_ids is a list of them")
        model = choose_generator(model, self.generators, required=unchecked)
        labelled = self._labeller.label(history, all=True) if history else []
        return self.justify_slates([Slate(user_id, items, labelled, aspect, model, seed, unchecked)])[0]

    def justify_slates(self, slates: Sequence[Slate]) -> list[list[Answer]]:
        """Several slates at once, which share the models' batches."""
        plans = [plan for slate in slates for plan in self.answering.plan(slate)]
        choices: list[dict[str, Answer]] = [{} for _ in plans]
        for name in {plan.model for plan in plans if plan.model}:
            prompts = {place: plan.prompt for place, plan in enumerate(plans) if plan.model == name and plan.prompt}
            for place, sentences in zip(prompts, propose(self._generator(name), list(prompts.values())), strict=True):
                choices[place] = supported(plans[place], sentences)
        sentences = to_rank(choices)
        scores = dict(zip(sentences, self._ranker.score(sentences).tolist(), strict=True)) if sentences else {}
        answers = (best(plan, choice, scores) for plan, choice in zip(plans, choices, strict=True))
        return [list(islice(answers, len(slate.item_ids))) for slate in slates]

    @cached_property
    def _ranker(self) -> "Classifier":
        """The bundled one, whatever labelled the run: it is fast, and it is always there."""
        from justirec.classifiers.classifier import Classifier

        return Classifier.load()

    @cached_property
    def _labeller(self) -> "Labeller":
        from justirec.labelling.labeller import Labeller

        return Labeller.from_run(self.run.root)
