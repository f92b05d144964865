"""Which further points go into an answer, where its first is just as true of similar items."""

import math
from collections.abc import Sequence

from justirec.aspects.scopes import NEGATORS
from justirec.points.point import Point
from justirec.points.ranking import Rated, apartness
from justirec.points.writing import listed, merged

LONGEST = 100
# A further point has at least this much substance, which counts to this power.
SAYS_SOMETHING, _BY_SUBSTANCE = 0.3, 0.15
_MOST_POINTS, _TRIED = 3, 16
# Points are confirmed more often, and by similar items too, than their counts suggest.
_LENIENCY, _TOGETHER = 0.6, 0.9


def with_others(lead: Rated, ranked: Sequence[Rated], longest: int) -> list[Point]:
    """The lead, then the best point if that is another, then any that makes the sentence more telling."""
    said = [lead, ranked[0]] if fits_after([lead], ranked[0], longest) else [lead]
    while len(said) < _MOST_POINTS:
        longer = ([*said, one] for one in ranked[:_TRIED] if fits_after(said, one, longest))
        if (best := max([said, *longer], key=_telling)) is said:
            break
        said = best
    return [one.point for one in said]


def fits_after(said: Sequence[Rated], one: Rated, longest: int) -> bool:
    points = [other.point for other in said]
    if one.point.is_quote or points[0].is_quote or any(one.point is other for other in points):
        return False
    on_its_aspect = [other for other in points if other.aspect == one.point.aspect]
    if on_its_aspect:
        reads_well = len(on_its_aspect) == 1 and _can_share_a_subject(on_its_aspect[0], one.point)
    else:
        # After "The screen is bright", "it" would be the screen.
        reads_well = one.point.text.startswith("The ") and one.point.substance >= SAYS_SOMETHING
    is_new = all(_words(one.point).isdisjoint(_words(other)) for other in points if other not in on_its_aspect)
    return reads_well and is_new and len(sentence_of([*points, one.point])) <= longest


def sentence_of(points: Sequence[Point]) -> str:
    by_aspect: dict[str, str] = {}
    for point in points:
        by_aspect[point.aspect] = (
            merged(by_aspect[point.aspect], point.text) if point.aspect in by_aspect else point.text
        )
    return listed(list(by_aspect.values()))


def _telling(said: Sequence[Rated]) -> float:
    confirmed = math.prod(one.confirmed**_LENIENCY * one.point.substance**_BY_SUBSTANCE for one in said)
    return confirmed * apartness(math.prod(one.shared**_TOGETHER for one in said))


def _can_share_a_subject(first: Point, second: Point) -> bool:
    is_plain = all(
        len(one.qualities) == 1 and not one.text.startswith(("It is a ", "It is an ")) for one in (first, second)
    )
    words = " ".join([*first.qualities, *second.qualities]).split()
    have_one_subject = first.text.split()[:2] == second.text.split()[:2] or first.text[:3] == second.text[:3] == "It "
    return is_plain and have_one_subject and len(set(words)) == len(words) and NEGATORS.isdisjoint(words)


def _words(point: Point) -> set[str]:
    return set(point.text.lower().rstrip(".").split()) - {"the", "is", "are", "and", "it", "a", "an"}
