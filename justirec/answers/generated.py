"""Answers in the words of one of the papers' generators, which writes freely from the point and is then checked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from justirec.answers.catalogue import Catalogue, Item
from justirec.answers.choosing import Slate, highlight
from justirec.config import DatasetSettings
from justirec.generators.examples import Row, references
from justirec.points.checking import in_the_present, supporting
from justirec.points.point import Point
from justirec.results import Answer

if TYPE_CHECKING:
    from justirec.answers.justifier import Models

_MOST_CITED = 4


class Choice(NamedTuple):
    """The writer's answer, and what it was chosen from."""

    answer: Answer
    user_id: str | None
    slate: Slate
    item: Item | None
    points: list[Point]


def rewritten(choices: Sequence[Choice], model: str, models: Models, run: Catalogue) -> list[Answer]:
    """The writer's answer stands wherever no proposal passes the check. An unknown item gets no generator's words."""
    answers = [choice.answer for choice in choices]
    asked = [at for at, one in enumerate(choices) if one.points or (one.item and one.slate.options.unchecked)]
    proposals = models.propose(model, [_prompt(choices[at]) for at in asked]) if asked else []
    passed = {at: _passed(choices[at], some, model, run) for at, some in zip(asked, proposals, strict=True)}
    rivals = sorted({answer.text or "" for some in passed.values() if len(some) > 1 for answer in some})
    scores = dict(zip(rivals, models.score(rivals) if rivals else [], strict=True))
    for at, some in passed.items():
        # The chosen point's aspect comes first, and the generator's own order settles near ties.
        own = choices[at].answer.aspect
        answers[at] = max(
            some, key=lambda one: (one.aspect == own, round(scores.get(one.text or "", 0), 2)), default=answers[at]
        )
    return answers


def _prompt(choice: Choice) -> Row:
    assert choice.item
    stored, taste, most = choice.item.stored, choice.slate.taste, DatasetSettings().persona_aspects
    evidence = [cited["text"] for point in choice.points[:1] for cited in point.evidence]
    return {
        "user_id": choice.user_id,
        "item_id": choice.answer.item_id,
        "user_references": references(taste.references),
        "item_references": [*evidence, *references(stored.references)][: DatasetSettings().references],
        "persona": taste.persona[:most],
        "profile": [aspect for aspect, (praise, blame) in stored.aspects.items() if aspect and praise > blame][:most],
        "plan": choice.slate.options.aspect or choice.answer.aspect,
        "seed": choice.slate.options.seed or 0,
        "texts": evidence or stored.references,
    }


def _passed(choice: Choice, proposals: list[str], model: str, run: Catalogue) -> list[Answer]:
    answer, slate = choice.answer, choice.slate
    if slate.options.unchecked:
        own = Answer(answer.item_id, None, "generated", model=model, checked=False, known_user=answer.known_user)
        return [replace(own, text=text) for text in proposals[:1]]
    passed = []
    for text in dict.fromkeys(map(in_the_present, proposals)):
        points = supporting(text, choice.points)
        is_short = len(text) <= (slate.options.max_chars or len(text))
        if points and choice.item and is_short and not slate.rules_out(text) and not run.is_blocked(text):
            shown = [highlight(point, choice.item) for point in points]
            evidence = list(
                dict.fromkeys(one for part in shown for one in part.evidence[: _MOST_CITED // len(shown) or 1])
            )
            pull = slate.taste.pull(points[0], choice.item.stored)
            because = slate.options.need or (pull[1] if pull else None)
            changes = {"aspect": shown[0].aspect, "support": shown[0].support, "evidence": evidence, "because": because}
            passed.append(replace(answer, text=text, kind="generated", model=model, **changes))  # type: ignore[arg-type]
    return passed
