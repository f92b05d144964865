"""Ids, ratings and texts as they are typed. None is a blank; ValueError is a value that makes no sense."""

import re
from collections import Counter
from typing import Any

from justirec.text.cleaning import clean, storable

_BLANKS = {"", "nan", "NaN", "null", "NULL", "None", "N/A", "n/a", "NA", "<NA>", "NaT", "\\N"}
# A spreadsheet's errors, and a long number that it rounded: either would merge different users into one.
_EATEN_ID = re.compile(r"#(NAME\?|VALUE!|REF!|N/A|NUM!|DIV/0!|NULL!|ERROR!)|\d([.,]\d+)?[Ee]\+\d+")
_RATING = re.compile(r"(\d+(?:[.,]\d+)?)\s*(?:(?:/|out of|of)\s*5)?\s*(?:stars?)?", re.IGNORECASE)


def is_missing(value: Any) -> bool:
    return value is None or value != value or (isinstance(value, str) and value.strip() in _BLANKS)


def to_text(value: Any) -> str:
    return clean(value if type(value) is str else _as_typed(value))


def to_id(value: Any) -> str | None:
    if is_missing(value):
        return None
    typed = storable(_as_typed(value)).strip()
    if _EATEN_ID.fullmatch(typed):
        raise ValueError(value)
    return typed


def to_number(value: Any) -> float | None:
    """A rating on any scale."""
    if is_missing(value):
        return None
    if type(value) in (int, float):
        return float(value)
    if match := _RATING.fullmatch(str(value).strip()):
        return float(match[1].replace(",", "."))
    raise ValueError(value)


def is_other_scale(ratings: Counter[float]) -> bool:
    """Whether ratings run to 10 or 100, or from 0 to 1, as against a 1-to-5 column with the odd slip."""
    high, total = sum(count for rating, count in ratings.items() if 5 < rating <= 100), ratings.total()
    if high:
        return high * 2 >= total or (high > 2 and high * 20 > total)
    return len(ratings) > 1 and max(ratings) <= 1


def _as_typed(value: Any) -> str:
    if isinstance(value, list | dict | tuple | set):
        raise ValueError(value)
    if isinstance(value, bytes):
        return value.decode()
    # Workbooks, and frames with a gap in the column, hold whole numbers as floats.
    if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        return str(int(value))
    return str(value)
