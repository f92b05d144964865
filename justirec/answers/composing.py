"""An answer of several points: which go together, and the one sentence that says them."""

import math
from collections.abc import Sequence

from justirec.aspects.synonyms import sense_of
from justirec.points.echoes import terms_of
from justirec.points.point import Form, Point
from justirec.points.qualities import are_alike, can_be_joined
from justirec.points.ranking import SAYS_SOMETHING, Rated, telling
from justirec.points.wording import OF_A_LOW_PRICE, VENUES
from justirec.points.writing import Written, listed

LONGEST = 110
# A further point has at least this share of the first one's worth.
_WORTH_ADDING = 0.25
# A doubtful point may have to lead, but is never added to a sentence that could do without it.
SAFE = 0.82
# The power of the points' summed worth.
_BY_WORTH = 0.17
# A sentence of fewer characters takes a second point even if that leaves it only this share as telling.
_THIN, _TO_FILL_OUT = 30, 0.7
_MOST_POINTS, _MOST_PREDICATES, _TRIED = 3, 3, 30
# Points are confirmed together more often, and by similar items too, than each one's chance suggests.
_TOGETHER = 0.85


def with_others(lead: Rated, first: Rated, ranked: Sequence[Rated], longest: int, reviewers: int) -> list[Point]:
    """The lead, then the slate's `first` point if that is another, then any that makes the sentence more telling."""
    if not longest:
        return [lead.point]

    def value(said: list[Rated]) -> float:
        confirmed, shared = math.prod(one.confirmed for one in said), math.prod(one.shared for one in said)
        power = _TOGETHER if len(said) > 1 else 1
        return telling(confirmed**power, shared**power, reviewers) * sum(one.worth for one in said) ** _BY_WORTH

    said = [lead, first] if fits_after([lead], first, longest) else [lead]
    least_worth = _WORTH_ADDING * min(lead.worth, first.worth)
    worthy = [one for one in ranked[:_TRIED] if one.worth >= least_worth and one.printable >= SAFE]
    while len(said) < _MOST_POINTS:
        is_thin = len(said) == 1 and len(lead.point.text) < _THIN
        least = value(said) * (_TO_FILL_OUT if is_thin else 1)
        gains = sorted(((value([*said, one]), one) for one in worthy), key=lambda pair: -pair[0])
        if not (best := next((one for gain, one in gains if gain > least and fits_after(said, one, longest)), None)):
            break
        said.append(best)
    return [one.point for one in said]


def fits_after(said: Sequence[Rated], one: Rated, longest: int) -> bool:
    points, new = [other.point for other in said], one.point
    if Form.QUOTE in (new.form, points[0].form) or new.substance < SAYS_SOMETHING or not longest:
        return False
    partners = [other for other in points if _topic(other) == _topic(new)]
    others = [other for other in points if other not in partners]
    return (
        all(_can_share_a_subject(other, new) for other in partners)
        and _has_room_for([*partners, new])
        and all(_words(new).isdisjoint(_words(other)) for other in others)
        and not any(_name_one_thing(new, other) for other in others)
        and not any(are_alike(own, its) for other in points for its in other.qualities for own in new.qualities)
        and len(sentence := sentence_of([*points, new])) <= longest
        and sentence.count(", and ") < 2
    )


def sentence_of(points: Sequence[Point]) -> str:
    """What is said of the item comes first: after "The screen is bright", "it" would be the screen."""
    by_topic: dict[str, list[Point]] = {"": []}
    for point in points:
        by_topic.setdefault(_topic(point), []).append(point)
    return listed([_clause(some) for some in by_topic.values() if some])


def _clause(points: list[Point]) -> str:
    """Of points on one topic."""
    kind = next((one for one in points if one.form == Form.KIND), None)
    # "A great puzzle game" and "relaxing" make a relaxing puzzle game.
    predicates = [said for one in points if one.qualities or len(points) == 1 for said in one.predicates]
    subject = kind.subject if kind else max((one.subject for one in points), key=len)
    return str(Written(subject, predicates, bool(kind), points[0].is_plural))


def _topic(point: Point) -> str:
    """Empty for the item itself."""
    return "" if point.is_of_the_item or point.form == Form.KIND else point.aspect


def _has_room_for(points: list[Point]) -> bool:
    """Of points on one topic. Three adjectives would smother a name such as "tower defense game"."""
    is_long = any(one.form == Form.KIND and " " in one.subject for one in points)
    adjectives = sum(" " not in quality for one in points for quality in one.qualities)
    return sum(len(one.predicates) for one in points) <= _MOST_PREDICATES and not (is_long and adjectives > 2)


def _can_share_a_subject(first: Point, second: Point) -> bool:
    is_bland = any(one.form == Form.PLAIN and not one.qualities for one in (first, second))
    return (
        first.is_plural == second.is_plural
        and not is_bland
        and not (_thing(first) == _thing(second) == ["price"] and not _topic(first))
        and not first.form == second.form == Form.KIND
        and all(can_be_joined(one, other) for one in first.qualities for other in second.qualities)
        and all(
            set(terms_of(" ".join(a.qualities))).isdisjoint(_words(b)) for a, b in ((first, second), (second, first))
        )
    )


def _words(point: Point) -> set[str]:
    """Its terms, and its word of praise."""
    said = " ".join(point.predicates)
    return {*terms_of(f"{point.subject} {said}"), said.rpartition(" ")[2], *_thing(point)}


def _name_one_thing(first: Point, second: Point) -> bool:
    """As "music" and "soundtrack" do, and "shakes" and "milkshakes"."""
    shorter, longer = sorted(map(_head, (first, second)), key=len)
    return bool(_topic(first) and _topic(second)) and (longer.endswith(shorter) or are_alike(shorter, longer))


def _thing(point: Point) -> list[str]:
    """The "HD screen" and the "display" are one, and "inexpensive" is about the price."""
    if point.aspect.endswith("tone") or any(one.startswith("sound ") for one in point.qualities):
        return ["sound"]
    if not OF_A_LOW_PRICE.isdisjoint(" ".join(point.qualities).split()):
        return ["price"]
    if _head(point) in VENUES:
        return ["place"]
    return [sense_of(_head(point))] if _topic(point) else []


def _head(point: Point) -> str:
    return point.aspect.rpartition(" ")[2]
