"""Tells a JSON object that is a record from one that only wraps records, as an API's page or a product does."""

import re
from typing import Any

from justirec.readers.columns import Weigher
from justirec.readers.nesting import leaves

_REVIEWS = re.compile(r"(?:product|customer|user|all)?[_ ]?reviews?[_ ]?(?:data|list)?", re.IGNORECASE)
_LISTS = re.compile(r"reviews|data|results?|items|records|rows|entry|entries|edges|nodes|list", re.IGNORECASE)
# What an API sends along with the records.
_EXTRAS = re.compile(r"include[sd]|errors?|warnings?|meta(?:data)?|links?", re.IGNORECASE)
# What hangs on a review. It may have a text too, but that is not the reviewer's.
_ATTACHED = re.compile(r"repl[yi]|respon|comment|answer|question|photo|image|video|media", re.IGNORECASE)
_SAMPLE = 20


def is_extra(name: str) -> bool:
    return bool(_EXTRAS.fullmatch(name))


def record_holders(fields: dict[str, Any], weigh: Weigher) -> list[str]:
    """The names under which an object holds records. None if it is itself a record."""
    nested = {name: value for name, value in fields.items() if type(value) in (dict, list) and not is_extra(name)}
    if not nested:
        return []
    own = _fields_in(fields, weigh)
    of_reviews = [name for name in nested if weigh.seeks_reviews and _REVIEWS.fullmatch(name)]
    if own & weigh.main:
        return [name for name in of_reviews if type(nested[name]) is list and _holds(nested[name], weigh)]
    # In an object with a rating, a lone inner object is a part of it.
    alone = "rating" not in own
    names = [name for name in nested if not (own - {"status"} and _ATTACHED.search(name))]
    if found := [name for name in names if _holds(nested[name], weigh, alone)]:
        return [name for name in found if name in of_reviews] or found
    # An empty page, or records whose names are all unknown.
    lists = [name for name in names if type(nested[name]) is list and all(type(one) is dict for one in nested[name])]
    usual = [name for name in lists if name in of_reviews or (alone and _LISTS.fullmatch(name))]
    usual += [name for name in of_reviews if nested[name] == {}]
    return usual or [name for name in lists if nested[name] and len(fields) == 1]


def _holds(value: Any, weigh: Weigher, alone: bool = True) -> bool:
    if type(value) is list:
        return any(_holds(one, weigh) for one in value[:_SAMPLE])
    if type(value) is not dict:
        return False
    return bool((alone and _fields_in(value, weigh) & {*weigh.main, "rating"}) or record_holders(value, weigh))


def _fields_in(fields: dict[str, Any], weigh: Weigher) -> set[str]:
    """A "reviews" that is a count or a list is no text, and nor is the "message" of an API's envelope."""
    found = set()
    for path, value in leaves(fields):
        field = weigh.field(path)
        if field and (field not in ("text", "pros", "cons") or (type(value) is str and path != "message")):
            found.add(field)
    return found
