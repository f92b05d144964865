"""Ids, ratings and texts as they are typed. None is a blank; ValueError is a value that makes no sense."""

import re
import unicodedata
from typing import Any

from justirec.text.cleaning import clean, storable

# Each of these would merge different users into one.
_NOT_AN_ID = re.compile(
    r"#(NAME\?|VALUE!|REF!|N/A|NUM!|DIV/0!|NULL!|ERROR!)"  # a spreadsheet's errors
    r"|\d([.,]\d+)?[Ee]\+\d+"  # a long number that it rounded
    r"|nan|NaN|null|NULL|None|N/A|n/a|<NA>|\\N"
)
_GUEST = re.compile(
    r"0|0\.0|-1?|\?+|0{8}[0-]+|\[?deleted\]?|unknown|undefined|hidden|private|no name|not provided|n\.?a\.?"
    r"|anon(ym(e|ous)?|imo)?\.?|anónimo|gast|kunde|cliente?"
    r"|(an? )?((anonymous|verified|trusted|deleted|former|valued|guest|unknown|amazon|kindle|google|etsy|ebay|walmart"
    r"|aliexpress|flipkart|tripadvisor|facebook|yelp|steam|app store|g2|capterra)[ _-]?)?"
    r"(customer|buyer|user|reviewer|shopper|guest|member|purchaser?|visitor|travell?er|kunde)"
    r"|verified user in .+",
    re.IGNORECASE,
)
_NOT_LETTERS = re.compile(r"[\W_]+")
_OUT_OF_FIVE = re.compile(r"((/|out of|of) ?5)? ?(stars?)?$", re.IGNORECASE)


def is_missing(value: Any) -> bool:
    return value is None or value != value or (isinstance(value, str) and not value.strip())


def to_text(value: Any) -> str:
    return clean(value if type(value) is str else as_typed(value))


def to_id(value: Any) -> str | None:
    if type(value) is str and len(value) > 4 and value.isalnum():  # the usual id, which needs none of the checks
        return value
    if is_missing(value):
        return None
    typed = storable(as_typed(value)).strip()
    if _NOT_AN_ID.fullmatch(typed):
        raise ValueError(value)
    # As pandas writes a column of whole numbers that has a blank.
    return typed[:-2] if typed.endswith(".0") and typed[:-2].isdigit() else typed


def is_guest(user: str) -> bool:
    """Whether this is what a site writes for anyone who gave no name."""
    # Most ids mix letters and digits, which no placeholder does.
    if user.isalnum() and not user.isalpha() and user != "0":
        return False
    return bool(_GUEST.fullmatch(user))


def to_word(value: Any) -> str:
    """A cell's letters and digits in lower case, for looking it up. 1.0 is "1"."""
    return _NOT_LETTERS.sub("", str(value).removesuffix(".0")).casefold()


def to_number(value: Any) -> float | None:
    """A number, which may be typed as "4,5", "4/5" or "4 stars"."""
    if is_missing(value):
        return None
    if type(value) in (int, float):
        return float(value)
    return float(_OUT_OF_FIVE.sub("", unicodedata.normalize("NFKC", str(value)).strip()).replace(",", "."))


def as_typed(value: Any) -> str:
    if isinstance(value, list | dict | tuple | set):
        raise ValueError(value)
    if isinstance(value, bytes):
        return value.decode()
    # Workbooks, and frames with a gap in the column, hold whole numbers as floats.
    if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        return str(int(value))
    return str(value)
