"""A column of ratings as stars from 1 to 5. Where its scale is in doubt, reading fails rather than guesses."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, Self

from justirec.errors import JustirecError
from justirec.readers import names
from justirec.readers.columns import Fields, key
from justirec.readers.rating_values import Score, to_score

_KINDS = Fields({"thumbs": f"{names.THUMBS} {names.DOUBTFUL_THUMBS}", "ten": names.OUT_OF_TEN})
_RANGE = re.compile(r"(?:([01]) ?(?:-|–|to|\.\.) ?|out of |/)?([1-9]\d{0,2})")
_WAYS_OUT = (
    "give its scale with --rating-scale (5, 10, 100, 0-5 or thumbs), name another column with --column rating=NAME, "
    "or leave ratings out with --column rating="
)
_cached_score = lru_cache(maxsize=4096, typed=True)(to_score)


class Scale(NamedTuple):
    """What a bare number is measured on."""

    lowest: int
    top: int
    is_thumbs: bool = False

    def __str__(self) -> str:
        """As it is typed after --rating-scale."""
        if self.is_thumbs:
            return "thumbs"
        return str(self.top) if self == _up_to(self.top) else f"{self.lowest}-{self.top}"


STARS, THUMBS = Scale(1, 5), Scale(0, 1, is_thumbs=True)


def parse_scale(typed: str) -> Scale:
    word = str(typed).strip().lower()
    if named := {"thumbs": THUMBS, "stars": STARS, "percent": _up_to(100), "%": _up_to(100)}.get(word):
        return named
    match = _RANGE.fullmatch(word)
    if not match or match[1] == match[2]:
        raise JustirecError(
            f"--rating-scale {typed!r} is not a scale; give the best rating (5, 10, 100), a range (0-5, 1-10) or thumbs"
        )
    return Scale(int(match[1]), int(match[2])) if match[1] else _up_to(int(match[2]))


class Ratings:
    """Settles a column's scale on a sample, converts its values, and keeps count to check the scale at the end."""

    def __init__(self, column: str, sample: Iterable[Any], given: Scale | None, average: float = 0) -> None:
        """`average` is the highest of any averages that the file has beside the ratings."""
        self.column, self._given, self._average = column, given, average
        self._scores: Counter[Score] = Counter()
        self._unreadable, self._example = 0, ""
        for value in sample:
            try:
                self._count(value)
            except ValueError:
                continue
        self.scale = given or self._find_scale()
        self._check_readable()
        self.notice = self._describe()
        self.clear()

    def clear(self) -> None:
        self._scores.clear()
        self._unreadable = 0

    def add(self, earlier: Self) -> None:
        """Counts the values of the rows before these too."""
        self._scores = earlier._scores + self._scores
        self._unreadable += earlier._unreadable
        self._example = earlier._example or self._example

    def stars(self, value: Any) -> float | None:
        """None for a blank, and ValueError for what is no rating on this scale."""
        if (score := self._count(value)) is None:
            return None
        if (stars := _to_stars(score, self.scale)) is None:
            raise ValueError(value)
        return stars

    def check(self) -> None:
        """The rest of a file may not be like its first rows."""
        if not self._given and (scale := self._find_scale()).top > self.scale.top and not self.scale.is_thumbs:
            raise self._doubt(f"starts like ratings out of {self.scale.top} but goes on as if out of {scale.top}")
        self._check_readable()

    def _count(self, value: Any) -> Score | None:
        try:
            score = _cached_score(value)
        except ValueError, TypeError, OverflowError:
            self._unreadable += 1
            self._example = self._example or str(value)
            raise ValueError(value) from None
        if score is not None:
            # Rounded once there are many, so that memory stays flat.
            is_new = len(self._scores) > 2000 and score not in self._scores
            self._scores[Score(round(max(-1, min(score.number, 1001)))) if is_new else score] += 1
        return score

    def _check_readable(self) -> None:
        off = {score: count for score, count in self._scores.items() if _to_stars(score, self.scale) is None}
        # Where stars start at 1, sites write 0 or -1 for "not rated".
        wrong = {score: count for score, count in off.items() if score.number not in (0, -1)}
        bad, good = self._unreadable + sum(wrong.values()), self._scores.total() - sum(off.values())
        if bad > good:
            example = self._example or f"{next(iter(wrong)).number:g}"
            scale = f"ratings on the scale {self.scale}" if self._given else "ratings"
            raise self._doubt(f"has {bad:,} of {bad + good:,} values that are not {scale}, such as {example[:40]!r}")

    def _find_scale(self) -> Scale:
        bare = Counter({score.number: count for score, count in self._scores.items() if score.out_of is None})
        thumbs = sum(count for score, count in self._scores.items() if score.is_thumb)
        is_yes_or_no = bare.keys() <= {-1, 0, 1}
        if thumbs > (0 if is_yes_or_no else bare.total()) and thumbs * 4 > self._scores.total() - bare.total():
            return THUMBS
        if bare.keys() == {-1, 1} or (is_yes_or_no and _KINDS.candidates("thumbs", [self.column])):
            return THUMBS
        return self._scale_of(bare) if bare else self._stated() or STARS

    def _stated(self) -> Scale | None:
        """The scale in the column's name, or in values such as "7/10"."""
        if match := names.SCALE_IN_NAME.search(self.column[:200]):
            top = int(match["top"] or match["bare"] or 100) or 5
            return Scale(int(match["low"]), top) if match["low"] else _up_to(top)
        tops = Counter[float]()
        for score, count in self._scores.items():
            if score.out_of and not score.is_thumb:
                tops[score.out_of] += count
        if tops:
            return _up_to(max(1, round(tops.most_common(1)[0][0])))
        return _up_to(10) if _KINDS.candidates("ten", [self.column]) or 5 < self._average <= 10 else None

    def _scale_of(self, bare: Counter[float]) -> Scale:
        def count(is_counted: Callable[[float], bool]) -> int:
            return sum(times for number, times in bare.items() if is_counted(number))

        def is_slip(wrong: int) -> bool:
            return wrong * 100 <= total or (wrong <= 2 and wrong * 20 <= total)

        total, stated, highest = bare.total(), self._stated(), max(bare)
        span = f"runs from {min(bare):g} to {highest:g}"
        if stated:
            over = count(lambda number: number > stated.top)
            if is_slip(over) or (over <= 2 and over * 3 <= total):
                return stated
        # Votes thin out as they rise, and ratings do not.
        is_sparse = bare[0] * 5 >= total and count(lambda number: number <= 2) * 2 >= total and bare[0] > bare[highest]
        if key(self.column) == "score" and highest and (is_sparse or not is_slip(count(lambda n: not -1 <= n <= 100))):
            raise self._doubt(f"{span}, and may be votes rather than ratings")
        if 0 < highest <= 1 and bare.keys() - {0.5, 1}:
            raise self._doubt(f"{span}, so a 1 may be the best rating or the worst")
        over_5, over_10 = count(lambda number: 5 < number <= 100), count(lambda number: 10 < number <= 100)
        if is_slip(over_5):
            return STARS
        if over_10 * 2 >= total and highest > 20:
            return _up_to(100)
        is_common = over_5 * 4 >= total or (over_5 > 2 and over_5 * 20 > total)
        if is_common and (is_slip(over_10) or (over_10 == 1 and over_5 > 5)):
            return _up_to(10)
        raise self._doubt(f"{span}, which fits no usual scale well")

    def _doubt(self, what: str) -> JustirecError:
        return JustirecError(f"the rating column {self.column!r} {what}; {_WAYS_OUT}")

    def _describe(self) -> str | None:
        """A sentence on the scale, unless it is plain stars."""
        if self.scale.is_thumbs:
            return f"Ratings in {self.column!r} are read as thumbs: up is 5 stars and down is 1."
        tops = sorted({score.out_of or self.scale.top for score in self._scores} or {self.scale.top})
        if tops == [5] and self.scale.lowest:
            return None
        zero = ", with 0 as the worst rating" if Score(0) in self._scores and not self.scale.lowest else ""
        way_out = "" if self._given else "; --rating-scale sets another scale"
        out_of = " or ".join(f"{top:g}" for top in tops[:5])
        return f"Ratings in {self.column!r} are read as out of {out_of}{zero}, and turned into 1 to 5 stars{way_out}."


