"""Why an item suits a user: a generated sentence if the item's reviews support it, else a quote, else nothing."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import pyarrow as pa

from justirec.aspects.inflection import singular
from justirec.errors import JustirecError
from justirec.generators.examples import Row
from justirec.grounding.corpus import Corpus, Item, User, references
from justirec.grounding.planner import Planner
from justirec.grounding.quotes import best_quote, evidence
from justirec.grounding.support import FEWEST_VOICES, claim, opens_as_reviewers_do, substance, supporters
from justirec.results import Answer, Edu
from justirec.run_folder import RunFolder
from justirec.storage import Location
from justirec.text.vocabulary import lower_tokens

if TYPE_CHECKING:
    from justirec.labeller import Labeller

_MOST_EVIDENCE = 3
_ASPECTS_TRIED = 10


@dataclass(frozen=True)
class Slate:
    """One user's items, in the order in which they will be shown."""

    user_id: str | None
    item_ids: Sequence[str]
    # Every EDU of each review in the user's history.
    history: Sequence[Sequence[Edu]] = ()
    aspect: str | None = None
    model: str | None = None


@dataclass(frozen=True)
class _Plan:
    """An aspect with its evidence, and the answer to give if no generated sentence is supported."""

    fallback: Answer
    praise: list[Row]
    user: User
    item: Item
    model: str | None


class Justifier:
    def __init__(self, run: RunFolder) -> None:
        self.run = run
        self.corpus = Corpus(run)
        self.planner = Planner(self.corpus)
        self.generators = {}
        for name in run.trained_generators():
            # torch is imported only for a run that needs it.
            from justirec.generators.generator import Generator

            self.generators[name] = Generator.load(run.model(name))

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
    ) -> list[Answer]:
        """One answer for each item, in order. `history` holds raw reviews by the user that the run lacks."""
        items = None if isinstance(item_ids, str) else list(item_ids)
        if items is None or not all(isinstance(name, str) for name in [*items, "" if user_id is None else user_id]):
            raise JustirecError("ids are strings, and item_ids is a list of them")
        labelled = self._labeller.label(history, all=True) if history else []
        return self.justify_slates([Slate(user_id, items, labelled, aspect, model)])[0]

    def justify_slates(self, slates: Sequence[Slate]) -> list[list[Answer]]:
        """Several slates at once, which share the generator's batches."""
        plans = [plan for slate in slates for plan in self._plan_slate(slate)]
        answers = [plan.fallback for plan in plans]
        for name, generator in self.generators.items():
            wanted = {place: plan for place, plan in enumerate(plans) if plan.model == name and _could_generate(plan)}
            subjects = [_subject(plan) for plan in wanted.values()]
            examples = {
                "user_references": [plan.user.references for plan in wanted.values()],
                "item_references": [plan.item.references for plan in wanted.values()],
            }
            beams = generator.candidates(pa.table(examples), [f"the {subject}" for subject in subjects])
            for (place, plan), subject, beam in zip(wanted.items(), subjects, beams, strict=True):
                answers[place] = _best_supported(plan, subject, beam)
        remaining = iter(answers)
        return [[next(remaining) for _ in slate.item_ids] for slate in slates]

    @cached_property
    def _labeller(self) -> "Labeller":
        from justirec.labeller import Labeller

        return Labeller.from_run(self.run.root)

    def _plan_slate(self, slate: Slate) -> list[_Plan]:
        model = choose_generator(slate.model, list(self.generators))
        user = _with_history(self.corpus.user(slate.user_id), slate.history)
        asked = re.sub(r"[\w'’]+", lambda word: singular(word[0]), " ".join((slate.aspect or "").split()))
        plans, used = [], Counter[str]()
        for item_id in slate.item_ids:
            item = self.corpus.item(item_id)
            aspects = [aspect for aspect in self.planner.ranked(item, user, used) if not asked or aspect == asked]
            fallback, praise = _quote(item_id, item, aspects, asked)
            used.update([fallback.aspect or ""])
            plans.append(_Plan(fallback, praise, user, item, model))
        return plans


def choose_generator(asked: str | None, trained: Sequence[str]) -> str | None:
    if asked is not None and asked not in trained:
        raise JustirecError(f"this run has no trained generator {asked!r}; it has: {', '.join(trained) or 'none'}")
    return asked or next(iter(trained), None)


def _with_history(user: User, history: Sequence[Sequence[Edu]]) -> User:
    if not history:
        return user
    interests = Counter(aspect for review in history for aspect in {name for edu in review for name in edu.aspects})
    written = [edu.text for review in history for edu in review if edu.dropped is None]
    return User(user.interests + interests, references(pa.table({"text": written + user.references})))


def _quote(item_id: str, item: Item, aspects: list[str], asked: str) -> tuple[Answer, list[Row]]:
    """A quote on the best aspect that has one, with all the praise of that aspect."""
    for aspect in aspects[:_ASPECTS_TRIED]:
        praise = item.praise_of(aspect)
        if quote := best_quote(praise):
            return Answer(item_id, quote.text, "quote", aspect, None, item.support[aspect], [quote]), praise
    if aspects:
        reason = "no praise of this item can be shown on its own"
        return Answer(item_id, None, "none", aspects[0], None, item.support[aspects[0]], [], reason), item.praise_of(
            aspects[0]
        )
    if not item.references:
        reason = "the run has no justification of this item"
    else:
        reason = f"this item's reviews do not mostly praise {'that' if asked else 'any'} aspect"
    return Answer(item_id, None, "none", reason=reason), []


def _could_generate(plan: _Plan) -> bool:
    return len({row["voice"] for row in plan.praise}) >= FEWEST_VOICES


def _subject(plan: _Plan) -> str:
    """The planned aspect as this item's reviewers most often spell it: "strings", not "string"."""
    aspect = tuple(map(singular, lower_tokens(plan.fallback.aspect or "")))
    runs = (
        words[first : first + len(aspect)]
        for words in (claim(row["text"]) for row in plan.praise)
        for first in range(len(words))
    )
    spellings = Counter(run for run in runs if tuple(map(singular, run)) == aspect)
    return " ".join(spellings.most_common(1)[0][0] if spellings else aspect)


def _best_supported(plan: _Plan, subject: str, beam: list[str]) -> Answer:
    """Of the supported sentences, the one that says most; the generator's order settles ties."""
    for sentence in sorted(beam, key=substance, reverse=True):
        rows = supporters(sentence, len(claim(subject)), plan.praise)
        if len(rows) >= FEWEST_VOICES and opens_as_reviewers_do(sentence, subject, plan.praise):
            cited = [evidence(row) for row in rows[:_MOST_EVIDENCE]]
            return replace(
                plan.fallback, text=sentence, kind="generated", model=plan.model, evidence=cited, reason=None
            )
    return plan.fallback
