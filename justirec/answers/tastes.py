"""What a person cares about more than others do, what has let them down, and what they avoid."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from justirec.answers.matching import holds_phrase
from justirec.aspects.synonyms import sense_of
from justirec.meaning.fitness import unfit
from justirec.meaning.kinds import kinds_of
from justirec.points.point import ItemPoints, Point
from justirec.points.qualities import are_opposed
from justirec.points.ranking import ALL_ITEMS, Background, aspect_key
from justirec.points.statements import Kind
from justirec.points.wording import BLAND_BLAME, COMMONPLACE, NO_ASPECTS
from justirec.results import Interest, Tastes
from justirec.text.vocabulary import trim
from justirec.text.voices import stable_hash

_LATEST_OPINIONS, _MOST_COMPLAINTS, _REFERENCES = 600, 40, 30
# An interest is said in this many reviews, and this many times as often as other people say it.
_FEWEST_REVIEWS, _LEAST_LIFT = 2, 2.0
# Added to what was said and to what was expected, so that one chance mention is no passion.
_PRIOR = 0.3
# What is left of an interest in oysters for "fried oysters", and of one in cocktails for a martini.
_BY_KIND = 0.35
# The lift of a point that is the opposite of what has let the user down in every one of their reviews.
_LET_DOWN = 5.0
# However many of an item's reviewers judge a thing, no more than this share is expected of one user's reviews.
_MOST_EXPECTED = 0.4
# To write of these is no taste.
_EVERYONES = {
    "food",
    "meal",
    "dish",
    "menu",
    "drink",
    "game",
    "book",
    "place",
    "restaurant",
    "hotel",
    "spot",
} | NO_ASPECTS
_EVERYONES |= {"list", "selection", "item"}


class _Habit(NamedTuple):
    """How many of a user's reviews judge a thing, and what share of anyone's would."""

    reviews: int
    usual: float
    interest: Interest


@dataclass(frozen=True)
class Taste:
    reviews: int = 0
    # Those of the reviews whose opinions are taken into account.
    read: int = 0
    # By `sense_of` an aspect or of its kind.
    habits: dict[str, _Habit] = field(default_factory=dict)
    # Each with what was wrong.
    complaints: list[tuple[str, Interest]] = field(default_factory=list)
    avoids: tuple[str, ...] = ()
    # For the generators: the aspects that the user names most, and some of their justifications.
    persona: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)

    def pull(self, point: Point, item: ItemPoints) -> tuple[float, str] | None:
        """How many times as much as others this user cares about a point, and their words that it answers."""
        if not self.habits and not self.complaints:
            return None
        senses, here = (
            [sense_of(name) for name in _names(point.aspect)],
            sum(item.aspects[point.aspect]) / item.reviewers,
        )
        pulls = [
            (
                self._lift(self.habits[sense], here) * (1 if sense == senses[0] else _BY_KIND),
                self.habits[sense].interest.said,
            )
            for sense in senses * (not point.is_of_the_item)
            if sense in self.habits
        ]
        let_downs = [
            complaint.said
            for fault, complaint in self.complaints
            if sense_of(complaint.aspect) in senses and any(_remedies(one, fault) for one in point.qualities)
        ]
        pulls += [(_LET_DOWN * min(1, len(let_downs) / self.read), said) for said in let_downs[:1]]
        return max((pull for pull in pulls if pull[0] >= _LEAST_LIFT), default=None)

    def described(self) -> Tastes:
        """Of the interests, only those that the user has named: "patio", and not its kind, "area"."""
        named = (habit for habit in self.habits.values() if holds_phrase(habit.interest.said, habit.interest.aspect))
        habits = sorted(named, key=lambda habit: -self._lift(habit, 0))
        complaints = {complaint.aspect: complaint for _, complaint in self.complaints}
        return Tastes(self.reviews, [habit.interest for habit in habits], list(complaints.values()), list(self.avoids))

    def _lift(self, habit: _Habit, here: float) -> float:
        """What all of an item's reviewers write about is less of a personal matter there."""
        expected = (habit.usual + max(habit.usual, min(here, _MOST_EXPECTED))) / 2
        return (habit.reviews + _PRIOR) / (self.read * expected + _PRIOR)


def taste_of(statements: pa.Table, background: Background) -> Taste:
    """From one user's rows of `tastes/`."""
    if not len(statements):
        return Taste()
    order = [("time", "descending"), ("voice", "ascending"), ("text", "ascending"), ("words", "ascending")]
    opinions = statements.filter(pc.equal(statements["kind"], Kind.OPINION.value)).sort_by(order)
    latest = opinions.slice(0, _LATEST_OPINIONS).drop_columns("time").to_pylist()
    others = statements.filter(pc.not_equal(statements["kind"], Kind.OPINION.value))
    rows = list(zip(*others.select(["kind", "aspect", "text"]).to_pydict().values(), strict=True))
    counts = Counter(aspect for aspect, _ in {(one["aspect"], one["voice"]) for one in latest} if aspect)
    taste = Taste(
        len(pc.unique(statements["voice"])),
        len({one["voice"] for one in latest}),
        complaints=_complaints(latest),
        avoids=tuple(sorted({term for kind, term, _ in rows if kind == Kind.EXCLUSION})),
        persona=sorted(counts, key=lambda aspect: (-counts[aspect], aspect)),
        references=sorted({text for kind, _, text in rows if kind == Kind.JUSTIFICATION}, key=stable_hash)[
            :_REFERENCES
        ],
    )
    habits = _habits(latest, min(_FEWEST_REVIEWS, taste.read), background)
    taste.habits.update({sense: habit for sense, habit in habits.items() if taste._lift(habit, 0) >= _LEAST_LIFT})
    return taste


def _habits(opinions: list[dict], fewest: int, background: Background) -> dict[str, _Habit]:
    """A thing that the user only ever complains of is no interest: they may well dislike it."""
    by_sense, habits, items = defaultdict(list), {}, max(1e-9, background.get(ALL_ITEMS, 0))
    for one in opinions:
        for name in _names(one["aspect"]):
            by_sense[sense_of(name)].append((name, one))
    for sense, said in by_sense.items():
        if (reviews := len({one["voice"] for _, one in said})) >= fewest:
            praise = (Interest(name, words) for name, one in said if one["polarity"] > 0 and (words := _shown(one)))
            if interest := next(praise, None):
                habits[sense] = _Habit(reviews, background.get(aspect_key(sense), 0) / items, interest)
    return habits


def _complaints(opinions: list[dict]) -> list[tuple[str, Interest]]:
    faults = (
        (f"{one['verb']} {one['words']}".strip(), one) for one in opinions if one["polarity"] < 0 and one["aspect"]
    )
    shown = [(fault, Interest(one["aspect"], words)) for fault, one in faults if fault and (words := _shown(one))]
    return shown[:_MOST_COMPLAINTS]


def _remedies(quality: str, fault: str) -> bool:
    """Any particular praise of a thing answers a complaint that it was just bad."""
    return fault in BLAND_BLAME or are_opposed(quality, fault)


def _shown(opinion: dict) -> str:
    words = opinion["text"][slice(*trim(opinion["text"]))]
    return "" if unfit(words) else words


def _names(aspect: str) -> tuple[str, ...]:
    """Itself, its last word, and its nearest kind: a "dry martini" is a martini and a cocktail."""
    head = aspect.rpartition(" ")[2]
    names = (aspect, head, *kinds_of(head)[: head not in COMMONPLACE])
    return tuple(name for name in dict.fromkeys(names) if name and name not in _EVERYONES)
