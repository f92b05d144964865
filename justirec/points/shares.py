"""What all of a run's items are said to be: each item's shares, and the keys of their sums, the `Background`."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from justirec.aspects.synonyms import sense_of
from justirec.points.point import ItemPoints
from justirec.points.wording import MANNERS

# An item with few reviewers has, in effect, this many more who say nothing.
_SILENT_REVIEWERS = 20
# Nobody reads more reviews than this, so a rarer point is not confirmed however many say it in all.
_REVIEWS_READ = 150
# The first voice for a phrase may well be chance. Each further one makes it this much likelier to be heard again.
BY_CHANCE, _BY_A_VOICE = 0.3, 0.35
_LEADS = MANNERS | {"not", "never", "too", "have"}

# By key, a sum over all items.
Background = Mapping[str, float]
ALL_ITEMS = ""


def shares_of(item: ItemPoints, phrases: Mapping[str, int]) -> dict[str, float]:
    """An item's part in the `Background`. `phrases` has the people who use each."""
    shares = defaultdict(float, {ALL_ITEMS: share_of(item, item.reviewers)})
    shares.update({phrase_key(phrase): heard_again(people) for phrase, people in phrases.items()})
    for aspect, people in item.aspects.items():
        shares[aspect_key(aspect)] += share_of(item, sum(people))
    for point in item.points:
        if len(point.qualities) == 1:
            shares[tone_key(point.qualities[0], point.polarity)] += said_again(item, point.people)
            for words in point.paraphrases[:3] * (point.polarity > 0):
                shares[point_key(point.aspect, words)] += said_again(item, point.people)
    return {key: share for key, share in shares.items() if share}


def share_of(item: ItemPoints, people: int) -> float:
    return people / (item.reviewers + _SILENT_REVIEWERS)


def said_again(item: ItemPoints, people: float) -> float:
    """The chance that more reviews of the item would say what so many people have."""
    return heard_again(people * min(1, _REVIEWS_READ / item.reviewers))


@lru_cache(1 << 12)
def heard_again(people: float) -> float:
    return 1 - math.exp(-_BY_A_VOICE * max(people / 2, people - BY_CHANCE))


def aspect_key(aspect: str) -> str:
    return sense_of(aspect) or "it"


def phrase_key(phrase: str) -> str:
    return f"~{phrase}"


def point_key(aspect: str, quality: str) -> str:
    return f"{sense_of(aspect)}:{quality}"


@lru_cache(1 << 14)
def tone_key(quality: str, polarity: int) -> str:
    """By "easy" for "easy to read", and by both words of "well made" and "not sticky"."""
    first, *rest = quality.replace("-", " ").split()
    return " ".join([f"{polarity:+}", first, *rest[: first in _LEADS]])
