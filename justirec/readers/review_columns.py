"""Which columns of a review file may hold each field, judged by their names and by what is in them."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from justirec.errors import JustirecError
from justirec.readers import names
from justirec.readers.columns import REVIEW_FIELDS, Fields, find_column, key, listed
from justirec.readers.nesting import WRAPPER, columns_of, value_at
from justirec.readers.rating_values import to_score

TEXTS = ("text", "pros", "cons")
_KINDS = Fields({"text": names.TEXT, "doubtful": names.DOUBTFUL_THUMBS, "work": names.OF_A_WORK})
_NOT_PROSE = re.compile(r"[\d\s.,-]*|true|false|yes|no", re.IGNORECASE)
# A survey's question often ends with the product's name.
_QUESTIONS = {
    "pros": re.compile(r"what(do|did)you(like(?!d?least)|love)"),
    "cons": re.compile(r"what(do|did)you(dislike|notlike|likeleast)"),
}


def find_columns(head: list[dict[str, Any]], chosen: Mapping[str, str]) -> dict[str, list[str]]:
    """Each field's columns, best first. One that is in `chosen` has that column only, or none if it is empty."""
    columns = columns_of(head)
    found = {field: [find_column(name, columns)] if name else [] for field, name in chosen.items()}
    free = [column for column in columns if [column] not in found.values()]
    if _KINDS.candidates("work", columns):
        free = [column for column in free if key(column) not in ("author", "authorname", "title")]
    for field in REVIEW_FIELDS.synonyms:
        if field not in chosen:
            # A blank column must not hide a filled one.
            found[field] = sorted(_candidates(field, free, columns), key=lambda column: not columns[column])
    if "text" not in chosen and len(texts := _KINDS.candidates("text", _filled(found["text"], columns))) > 1:
        raise JustirecError(
            f"the text could be in {' or '.join(map(repr, texts))}; choose with --column text=NAME "
            f"(columns: {listed(columns)})"
        )
    if not any(found[field] for field in TEXTS):
        raise JustirecError(f"no text column among {listed(columns)}; name it with --column text=NAME")
    _settle_vague_names(found, head, free, chosen)
    return {field: found[field] for field in REVIEW_FIELDS.synonyms}


def _filled(found: list[str], columns: Mapping[str, list[Any]]) -> list[str]:
    return [column for column in found if columns[column]]


def _candidates(field: str, free: list[str], columns: Mapping[str, list[Any]]) -> list[str]:
    found = REVIEW_FIELDS.candidates(field, free)
    if field in _QUESTIONS:
        found += [column for column in free if _QUESTIONS[field].match(key(column)) and column not in found]
    if field in TEXTS:
        # "reviews" and "likes" are often counts.
        prose = [column for column in found if not columns[column] or any(map(_is_prose, columns[column]))]
        if field == "text":
            # Beside a usual name, "message" or "comment_content" is the shop's, even where the reviewer wrote nothing.
            return _KINDS.candidates("text", prose) or prose or found[:1]
        return prose
    if field == "rating":
        doubtful = _KINDS.candidates("doubtful", found)
        return [column for column in found if column not in doubtful or _are_thumbs(columns[column])]
    if field == "item_id":
        around = {column.removeprefix(f"{WRAPPER}."): column for column in free if column.startswith(f"{WRAPPER}.")}
        inherited = REVIEW_FIELDS.candidates(field, around) + [name for name in ("id", "name") if name in around]
        return found + [around[name] for name in inherited]
    return found


def _is_prose(value: Any) -> bool:
    return not _NOT_PROSE.fullmatch(str(value))


def _are_thumbs(values: Collection[Any]) -> bool:
    try:
        scores = {score for value in values if (score := to_score(value))}
    except ValueError, OverflowError:
        return False
    return any(score.number for score in scores) and all(score.out_of or score.number in (0, 1) for score in scores)


def _settle_vague_names(
    found: dict[str, list[str]], head: list[dict[str, Any]], free: list[str], chosen: Collection[str]
) -> None:
    """A bare "id" may be the review's or the item's, and a bare "name" the reviewer's or the item's."""

    def distinct(*columns: str) -> int:
        return len({tuple(str(value_at(fields, column)) for column in columns) for fields in head})

    text = next(column for field in TEXTS for column in found[field])
    if "review_id" not in chosen:
        ids = found["review_id"]
        found["review_id"] = [column for column in ids if key(column) != "id" or distinct(column) >= distinct(text)]
    bare = {key(column): column for column in free}
    if name := bare.get("name"):
        items = found["item_id"][:1]
        if items and not found["user_id"] and "user_id" not in chosen:
            found["user_id"] = [name] if distinct(name, *items) > distinct(*items) or "email" in bare else []
        elif not items and "year" in bare and "item_id" not in chosen:
            found["item_id"] = [name]
