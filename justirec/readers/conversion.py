"""One row of a file to one review."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from hashlib import blake2b
from typing import Any

import orjson

from justirec.errors import JustirecError
from justirec.readers.columns import REVIEW_FIELDS, listed
from justirec.readers.rows import MAX_TEXT_CHARS, Reason
from justirec.readers.times import AmbiguousDate, is_day_first, to_time
from justirec.readers.values import is_missing, is_other_scale, to_id, to_number, to_text


class Converter:
    """Settles a file's columns, rating scale and date order on its first rows, and counts the values it nulls."""

    def __init__(self, head: list[dict[str, Any]], chosen: Mapping[str, str]) -> None:
        self._columns = dict.fromkeys(column for fields in head for column in fields)
        self._chosen = {REVIEW_FIELDS.field(field): name for field, name in chosen.items()}
        self.mapping = REVIEW_FIELDS.match(self._columns, self._chosen)
        if "text" not in self.mapping:
            raise JustirecError(f"no text column among {listed(self._columns)}; name it with --column text=NAME")
        self.notes: Counter[str] = Counter()
        self._ratings: Counter[float] = Counter()

        def values(field: str) -> list[Any]:
            return [fields.get(self.mapping[field]) for fields in head] if field in self.mapping else []

        # In some exports a bare "id" is the product's.
        is_bare_id = "review_id" not in self._chosen and self.mapping.get("review_id", "").lower() == "id"
        if is_bare_id and len(set(map(str, values("review_id")))) < len(set(map(str, values("text")))):
            self._chosen["review_id"] = ""
            del self.mapping["review_id"]
        self._day_first = is_day_first(values("time"))
        for value in values("rating"):
            with suppress(ValueError, OverflowError):
                self._count_rating(value)
        self._other_scale = is_other_scale(self._ratings)
        self._ratings.clear()

    def convert(self, fields: dict[str, Any]) -> tuple[Any, ...] | Reason:
        """The values of schemas.REVIEWS, or why there are none."""
        if not fields.keys() <= self._columns.keys():
            self._add_columns(fields)
        value = fields.get(self.mapping["text"])
        if value is None:
            return Reason.NO_TEXT
        if value != value or value in ("NaN", "nan"):
            return Reason.NAN_TEXT
        try:
            text = to_text(value)
        except ValueError:
            return Reason.ENCODING if isinstance(value, bytes) else Reason.NESTED_TEXT
        if not text or len(text) > MAX_TEXT_CHARS:
            return Reason.LONG_TEXT if text else Reason.EMPTY_TEXT
        user, item = self._read(fields, "user_id", to_id), self._read(fields, "item_id", to_id)
        time, summary = self._read(fields, "time", self._time), self._read(fields, "summary", to_text) or None
        review = self._read(fields, "review_id", to_id)
        review = review or blake2b(orjson.dumps([user, item, time, summary, text]), digest_size=12).hexdigest()
        if "rating" in self.mapping and is_missing(fields.get(self.mapping["rating"])):
            self.notes["rating_missing"] += 1
        return review, user, item, self._read(fields, "rating", self._rating), time, summary, text

    def check_scale(self) -> None:
        """A file sorted by rating hides its scale from the first rows."""
        if not self._other_scale and is_other_scale(self._ratings):
            raise JustirecError(
                f"{self.mapping['rating']!r} starts like ratings of 1 to 5 but runs from {min(self._ratings):g} to "
                f"{max(self._ratings):g}; rescale it, or leave it out with --column rating="
            )

    def _add_columns(self, fields: dict[str, Any]) -> None:
        """JSON rows leave out empty keys, so a column may first appear anywhere."""
        taken = {*self.mapping, *self._chosen}
        for field in REVIEW_FIELDS.synonyms.keys() - taken:
            if found := REVIEW_FIELDS.candidates(field, [name for name in fields if name not in self._columns]):
                self.mapping[field] = found[0]
        if len(self._columns) < 10_000:
            self._columns.update(dict.fromkeys(fields))

    def _read(self, fields: dict[str, Any], field: str, parse: Callable[[Any], Any]) -> Any:
        value = fields.get(self.mapping[field]) if field in self.mapping else None
        try:
            return None if value is None or value != value else parse(value)
        except AmbiguousDate:
            self.notes["time_day_and_month_ambiguous"] += 1
        except (ValueError, OverflowError):
            self.notes[f"{field}_not_understood"] += 1
        return None

    def _time(self, value: Any) -> int | None:
        return to_time(value, self._day_first)

    def _rating(self, value: Any) -> float | None:
        rating = self._count_rating(value)
        # A 4 out of 10 is a complaint, so the low half of another scale must not pass for stars.
        if rating is not None and self._other_scale:
            self.notes["rating_scale_not_1_to_5"] += 1
            return None
        if rating is not None and not 1 <= rating <= 5:
            raise ValueError(value)
        return rating

    def _count_rating(self, value: Any) -> float | None:
        rating = to_number(value)
        if rating is not None and 0 <= rating <= 100:
            self._ratings[round(rating, 1)] += 1
        return rating
