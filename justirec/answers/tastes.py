"""What a person cares about more than others do, what has let them down, and what they avoid."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa

from justirec.answers.matching import holds_phrase
from justirec.aspects.synonyms import sense_of
from justirec.meaning.fitness import unfit
from justirec.meaning.kinds import kinds_of
from justirec.points.point import ItemPoints, Point
from justirec.points.qualities import are_opposed
from justirec.points.shares import ALL_ITEMS, Background, aspect_key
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


class _Row(NamedTuple):
    """Of `tastes/`."""

    time: int | None
    voice: int
    kind: str
    polarity: int
    aspect: str
    verb: str
    words: str
    text: str

    @property
    def said(self) -> str:
        return f"{self.verb} {self.words}".strip()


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
    # The complaints that say what was wrong.
    faults: list[_Row] = field(default_factory=list)
    avoids: tuple[str, ...] = ()
    # For the generators: the aspects that the user names most, and some of their justifications.
    persona: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)

    def pull(self, point: Point, item: ItemPoints) -> tuple[float, str] | None:
        """How many times as much as others this user cares about a point, and their words that it answers."""
        senses = _senses(point.aspect)
        here, pulls = sum(item.aspects[point.aspect]) / item.reviewers, []
        for sense in senses * (not point.is_of_the_item):
            if habit := self.habits.get(sense):
                lift = self.lift(habit.reviews, habit.usual, here) * (1 if sense == senses[0] else _BY_KIND)
                pulls.append((lift, habit.interest.said))
        let_downs = [
            words
            for fault in self.faults
            if sense_of(fault.aspect) in senses
            and any(_remedies(one, fault.said) for one in point.qualities)
            and (words := _shown(fault))
        ]
        pulls += [(_LET_DOWN * min(1, len(let_downs) / self.read), said) for said in let_downs[:1]]
        return max((pull for pull in pulls if pull[0] >= _LEAST_LIFT), default=None)

    def described(self) -> Tastes:
        """Of the interests, only those that the user has named: "patio", and not its kind, "area"."""
        named = (habit for habit in self.habits.values() if holds_phrase(habit.interest.said, habit.interest.aspect))
        habits = sorted(named, key=lambda habit: -self.lift(habit.reviews, habit.usual))
        complaints = {one.aspect: Interest(one.aspect, words) for one in self.faults if (words := _shown(one))}
        return Tastes(self.reviews, [habit.interest for habit in habits], list(complaints.values()), list(self.avoids))

    def lift(self, reviews: int, usual: float, here: float = 0) -> float:
        """How many times as often as others the user judges a thing. `here` is the share of an item's who do."""
        expected = (usual + max(usual, min(here, _MOST_EXPECTED))) / 2
        return (reviews + _PRIOR) / (self.read * expected + _PRIOR)


def taste_of(statements: pa.Table, background: Background) -> Taste:
    """From one user's rows of `tastes/`."""
    if not len(statements):
        return Taste()
    # Most users have a few dozen rows, and for so few Arrow's kernels take longer to start than Python does to finish.
    columns = [statements["time"].cast(pa.int64()), *map(statements.column, _Row._fields[1:])]
    rows = list(map(_Row, *(column.to_pylist() for column in columns), strict=True))
    latest = heapq.nsmallest(_LATEST_OPINIONS, (one for one in rows if one.kind == Kind.OPINION), key=_latest_first)
    counts = Counter(aspect for aspect, _ in {(one.aspect, one.voice) for one in latest} if aspect)
    justifications = {one.text for one in rows if one.kind == Kind.JUSTIFICATION}
    taste = Taste(
        len({one.voice for one in rows}),
        len({one.voice for one in latest}),
        faults=[one for one in latest if one.polarity < 0 and one.aspect and one.said][:_MOST_COMPLAINTS],
        avoids=tuple(sorted({one.aspect for one in rows if one.kind == Kind.EXCLUSION})),
        persona=sorted(counts, key=lambda aspect: (-counts[aspect], aspect)),
        references=sorted(justifications, key=stable_hash)[:_REFERENCES],
    )
    taste.habits.update(_habits(latest, taste, background))
    return taste


def _latest_first(one: _Row) -> tuple:
    return one.time is None, -(one.time or 0), one.voice, one.text, one.words


def _habits(opinions: list[_Row], taste: Taste, background: Background) -> Iterator[tuple[str, _Habit]]:
    """A thing that the user only ever complains of is no interest: they may well dislike it."""
    by_sense, items = defaultdict(list), max(1e-9, background.get(ALL_ITEMS, 0))
    for one in opinions:
        for name in _names(one.aspect):
            by_sense[sense_of(name)].append((name, one))
    for sense, said in by_sense.items():
        reviews, usual = len({one.voice for _, one in said}), background.get(aspect_key(sense), 0) / items
        if reviews >= min(_FEWEST_REVIEWS, taste.read) and taste.lift(reviews, usual) >= _LEAST_LIFT:
            praise = (Interest(name, words) for name, one in said if one.polarity > 0 and (words := _shown(one)))
            if interest := next(praise, None):
                yield sense, _Habit(reviews, usual, interest)


def _remedies(quality: str, fault: str) -> bool:
    """Any particular praise of a thing answers a complaint that it was just bad."""
    return fault in BLAND_BLAME or are_opposed(quality, fault)


def _shown(opinion: _Row) -> str:
    words = opinion.text[slice(*trim(opinion.text))]
    return "" if unfit(words) else words


@lru_cache(1 << 14)
def _senses(aspect: str) -> tuple[str, ...]:
    return tuple(map(sense_of, _names(aspect)))


@lru_cache(1 << 14)
def _names(aspect: str) -> tuple[str, ...]:
    """Itself, its last word, and its nearest kind: a "dry martini" is a martini and a cocktail."""
    head = aspect.rpartition(" ")[2]
    names = (aspect, head, *kinds_of(head)[: head not in COMMONPLACE])
    return tuple(name for name in dict.fromkeys(names) if name and name not in _EVERYONES)
