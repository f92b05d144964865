"""One row of a file to one review."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import partial
from hashlib import blake2b
from itertools import chain
from typing import Any, Self

import orjson

from justirec.errors import JustirecError
from justirec.readers import names
from justirec.readers.columns import REVIEW_FIELDS, Fields
from justirec.readers.moderation import Moderation
from justirec.readers.nesting import columns_of, value_at
from justirec.readers.rating_scales import Ratings, Scale, parse_scale, rising_run
from justirec.readers.review_columns import find_columns
from justirec.readers.review_texts import review_text, with_pros_and_cons
from justirec.readers.rows import Reason
from justirec.readers.times import AmbiguousDate, is_day_first, to_time
from justirec.readers.values import is_guest, is_missing, to_id, to_number, to_text
from justirec.text.cleaning import mend_apostrophes

Values = dict[str, Any]
Review = tuple[Any, ...]  # the values of schemas.REVIEWS

_MOST_KEYS = 10_000
_KINDS = Fields({"average": names.AVERAGE_RATING, "thumbs": names.THUMBS})
_COST_OF_LACKING = {
    "item_id": "No item column was found, so no item can be given a justification",
    "user_id": "No user column was found, so justifications cannot be personal",
    "rating": "No rating column was found, so praise in a bad review may be cited",
    "time": "No time column was found, so the stored reviews have no dates",
}


class Converter:
    """Settles a file's columns, rating scale and date order on its first rows, and counts the values it nulls."""

    def __init__(
        self,
        head: list[Values],
        rest: Iterator[Values],
        chosen: Mapping[str, str],
        scale: Scale | None,
        earlier: Mapping[str, Any],
    ) -> None:
        """`rest` is read only as far as the file is sorted by rating, which hides the scale from `head`."""
        self._chosen = {REVIEW_FIELDS.field(field): name for field, name in chosen.items()}
        self._keys = {name for fields in head for name in fields}
        self._given_scale, self._earlier = scale, earlier
        found = find_columns(head, self._chosen)
        self.mapping = {field: columns[0] for field, columns in found.items() if columns}
        self.notes: Counter[str] = Counter()
        self._guest_names = found["user_id"][1:]
        self._moderation = Moderation(found["status"], () if self._chosen.get("status") == "" else self._keys)
        self._day_first = is_day_first(self._cell(fields, "time") for fields in head)
        if self._day_first is None:
            self._day_first = earlier.get(self._convention("day first in", self.mapping.get("time")))
        self.ratings: Ratings | None = None
        self._thumbs: Ratings | None = None
        if found["rating"]:
            self._settle_ratings(found["rating"], head, rest)

    @property
    def notices(self) -> list[str]:
        """The rating scale if it is not plain stars, and what the file lacks."""
        lacking = [field for field in _COST_OF_LACKING if field not in self.mapping and field not in self._chosen]
        scale = [self.ratings.notice] if self.ratings and self.ratings.notice else []
        return scale + [f"{_COST_OF_LACKING[field]}; name one with --column {field}=NAME." for field in lacking]

    @property
    def conventions(self) -> dict[str, Any]:
        """What a later, smaller export of this layout may not show: the rating scale and the order of day and month."""
        found = {
            self._convention("scale of", self.mapping.get("rating")): self.ratings and str(self.ratings.scale),
            self._convention("day first in", self.mapping.get("time")): self._day_first,
        }
        return {name: value for name, value in found.items() if value is not None}

    @property
    def layout(self) -> tuple:
        """All that a column which first appears late can change in how later rows are read."""
        return dict(self.mapping), vars(self._moderation)

    def fresh(self) -> Self:
        """A copy that has counted nothing."""
        copy = deepcopy(self)
        copy.notes.clear()
        if copy.ratings:
            copy.ratings.clear()
        return copy

    def follow(self, earlier: Self) -> None:
        """Takes over the columns and the ratings that were met in the rows before these."""
        if len(earlier._keys) < _MOST_KEYS:
            self._keys |= earlier._keys
        else:
            self._keys = earlier._keys
        if self.ratings and earlier.ratings:
            self.ratings.add(earlier.ratings)

    def _convention(self, what: str, column: str | None) -> str:
        return f"{what} {column} beside {self.mapping.get('text')}"

    def convert(self, fields: Values) -> Review | Reason:
        """A review, or why there is none."""
        if not self._keys.issuperset(fields):
            self._add_columns(fields)
        if self._moderation.replies and self._moderation.is_reply(fields):
            return Reason.REPLY
        if self._moderation.states and self._moderation.is_withdrawn(fields):
            return Reason.WITHDRAWN
        text = self._text(fields)
        return text if type(text) is Reason else self._review(fields, text)

    def withdrawn(self, fields: Values) -> Review:
        """What a withdrawn row would have been. Its text is empty if it has none, and its nulls are not counted."""
        notes, self.notes = self.notes, Counter()
        text = self._text(fields)
        review = self._review(fields, "" if type(text) is Reason else text)
        self.notes = notes
        return review

    def _settle_ratings(self, columns: list[str], head: list[Values], rest: Iterator[Values]) -> None:
        """The best column is taken. A yes-or-no column fills its blanks, or stands in if it cannot be read."""
        of_averages = _KINDS.candidates("average", self._keys)
        values = columns_of(
            {column: value_at(fields, column) for column in [*columns, *of_averages]} for fields in head
        )
        averages = _numbers(value for column in of_averages for value in values.get(column, []))
        average, failures = max(averages, default=0), []
        for column in [column for column in columns if values.get(column)] or columns[:1]:
            cell = partial(self._rating_cell, column=column)
            first = list(map(cell, head))
            sample = first if self._given_scale else chain(first, rising_run(first, map(cell, rest)))
            try:
                self.ratings = self._ratings_in(column, first, sample, average)
                break
            except JustirecError as error:
                failures.append(error)
        # Another column of numbers may be the item's average, which would pass a bad review for a good one.
        if not self.ratings or (failures and (self._given_scale or not self.ratings.scale.is_thumbs)):
            raise failures[0]
        self.mapping["rating"] = self.ratings.column
        for column in _KINDS.candidates("thumbs", [column for column in columns if column != self.ratings.column])[:1]:
            with suppress(JustirecError):
                thumbs = Ratings(column, values.get(column, []), None)
                self._thumbs = thumbs if thumbs.scale.is_thumbs else None

    def _ratings_in(self, column: str, first: list[Any], sample: Iterable[Any], average: float) -> Ratings:
        """An earlier export's scale settles a doubt, and holds unless these ratings run higher."""
        earlier = self._earlier.get(self._convention("scale of", column))
        if self._given_scale or not earlier:
            return Ratings(column, sample, self._given_scale, average)
        with suppress(JustirecError):
            if (found := Ratings(column, sample, None, average)).scale.top >= parse_scale(earlier).top:
                return found
        return Ratings(column, first, parse_scale(earlier))

    def _add_columns(self, fields: Values) -> None:
        """JSON rows leave out empty keys, so a column may first appear anywhere."""
        new = columns_of([{name: value for name, value in fields.items() if name not in self._keys}])
        for field in REVIEW_FIELDS.synonyms.keys() - {*self.mapping, *self._chosen}:
            if found := REVIEW_FIELDS.candidates(field, new):
                self.mapping[field] = found[0]
        if "rating" in self.mapping and not self.ratings:
            self.ratings = Ratings(self.mapping["rating"], [], self._given_scale)
        if len(self._keys) < _MOST_KEYS:
            self._keys.update(fields)
            if "status" not in self._chosen:
                states = [*self._moderation.states, *REVIEW_FIELDS.candidates("status", new)]
                self._moderation = Moderation(states, self._keys)

    def _text(self, fields: Values) -> str | Reason:
        if "pros" in self.mapping or "cons" in self.mapping:
            return with_pros_and_cons(*(self._cell(fields, field) for field in ("text", "pros", "cons")))
        return review_text(value_at(fields, self.mapping["text"]))

    def _review(self, fields: Values, text: str) -> Review:
        user, item = self._read(fields, "user_id", to_id), self._read(fields, "item_id", to_id)
        time, summary = self._read(fields, "time", self._time), self._read(fields, "summary", to_text) or None
        person = user if user and not is_guest(user) else self._guest(fields, user)
        review = self._read(fields, "review_id", to_id)
        review = review or blake2b(orjson.dumps([user, item, time, summary, text]), digest_size=12).hexdigest()
        return review, person, item, self._rating(fields), time, summary, mend_apostrophes(text)

    def _guest(self, fields: Values, placeholder: str | None) -> str | None:
        """Someone with no account goes by the name that they gave, if any."""
        if placeholder or is_missing(self._cell(fields, "user_id")):
            for column in self._guest_names:
                with suppress(ValueError):
                    if (name := to_id(value_at(fields, column))) and not is_guest(name):
                        return name
        if placeholder:
            self.notes["user_id_anonymous"] += 1
        return None

    def _cell(self, fields: Values, field: str) -> Any:
        return value_at(fields, self.mapping[field]) if field in self.mapping else None

    def _read(self, fields: Values, field: str, parse: Callable[[Any], Any]) -> Any:
        if (column := self.mapping.get(field)) is None:
            return None
        value = fields[column] if column in fields else value_at(fields, column)
        try:
            return None if value is None or value != value else parse(value)
        except AmbiguousDate:
            self.notes["time_day_and_month_ambiguous"] += 1
        except ValueError, OverflowError:
            self.notes[f"{field}_not_understood"] += 1
        return None

    def _time(self, value: Any) -> int | None:
        return to_time(value, self._day_first)

    def _rating_cell(self, fields: Values, column: str) -> Any:
        """With its scale, if another column gives that."""
        value = value_at(fields, column)
        if "best_rating" in self.mapping and not self._given_scale:
            numbers = _numbers([value, self._cell(fields, "best_rating")])
            # A 0 out of 5 is "not rated" here too.
            if len(numbers) == 2 and numbers[1] > 0 and numbers != [0, 5]:
                return "{:g}/{:g}".format(*numbers)
        return value

    def _rating(self, fields: Values) -> float | None:
        if not self.ratings:
            return None
        try:
            stars, note = self.ratings.stars(self._rating_cell(fields, self.ratings.column)), "rating_missing"
        except ValueError:
            stars, note = None, "rating_not_understood"
        if stars is None and self._thumbs:
            with suppress(ValueError):
                stars = self._thumbs.stars(value_at(fields, self._thumbs.column))
        if stars is None:
            self.notes[note] += 1
        return stars


def _numbers(values: Iterable[Any]) -> list[float]:
    numbers = []
    for value in values:
        with suppress(ValueError, OverflowError):
            if (number := to_number(value)) is not None:
                numbers.append(number)
    return numbers
