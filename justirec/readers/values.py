"""Ids, ratings and texts as they are typed. None is a blank; ValueError is a value that makes no sense."""

import re
import unicodedata
from collections import Counter
from typing import Any

from justirec.text.cleaning import clean, storable

# Each of these would merge different users into one.
_NOT_AN_ID = re.compile(
    r"#(NAME\?|VALUE!|REF!|N/A|NUM!|DIV/0!|NULL!|ERROR!)"  # a spreadsheet's errors
    r"|\d([.,]\d+)?[Ee]\+\d+"  # a long number that it rounded
    r"|nan|NaN|null|NULL|None|N/A|n/a|<NA>|\\N"
)
_OUT_OF_FIVE = re.compile(r"((/|out of|of) ?5)? ?(stars?)?$", re.IGNORECASE)


def is_missing(value: Any) -> bool:
    return value is None or value != value or (isinstance(value, str) and not value.strip())


def to_text(value: Any) -> str:
    return clean(value if type(value) is str else _as_typed(value))


def to_id(value: Any) -> str | None:
    if is_missing(value):
        return None
    typed = storable(_as_typed(value)).strip()
    if _NOT_AN_ID.fullmatch(typed):
        raise ValueError(value)
    return typed


def to_number(value: Any) -> float | None:
    """A rating on any scale."""
    if is_missing(value):
        return None
    if type(value) in (int, float):
        return float(value)
    return float(_OUT_OF_FIVE.sub("", unicodedata.normalize("NFKC", str(value)).strip()).replace(",", "."))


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
