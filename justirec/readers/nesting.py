"""Fields inside fields, named by dotted paths such as `author.steamid` and `comments.0.text`."""

from collections.abc import Iterable, Iterator
from typing import Any

# Under this name, a record gets the other fields of the JSON object that it was listed in.
WRAPPER = "wrapper"
_DEEPEST = 5


def leaves(fields: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    """Each path and its value. Of a list of objects, only the first is looked into."""
    for name, value in fields.items():
        if type(value) is list and value and type(value[0]) is dict:
            value = {"0": value[0]}
        if type(value) is dict and value and depth < _DEEPEST:
            yield from leaves(value, f"{prefix}{name}.", depth + 1)
        else:
            yield f"{prefix}{name}", value


def columns_of(records: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    """Each path, and the values under it that are not blank."""
    columns: dict[str, list[Any]] = {}
    for fields in records:
        for path, value in leaves(fields):
            values = columns.setdefault(path, [])
            if value == value and value not in (None, [], {}) and str(value).strip():
                values.append(value)
    return columns


def value_at(fields: dict[str, Any], path: str) -> Any:
    """None if there is nothing. A name may itself hold dots."""
    if path in fields or "." not in path:
        return fields.get(path)
    end = 0
    while (end := path.find(".", end + 1)) > 0:
        inner = fields.get(path[:end])
        if type(inner) is list and inner:
            inner = {"0": inner[0]}
        if type(inner) is dict:
            return value_at(inner, path[end + 1 :])
    return None
