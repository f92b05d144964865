"""A file of (user, item) pairs to justify, in any format that reviews can have."""

from itertools import chain
from pathlib import Path

import pyarrow as pa

from justirec.errors import JustirecError
from justirec.readers.columns import REVIEW_FIELDS, listed
from justirec.readers.files import find_files
from justirec.readers.formats import open_rows
from justirec.readers.rows import Reason, head_of
from justirec.readers.values import to_id

_SCHEMA = pa.schema([("user_id", pa.large_string()), ("item_id", pa.large_string())])
_ROWS_AT_ONCE = 65_536


def read_pairs(path: str | Path) -> pa.Table:
    """`user_id`, which may be null, and `item_id`. Every pair must get its answer, so a bad row is an error."""
    tables, pairs = [], []
    for file in find_files([path]):
        with open_rows(file, REVIEW_FIELDS.weigher(), None) as (rows, _):
            head = head_of(rows)
            columns = dict.fromkeys(name for row in head if isinstance(row.fields, dict) for name in row.fields)
            mapping = REVIEW_FIELDS.match(columns, {})
            if "item_id" not in mapping or ("user_id" not in mapping and len(columns) > 1):
                raise JustirecError(f"expected columns named user_id and item_id, but found {listed(columns)}")
            for line, fields, _ in chain(head, rows):
                if fields is Reason.HEADER:
                    continue
                if isinstance(fields, Reason):
                    raise JustirecError(f"line {line}: {fields.value}")
                values = {name: fields.get(mapping.get(name, "")) for name in _SCHEMA.names}
                try:
                    pairs.append({name: None if value is None else to_id(value) for name, value in values.items()})
                except ValueError as error:
                    raise JustirecError(f"line {line}: an id is not text or a whole number") from error
                if pairs[-1]["item_id"] is None:
                    raise JustirecError(f"line {line}: no item id")
                if len(pairs) == _ROWS_AT_ONCE:
                    tables.append(pa.Table.from_pylist(pairs, _SCHEMA))
                    pairs = []
    return pa.concat_tables([*tables, pa.Table.from_pylist(pairs, _SCHEMA)])
