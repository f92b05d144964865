"""How telling a point is: other reviewers would confirm it, it says something, and it is not true of similar items."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from justirec.aspects.synonyms import sense_of
from justirec.points.point import ItemPoints, Point

# An item with few reviewers has, in effect, this many more who say nothing.
_SILENT_REVIEWERS = 20
# Nobody reads more reviews than this, so a rarer point is not confirmed however many say it in all.
_REVIEWS_READ = 120
# The first voice for a point may well be chance.
_BY_CHANCE = 0.7
# An item is compared with so many others, which are this many times as likely as any to share a point with it.
_RIVALS, _LIKENESS = 4, 25
# The chance that a similar item has something much like a point, though no item is known to.
_ANYWAY = 0.3
# A corpus counts as this many items at least, so that what two of its few share is not taken for a commonplace.
_FEWEST_ITEMS = 60
# What is left of a point that is true of every item.
_COMMON = 0.12
# The power of the shares of reviewers who say it and who praise its aspect: a signature dish beats an odd detail.
_BY_PROMINENCE = 0.12
_UNHEARD_OF, _BY_OTHER_PRAISE = 0.5, 0.6

# By key, a sum over all items.
Background = Mapping[str, float]
ALL_ITEMS = ""


class Rated(NamedTuple):
    point: Point
    merit: float
    # The chances that more reviews of the item would say it, and that those of a similar item would.
    confirmed: float = 1
    shared: float = 0


def shares_of(item: ItemPoints) -> dict[str, float]:
    """An item's part in the `Background`."""
    shares = defaultdict(float, {ALL_ITEMS: item.reviewers / (item.reviewers + _SILENT_REVIEWERS)})
    for aspect, people in item.aspects.items():
        shares[aspect_key(aspect)] += sum(people) / (item.reviewers + _SILENT_REVIEWERS)
        shares[_point_key(aspect, "")] += _confirmed(item, people[0])
    for point in item.points:
        if len(point.qualities) == 1:
            shares[_wording_key(point.qualities[0], point.polarity)] += _confirmed(item, point.people)
            for words in point.paraphrases[:3] * (point.polarity > 0):
                shares[_point_key(point.aspect, words)] += _confirmed(item, point.people)
    return {key: share for key, share in shares.items() if share}


def rated(point: Point, item: ItemPoints, background: Background) -> Rated:
    """A complaint goes by its voices and substance alone, so that a common one is never left out."""
    if point.polarity < 0:
        return Rated(point, point.weight**0.25 * point.substance)
    praised, blamed = item.aspects[point.aspect]
    # Any praise of a thing goes some way to confirm that it is good.
    people = point.people + (0 if point.qualities else _BY_OTHER_PRAISE * (praised - point.people))
    confirmed = _confirmed(item, people * point.weight / (point.weight + point.counterweight))
    own, items = _confirmed(item, point.people), max(background.get(ALL_ITEMS, 0), _FEWEST_ITEMS)
    elsewhere = min(max(0, background.get(_point_key(point.aspect, one), 0) - own) for one in point.qualities or [""])
    shared = 1 - (1 - _ANYWAY) * math.exp(-_LIKENESS * elsewhere / items / max(1, len(point.qualities)))

    agreement, freshness = (praised + 1) / (praised + blamed + 1), (point.weight / point.people) ** 0.5
    prominence = (praised * people / item.reviewers**2) ** _BY_PROMINENCE
    # What one or two people say is more likely to be meant as praise if others use the word so.
    tone = min((_tone(one, background) for one in point.qualities), default=1) ** (2 / point.people)
    # One person's name for a thing, which nobody else has judged in any item, is often a misreading or an odd detail.
    others = background.get(aspect_key(point.aspect), 0) - (praised + blamed) / (item.reviewers + _SILENT_REVIEWERS)
    tone *= 1 if praised > 1 else (1 if others > 1e-4 else _UNHEARD_OF) * (1 if point.qualities else _UNHEARD_OF)
    worth = point.substance * agreement * freshness * prominence * tone
    return Rated(point, worth * confirmed * apartness(shared), confirmed, shared)


def apartness(shared: float) -> float:
    """For a sentence that each similar item shares with that chance: it is telling if at most one does."""
    alone = (1 - shared) ** _RIVALS + _RIVALS * shared * (1 - shared) ** (_RIVALS - 1)
    return _COMMON * (2 - shared) + (1 - 2 * _COMMON) * alone


def aspect_key(aspect: str) -> str:
    return sense_of(aspect) or "it"


def _point_key(aspect: str, quality: str) -> str:
    return f"{sense_of(aspect)}:{quality}"


def _wording_key(quality: str, polarity: int) -> str:
    return f"{polarity:+} {quality}"


def _confirmed(item: ItemPoints, people: float) -> float:
    return 1 - math.exp(-max(0.05 * people, people - _BY_CHANCE) * min(1, _REVIEWS_READ / item.reviewers))


def _tone(quality: str, background: Background) -> float:
    praise, blame = (background.get(_wording_key(quality, sign), 0) for sign in (1, -1))
    return (praise + 0.5) / (praise + 2 * blame + 0.8)
