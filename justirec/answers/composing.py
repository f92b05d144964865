"""An answer of several points: which go together, and the one sentence that says them."""

import math
from collections.abc import Sequence

from justirec.aspects.synonyms import sense_of
from justirec.points.echoes import terms_of
from justirec.points.point import Form, Point
from justirec.points.qualities import can_be_joined
from justirec.points.ranking import Rated, telling
from justirec.points.wording import OF_A_LOW_PRICE
from justirec.points.writing import Written, listed

LONGEST = 110
# A further point has at least this much substance, and this share of the first one's worth.
SAYS_SOMETHING, _WORTH_ADDING = 0.3, 0.27
# The power of the points' summed worth.
_BY_WORTH = 0.25
_MOST_POINTS, _MOST_PREDICATES, _TRIED = 3, 3, 30
# Points are confirmed together more often, and by similar items too, than each one's chance suggests.
_TOGETHER = 0.75


def with_others(lead: Rated, ranked: Sequence[Rated], longest: int, reviewers: int) -> list[Point]:
    """The lead, then the best point if that is another, then any that makes the sentence more telling."""
    if not longest:
        return [lead.point]

    def value(said: list[Rated]) -> float:
        confirmed, shared = math.prod(one.confirmed for one in said), math.prod(one.shared for one in said)
        power = _TOGETHER if len(said) > 1 else 1
        return telling(confirmed**power, shared**power, reviewers) * sum(one.worth for one in said) ** _BY_WORTH

    said = [lead, ranked[0]] if fits_after([lead], ranked[0], longest) else [lead]
    worthy = [one for one in ranked[:_TRIED] if one.worth >= _WORTH_ADDING * min(lead.worth, ranked[0].worth)]
    while len(said) < _MOST_POINTS:
        least, gains = value(said), sorted(((value([*said, one]), one) for one in worthy), key=lambda pair: -pair[0])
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
        and sum(len(other.predicates) for other in [*partners, new]) <= _MOST_PREDICATES
        and all(_words(new).isdisjoint(_words(other)) for other in others)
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
    return str(Written(subject, predicates, bool(kind)))


def _topic(point: Point) -> str:
    """Empty for the item itself."""
    return "" if point.is_of_the_item or point.form == Form.KIND else point.aspect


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


def _thing(point: Point) -> list[str]:
    """The "HD screen" and the "display" are one, and "inexpensive" is about the price."""
    if not OF_A_LOW_PRICE.isdisjoint(" ".join(point.qualities).split()):
        return ["price"]
    return [sense_of(point.aspect.rpartition(" ")[2])] if _topic(point) else []