def rising_run(head: Iterable[Any], rest: Iterable[Any]) -> Iterator[Any]:
    """The values of `rest`, for as long as the column looks sorted from its worst rating up."""
    numbers = [number for number in map(_bare_number, head) if number is not None]
    if not numbers or numbers[0] > 3 or numbers != sorted(numbers):
        return
    last = numbers[-1]
    for value in rest:
        if (number := _bare_number(value)) is not None:
            if number < last:
                return
            last = number
        yield value


def _bare_number(value: Any) -> float | None:
    try:
        score = _cached_score(value)
    except ValueError, TypeError, OverflowError:
        return None
    return score.number if score and score.out_of is None else None


def _up_to(top: int) -> Scale:
    """On a long scale, 0 is taken as the worst rating: were it null, its review could be cited."""
    return Scale(int(1 < top <= 5), top)


@lru_cache(maxsize=4096)
def _to_stars(score: Score, scale: Scale) -> float | None:
    if score.is_thumb and not scale.is_thumbs:
        # A stray "Like" among stars says too little, but a thumb down is a bad rating anywhere.
        return 1.0 if score.number == 1 else None
    if score.out_of:
        return max(1.0, 5 * score.number / score.out_of)
    if scale.is_thumbs:
        return {1.0: 5.0, 0.0: 1.0, -1.0: 1.0}.get(score.number)
    # Half a star is the lowest rating on some sites.
    return max(1.0, 5 * score.number / scale.top) if scale.lowest / 2 <= score.number <= scale.top else None
