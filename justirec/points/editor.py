"""The chance that an editor would let a sentence of praise stand: a logistic regression on model-labelled grades.

What its words show is summed when the point is written. What the other items' reviews show is added when it is ranked.
"""

import math
from functools import cache, lru_cache
from operator import mul

import numpy as np
import orjson

from justirec.meaning.bundle import FOLDER
from justirec.meaning.collocations import affinity
from justirec.meaning.vectors import embed
from justirec.points.point import ItemPoints, Point
from justirec.points.shares import Background, aspect_key, point_key, said_again, share_of, tone_key
from justirec.points.wording import VAGUE

FILE = FOLDER / "editor.json"


def diction(point: Point) -> float:
    """Log-odds, from a point's words alone."""
    head, said = words_of(point)
    return _dot("wording", wording_cues(point)) + _leaning("head", head) + _leaning("said", said)


def printable(point: Point, item: ItemPoints, background: Background) -> float:
    return 1 / (1 + math.exp(-point.diction - _dot("standing", standing_cues(point, item, background))))


def words_of(point: Point) -> tuple[str, str]:
    """The last word of the part that it is about, and what it says of that."""
    return "" if point.is_of_the_item else point.aspect.rpartition(" ")[2], " ".join(point.qualities)


def wording_cues(point: Point) -> list[float]:
    said = point.qualities or [point.predicates[0].partition(" ")[2]]
    return [
        1,
        min(affinity(point.aspect, one) for one in said) if point.aspect else 0,
        point.is_of_the_item,
        point.is_plural,
        not point.qualities,
        len(point.qualities) > 1,
        not VAGUE.isdisjoint(point.qualities),
        max(one.count(" ") for one in said),
    ]


def standing_cues(point: Point, item: ItemPoints, background: Background) -> list[float]:
    """How many here say it, and how usual its subject and its words are as praise of other items."""
    own, (praised, blamed) = said_again(item, point.people), item.aspects[point.aspect]

    def elsewhere(key: str, here: float, scale: float) -> float:
        return math.log1p(scale * max(0, background.get(key, 0) - here))

    of_a_part = [0.0] * 4
    if not point.is_of_the_item:
        here = share_of(item, praised + blamed)
        names = point.aspect, point.aspect.rpartition(" ")[2]
        of_a_part = [praised < 2, math.log1p(point.echoes[0]), *(elsewhere(aspect_key(one), here, 30) for one in names)]
    return [
        math.log1p(point.people),
        min((elsewhere(point_key(point.aspect, one), own, 5) for one in point.qualities), default=0),
        min((elsewhere(tone_key(one, 1), own, 5) for one in point.qualities), default=0),
        *of_a_part,
    ]


def _dot(name: str, cues: list[float]) -> float:
    return sum(map(mul, _weights()[name], cues, strict=True))


@lru_cache(1 << 15)
def _leaning(name: str, words: str) -> float:
    return float(embed([words])[0] @ np.array(_weights()[name]))


@cache
def _weights() -> dict[str, list[float]]:
    return orjson.loads(FILE.read_bytes())
