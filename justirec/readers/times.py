"""Times as milliseconds since 1970. One with no zone is taken as UTC."""

import re
import warnings
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from dateutil import parser

from justirec.readers.values import is_missing

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"\s*(\d\d?)([/.-])(\d\d?)\2\d\d")
_EXCEL_DAYS_TO_1970 = 25_569


class AmbiguousDate(ValueError):
    """01/02/2024, in a file where no other date shows the order."""


def is_day_first(values: Iterable[Any]) -> bool | None:
    """The order that a file's dates show, if they show one."""
    matches = [match for value in values if (match := _DAY_AND_MONTH.match(str(value)))]
    orders = {order for match in matches if (order := _order(match)) is not None}
    return orders.pop() if len(orders) == 1 else None


def to_time(value: Any, day_first: bool | None) -> int | None:
    if type(value) is int:
        return _from_number(value)
    if is_missing(value):
        return None
    return _from_number(value) if type(value) is float else _from_text(str(value).strip(), day_first)


def _order(match: re.Match[str]) -> bool | None:
    if int(match[3]) > 12:
        return False
    return True if int(match[1]) > 12 or match[2] == "." else None


def _from_number(number: float) -> int:
    """The unit shows in the size, since reviews date from a span of a few decades."""
    if 1e8 <= number < 1e11:  # the usual case, first for speed
        return round(number * 1000)
    if number in (0, -1):  # what a program writes for "unknown"
        raise ValueError(number)
    if 19_000_101 <= number <= 21_001_231:
        return _milliseconds(datetime.strptime(str(int(number)), "%Y%m%d"))
    if 30_000 <= number < 60_000:
        return round((number - _EXCEL_DAYS_TO_1970) * 86_400) * 1000
    if 0 < number < 1e8:
        return round(number * 1000)
    # Negative times come from Amazon 2023, in milliseconds.
    for per_millisecond in (1, 1000, 1_000_000):
        if -1e13 < number < 1e14 * per_millisecond:
            return int(number // per_millisecond)
    raise ValueError(number)


@lru_cache(maxsize=8192)
def _from_text(text: str, day_first: bool | None) -> int:
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    try:
        return _milliseconds(datetime.fromisoformat(text))
    except ValueError:
        if len(text) > 100:
            raise
    match = _DAY_AND_MONTH.match(text)
    if match and day_first is None and _order(match) is None and int(match[1]) != int(match[3]):
        raise AmbiguousDate(text)
    day_first = bool(match and (day_first or _order(match)))
    # What the text leaves out comes from the default, so year 1 marks a date that has no year.
    with warnings.catch_warnings(action="ignore"):
        moment = parser.parse(text, default=datetime(1, 1, 1), dayfirst=day_first)
    if moment.year < 1900:
        raise ValueError(text)
    return _milliseconds(moment)


def _milliseconds(moment: datetime) -> int:
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(milliseconds=1)
