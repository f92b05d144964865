"""An answer in three steps: plan it, let a generator propose sentences, and take the best that reviews support.

The steps are apart because a server runs the middle one elsewhere.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from justirec.aspects.inflection import aspect_name, singular
from justirec.generators.examples import Row
from justirec.grounding.claims import Claim, gist
from justirec.grounding.corpus import Corpus, Topic, User, references
from justirec.grounding.planner import Planner
from justirec.grounding.quotes import best_quote, evidence
from justirec.results import Answer, Edu, Support
from justirec.text.voices import letters

_ASPECTS_TRIED, _SECOND_ASPECTS_TRIED, _MOST_CLAIMS = 20, 12, 4
# The first aspect is anchored on the item, so a second may follow the user much more.
_PERSONAL_SECOND = 10


@dataclass(frozen=True)
class Slate:
    """One user's items, in the order in which they will be shown."""

    user_id: str | None
    item_ids: Sequence[str]
    # Every EDU of each review in the user's history.
    history: Sequence[Sequence[Edu]] = ()
    aspect: str | None = None
    # The generator to use; None for quotes alone.
    model: str | None = None
    seed: int = 0
    # Give the generator's own words, whether reviews support them or not.
    unchecked: bool = False


@dataclass(frozen=True)
class Plan:
    # The answer if no generated sentence is supported.
    fallback: Answer
    topic: Topic | None = None
    claims: Sequence[Claim] = ()
    model: str | None = None
    # What the generator is told; None if it is not needed.
    prompt: Row | None = None


class Answering:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.planner = corpus, Planner(corpus)

    def plan(self, slate: Slate) -> list[Plan]:
        user, used = _with_history(self.corpus.user(slate.user_id), slate.history), Counter[str]()
        plans = []
        for item_id in slate.item_ids:
            plans.append(self._plan(slate, user, item_id, used))
            used[plans[-1].fallback.aspect or ""] += 1
        return plans

    def _plan(self, slate: Slate, user: User, item_id: str, used: Counter[str]) -> Plan:
        item, asked = self.corpus.item(item_id), aspect_name(slate.aspect or "")
        aspects = [asked] * (asked in item.profile) if asked else self.planner.ranked(item, user, used)
        fallback, topic = self._fallback(item_id, aspects, bool(asked), bool(slate.model))
        if not slate.model or not (slate.unchecked or (topic and topic.claims)):
            return Plan(fallback)
        claims = _fullest(topic.claims) if topic and not slate.unchecked else []
        if claims and claims[0].substance < 1 and not asked:
            claims = [claims[0] + second for second in self._second(user, item_id, claims[0], used)] or claims
        prompt = {
            "user_id": slate.user_id,
            "item_id": item_id,
            "user_references": user.references,
            "item_references": item.references,
            "persona": user.persona,
            "profile": item.profile[:30],
            "plan": asked or fallback.aspect,
            "seed": slate.seed,
            "texts": [row["text"] for row in topic.praise] if topic else item.references,
            "allowed": None if slate.unchecked else [claim.words for claim in claims],
        }
        return Plan(fallback, topic, claims, slate.model, prompt)

    def _second(self, user: User, item_id: str, first: Claim, used: Counter[str]) -> list[Claim]:
        """Something particular to add, where reviewers agree only that the first aspect is good."""
        for aspect in self.planner.ranked(self.corpus.item(item_id), user, used, _PERSONAL_SECOND)[
            :_SECOND_ASPECTS_TRIED
        ]:
            claims = self.corpus.topic(item_id, aspect).claims
            if (
                claims
                and claims[0].substance >= 1
                and {singular(word) for word in first.words}.isdisjoint(aspect.split())
            ):
                used[aspect] += 1
                return [claim for claim in _fullest(claims) if first.words[-1] not in claim.words]
        return []

    def _fallback(self, item_id: str, aspects: list[str], asked: bool, generating: bool) -> tuple[Answer, Topic | None]:
        """For the best aspect on which there is something to say."""
        item, unquotable = self.corpus.item(item_id), "no praise of this item can be shown on its own"
        # Last, praise that names no aspect: "Works as it should."
        for aspect in [*aspects[:_ASPECTS_TRIED], *([] if asked else [None])]:
            topic = self.corpus.topic(item_id, aspect)
            support = item.support[aspect] if aspect else Support(1, 0)
            if topic.quote:
                return Answer(item_id, topic.quote.text, "quote", aspect, None, support, [topic.quote]), topic
            if topic.claims and generating:
                return Answer(item_id, None, "none", aspect, None, support, [], unquotable), topic
        if aspects:
            return Answer(item_id, None, "none", aspects[0], None, item.support[aspects[0]], [], unquotable), None
        reason = f"this item's reviews do not mostly praise {'that' if asked else 'any'} aspect"
        return Answer(
            item_id, None, "none", reason=reason if item.references else "the run has no justification of this item"
        ), None


def supported(plan: Plan, proposals: Sequence[str]) -> dict[str, Answer]:
    """The answer that each proposal would be, for those that may be given."""
    fallback, answers = plan.fallback, {}
    if plan.prompt and plan.prompt["allowed"] is None:
        own = Answer(fallback.item_id, None, "generated", model=plan.model, checked=False)
        return {sentence: replace(own, text=sentence) for sentence in proposals[:1]}
    by_words = {claim.words: claim for claim in (*(plan.topic.claims if plan.topic else ()), *plan.claims)}
    for sentence in proposals:
        claim = by_words.get(gist(sentence))
        rows = claim.supporters if claim else plan.topic.praise if plan.topic else []
        copied = [row for row in rows if letters(row["text"]) == letters(sentence)]
        if claim and len(copied) != 1:
            cited = [evidence(row) for row in claim.supporters]
            answers[sentence] = replace(
                fallback, text=sentence, kind="generated", model=plan.model, evidence=cited, reason=None
            )
        elif quote := best_quote(copied):
            answers[sentence] = replace(fallback, text=quote.text, kind="quote", evidence=[quote], reason=None)
    return answers


def best(plan: Plan, answers: dict[str, Answer], scores: Mapping[str, float]) -> Answer:
    """By the classifier's `scores`, which a sole answer needs none of. The generator's order settles near ties."""
    return answers[max(answers, key=lambda sentence: round(scores.get(sentence, 0), 2))] if answers else plan.fallback


def to_rank(choices: Sequence[dict[str, Answer]]) -> list[str]:
    return sorted({sentence for answers in choices if len(answers) > 1 for sentence in answers})


def _fullest(claims: list[Claim]) -> list[Claim]:
    """Left to itself, any generator would choose "is good"."""
    return [claim for claim in claims[:_MOST_CLAIMS] if int(claim.substance) == int(claims[0].substance)]


def _with_history(user: User, history: Sequence[Sequence[Edu]]) -> User:
    if not history:
        return user
    interests = Counter(aspect for review in history for aspect in {name for edu in review for name in edu.aspects})
    written = [edu.text for review in history for edu in review if edu.dropped is None]
    return User(user.interests + interests, references(written + user.references))
