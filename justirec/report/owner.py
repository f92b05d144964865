"""The report's opening: what a shop's owner asks of a run."""

import random
from collections import Counter, defaultdict
from html import escape
from itertools import cycle, islice
from statistics import median_low

from justirec.answers.browsing import busiest
from justirec.answers.catalogue import Catalogue
from justirec.answers.choosing import Slate, highlights
from justirec.answers.request import Options
from justirec.report import charts
from justirec.report.markup import cards, section
from justirec.results import Answer, Evidence, Highlights

# So that the report costs a night's `add` the same, however large the run.
_ITEMS_SAMPLED, _USERS_SAMPLED, _REQUESTS = 300, 40, 200
_ANSWERS_SHOWN, _COMPLAINTS_SHOWN = 8, 12
_WHY_NOT = {"mostly_criticised": "mostly criticised", "no_praise": "no praise to show"}


def owners_sections(run: Catalogue) -> list[str]:
    # Items are filed by a hash of their id, so whole files are a fair sample.
    filed = list(islice(run.item_ids(), 20 * _ITEMS_SAMPLED))
    items = random.Random(0).sample(filed, min(len(filed), _ITEMS_SAMPLED))
    answers = [_answer(run, None, item_id) for item_id in items]
    whose = f"a sample of {len(items)} items" if len(items) < len(filed) else f"all {len(items)} items"
    given = [answer for answer in answers if answer.text]
    return [
        _coverage(answers, whose),
        _examples(run, given),
        _character(run, given),
        _complaints([highlights(item_id, run.item(item_id)) for item_id in items], whose),
        _last_change(run.run.labels().get("change", {})),
    ]


def _answer(run: Catalogue, user_id: str | None, item_id: str) -> Answer:
    return Slate(run.taste(user_id), Options()).answer(item_id, run.item(item_id))[0]


def _coverage(answers: list[Answer], whose: str) -> str:
    if not answers:
        return section("Which items have an answer", "None.", "<p>No review names its item.</p>")
    counts = Counter(_WHY_NOT.get(answer.code or "", "have an answer") for answer in answers)
    rows = [(outcome, count, "") for outcome, count in counts.most_common()]
    return section("Which items have an answer", f"Of {whose}.", charts.bars(rows))


def _examples(run: Catalogue, answers: list[Answer]) -> str:
    def card(answer: Answer) -> str:
        people = f"{answer.support.positive:,} for, {answer.support.negative:,} against"
        title = escape(run.title(answer.item_id) or f"Item {answer.item_id}")
        said = f'<p class="said" dir="auto">{escape(answer.text or "")}</p>'
        return (
            f'<h3 dir="auto">{title}<small>{people}</small></h3>{said}<ul>{"".join(map(_cited, answer.evidence))}</ul>'
        )

    lead = "What a shopper with no history gets, for items taken at random, with the evidence."
    return section("What shoppers see", lead, cards(list(map(card, answers[:_ANSWERS_SHOWN])), 26))


def _cited(cited: Evidence) -> str:
    facts = ", ".join(filter(None, [cited.time, f"{cited.rating:g} of 5" if cited.rating else None]))
    return f'<li dir="auto"><q>{escape(cited.text)}</q> <small>{facts}</small></li>'


def _character(run: Catalogue, answers: list[Answer]) -> str:
    if not answers:
        return ""
    facts = {
        "Varied": f"{len({one.text for one in answers}) / len(answers):.0%} of the sentences are different.",
        "Supported": f"{sum(one.support.positive > 1 for one in answers) / len(answers):.0%} rest on several people.",
    }
    if users := busiest(run.run, _USERS_SAMPLED)[0]:
        pairs = islice(zip(cycle(users), cycle(answers[:-1] or answers)), _REQUESTS)
        personal = sum(_answer(run, user, one.item_id).because is not None for user, one in pairs) / _REQUESTS
        facts["Personal"] = f"{personal:.0%} of the answers for the {len(users)} busiest reviewers follow their taste."
    if days := [max(dated) for one in answers if (dated := [cited.time for cited in one.evidence if cited.time])]:
        facts["Recent"] = f"Half of the answers cite a review from {median_low(days)} or later."
    body = "".join(f"<dt>{name}</dt><dd>{fact}</dd>" for name, fact in facts.items())
    return section("What the answers are like", "Over the same items.", f"<dl>{body}</dl>")


def _complaints(found: list[Highlights], whose: str) -> str:
    people, wordings = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for con in (con for item in found for con in item.cons if con.aspect):
        people[con.aspect or ""] += con.support.negative
        wordings[con.aspect or ""][con.text] += con.support.negative
    rows = [
        (aspect, count, wordings[aspect].most_common(1)[0][0])
        for aspect, count in people.most_common(_COMPLAINTS_SHOWN)
    ]
    lead = f"The people behind the leading cons of {whose}."
    return section("The commonest complaints", lead, charts.bars(rows) if rows else "")


def _last_change(change: dict[str, int]) -> str:
    rows = [(what, count, "") for what, count in change.items()]
    return section(
        "The last change", "What the last <code>add</code> or <code>forget</code> did.", charts.bars(rows) * bool(rows)
    )
