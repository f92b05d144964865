"""Item titles, from a business or metadata dump or any table with an id and a title."""

import re
import warnings
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa

from justirec.errors import JustirecError
from justirec.readers.columns import ITEM_FIELDS, listed
from justirec.readers.files import find_files
from justirec.readers.formats import open_rows
from justirec.readers.nesting import columns_of, value_at
from justirec.readers.rows import Reason, Tally, head_of
from justirec.readers.values import is_missing, to_id, to_text
from justirec.store import schemas
from justirec.store.storage import Location

# Amazon 2018 has the page's script, or a tag that was cut off, in place of some titles.
_MARKUP = re.compile(r"\bvar \w+ ?=|\.getTime\(\)|<\w++\s++[\w:-]++=|^</?(span|div|a|img|p|h\d)\b|\{[\w -]++:[^{};]++;")


def read_items(path: str | Path, *, encoding: str | None = None) -> pa.Table:
    """One row an item, with the first title given for it, or null. Warns of rows that could not be used."""
    titles: dict[str, str | None] = {}
    for location in find_files([path]):
        tally = _add_titles(location, encoding, titles)
        if tally.rejects:
            warnings.warn(f"{location}: {tally}", stacklevel=2)
    return pa.table([list(titles), list(titles.values())], schema=schemas.ITEMS)


def _add_titles(location: Location, encoding: str | None, titles: dict[str, str | None]) -> Tally:
    tally = Tally()
    with open_rows(location, ITEM_FIELDS.weigher(), encoding) as (rows, _):
        head = head_of(rows)
        columns = columns_of(row.fields for row in head if isinstance(row.fields, dict))
        mapping = ITEM_FIELDS.match(columns, {})
        if missing := [field for field in ITEM_FIELDS.synonyms if field not in mapping]:
            raise JustirecError(f"no {missing[0]} column among {listed(columns)}; rename one to {missing[0]}")
        for line, fields, _raw in chain(head, rows):
            if isinstance(fields, Reason):
                tally.reject(line, fields)
            elif item := _item_id(value_at(fields, mapping["item_id"])):
                tally.used += 1
                titles[item] = titles.get(item) or _title(value_at(fields, mapping["title"]))
            else:
                tally.reject(line, Reason.NO_ITEM)
        tally.check()
    return tally


def _item_id(value: Any) -> str | None:
    try:
        return to_id(value)
    except ValueError:
        return None


def _title(value: Any) -> str | None:
    title = "" if is_missing(value) or isinstance(value, list | dict | tuple | set) else to_text(value)
    return " ".join(title.split()) if title and not _MARKUP.search(title) else None
