"""Who counts, and for how much."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from math import comb
from typing import NamedTuple

_HALF_LIFE_MS = 3 * 365 * 86_400_000
# Kind words in a damning review are too often sarcasm or a concession.
WORST_RATING_TO_PRAISE = 3
# How many later voices it takes to withdraw praise: on its aspect, and by their stars alone.
_FEWEST_LATER_COMPLAINTS, _FEWEST_LATER_RATINGS = 3, 5
# The share of later ratings that must be damning; and how many they are, or how unlikely, for that to be no accident.
_MOST, _A_LONG_RUN, _NO_ACCIDENT = 0.7, 30, 0.0001
# Reviews that come within this time of each other are of one period.
_LATER_MS = 30 * 86_400_000


class Statement(NamedTuple):
    """A row of `statements/`, with `time` in milliseconds and 0 for none."""

    review_id: str
    voice: int
    person: int
    rating: float | None
    time: int
    kind: str
    polarity: int
    aspect: str
    subject: str
    number: int
    role: int
    link: int
    verb: str
    words: str
    start: int
    text: str
    core_start: int
    core_end: int
    is_sentence: bool
    sentence_words: int
    terms: str


class Electorate:
    """An item's reviewers."""

    def __init__(self, reviews: Sequence[Statement]) -> None:
        latest = {review.person: review for review in sorted(reviews, key=lambda one: (one.time, one.review_id))}
        self.size = count(latest.values())
        # The latest first.
        self.content = [one for one in distinct(latest.values()) if not is_damning(one)][::-1]
        self._now = max((review.time for review in reviews), default=0)
        self._turned = {person: one.time for person, one in latest.items() if is_damning(one)}
        rated = sorted((one for one in latest.values() if one.rating and one.time), key=lambda one: -one.time)
        self._fell_at = _time_of_a_fall(rated)

    def standing(self, on_one_aspect: Sequence[Statement]) -> list[Statement]:
        """Each person's latest word on it, and no praise from someone who has since damned the item."""
        latest: dict[int, int] = defaultdict(int)
        for one in on_one_aspect:
            latest[one.person] = max(latest[one.person], one.time)
        return [
            one
            for one in on_one_aspect
            if one.time == latest[one.person]
            and (one.polarity < 0 or not (is_damning(one) or self._turned.get(one.person, 0) > one.time))
        ]

    def weight(self, statements: Iterable[Statement]) -> float:
        """As `count`, with a voice halving in three years. The present is the item's latest review."""
        return sum(0.5 ** ((self._now - (one.time or self._now)) / _HALF_LIFE_MS) for one in distinct(statements))

    def is_overtaken(self, praise: Sequence[Statement], on_its_aspect: Sequence[Statement]) -> bool:
        """Whether the reviews that came after its last supporter contradict it."""
        last = max(one.time or self._now for one in praise) + _LATER_MS
        later = [one for one in on_its_aspect if one.time > last]
        complaints, kind = (count(one for one in later if one.polarity == sign) for sign in (-1, 1))
        return last < self._fell_at or (complaints >= _FEWEST_LATER_COMPLAINTS and complaints > kind)


def _time_of_a_fall(rated: Sequence[Statement]) -> int:
    """The time since which most people damn the item, or 0. The latest review is first.

    An item that always had many critics gets a few in a row by chance, so a short run must be unlike its past.
    """
    damning, in_all = 0, sum(map(is_damning, rated))
    for later, review in enumerate(rated, 1):
        damning += is_damning(review)
        if later >= _FEWEST_LATER_RATINGS and damning >= _MOST * later and is_damning(review):
            usual = (in_all - damning + 0.5) / (len(rated) - later + 1)
            if later >= min(_A_LONG_RUN, len(rated) / 2) or _chance_of(damning, later, usual) < _NO_ACCIDENT:
                return review.time
    return 0


def _chance_of(fewest: int, tries: int, each: float) -> float:
    return sum(comb(tries, hits) * each**hits * (1 - each) ** (tries - hits) for hits in range(fewest, tries + 1))


def is_damning(one: Statement) -> bool:
    return one.rating is not None and one.rating < WORST_RATING_TO_PRAISE


def distinct(statements: Iterable[Statement]) -> list[Statement]:
    """One for each person, and then one for each text that several have posted."""
    people = list({one.person: one for one in statements}.values())
    return list({one.voice: one for one in people}.values()) if len(people) > 1 else people


def by_year(statements: Iterable[Statement]) -> list[list[int]]:
    years = Counter(day_of(one).year for one in distinct(statements) if one.time)
    return [[year, years[year]] for year in sorted(years)]


def day_of(one: Statement) -> date:
    return date(1970, 1, 1) + timedelta(milliseconds=one.time)


def count(statements: Iterable[Statement]) -> int:
    return len(distinct(statements))
