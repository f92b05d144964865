"""Taking reviews out of a shard, while keeping what the models made of the others."""

import numpy as np
import pyarrow as pa

from justirec.labelling.draft import Draft
from justirec.labelling.plan import Method
from justirec.labelling.reading import content_note
from justirec.store import schemas

CRASHED = "crashed the models"


def remove_forgotten(draft: Draft, method: Method, shard: str) -> None:
    if not method.forgotten:
        return
    rejects = draft.latest("rejects", shard).read_table()
    if not (scrubbed := method.forgotten.scrubbed(rejects)).equals(rejects):
        draft.new("rejects", shard).write_table(scrubbed)
    if (gone := method.forgotten.among(draft.latest("reviews", shard).read_table())).any():
        _remove(draft, method, shard, gone)


def set_aside(draft: Draft, method: Method, shard: str, rows: list[int]) -> None:
    """Move reviews to `rejects/`. Their line in the input is no longer known, so `raw` has all their fields."""
    reviews = draft.latest("reviews", shard).read_table()
    rejects = draft.latest("rejects", shard).read_table().to_pylist()
    fields = reviews.drop_columns("time").take(rows).to_pylist()
    new = [{"file": shard, "line": None, "reason": CRASHED, "raw": str(review)} for review in fields]
    rejects += [reject for reject in new if reject not in rejects]
    draft.new("rejects", shard).write_table(pa.Table.from_pylist(rejects, schemas.REJECTS))
    _remove(draft, method, shard, np.isin(np.arange(len(reviews)), rows))


def _remove(draft: Draft, method: Method, shard: str, gone: np.ndarray) -> None:
    file = draft.latest("reviews", shard)
    reviews, new_row = file.read_table().filter(~gone), np.cumsum(~gone, dtype=np.int32) - 1
    before, after = method.notes(file.read_note()), method.notes(content_note(reviews))
    for table in before:
        if draft.holds(table, shard, before[table]):
            spans = draft.latest(table, shard).read_table()
            spans = spans.filter(~gone[spans["row"].to_numpy()])
            spans = spans.set_column(spans.column_names.index("row"), "row", [new_row[spans["row"].to_numpy()]])
            draft.new(table, shard).write_table(spans, note=after[table])
    # Last, so that an interrupted removal is begun again.
    draft.new("reviews", shard).write_table(reviews, note=content_note(reviews))
