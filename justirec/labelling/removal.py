"""Taking reviews out of a shard."""

from collections.abc import Callable, Mapping

import numpy as np
import pyarrow as pa

from justirec.labelling.draft import Draft
from justirec.labelling.plan import Method, content_note
from justirec.store import schemas
from justirec.store.storage import Location
from justirec.text.voices import voices

CRASHED = "crashed the models"
_IDS = ["review_id", "user_id", "item_id"]


def set_aside(
    draft: Draft, shard: str, source: Callable[[str, str], Location], reasons: Mapping[int, str | None]
) -> None:
    """For a shard that is still to be labelled. A row with a reason goes to `rejects/`, and one with None just goes."""
    reviews, rejects = (source(table, shard).read_table() for table in ("reviews", "rejects"))
    listed = {row: reason for row, reason in sorted(reasons.items()) if reason}
    # Their lines in the input are no longer known. What was replaced is not kept, as its author has taken it back.
    new = [
        {"file": shard, "reason": reason, "raw": str(review if reason == CRASHED else {id: review[id] for id in _IDS})}
        for reason, review in zip(
            listed.values(), reviews.drop_columns("time").take(np.array([*listed], int)).to_pylist(), strict=True
        )
    ]
    draft.new("rejects", shard).write_table(pa.concat_tables([rejects, pa.Table.from_pylist(new, schemas.REJECTS)]))
    reviews = reviews.filter(~np.isin(np.arange(len(reviews)), [*reasons]))
    draft.new("reviews", shard).write_table(reviews, note=content_note(reviews))


def remove(draft: Draft, method: Method, shard: str, gone: np.ndarray) -> pa.Table:
    """For a shard that `method` has labelled, whose other reviews keep their labels. Gives the ids of those `gone`."""
    before = draft.run.shard("reviews", shard).read_table()
    reviews, removed, new_row = before.filter(~gone), before.filter(gone), np.cumsum(~gone, dtype=np.int32) - 1
    keys = set(zip(*removed.select(_IDS).to_pydict().values(), voices(removed).to_pylist(), strict=True))
    for table, note in method.notes(reviews).items() if len(removed) else ():
        if not (file := draft.run.shard(table, shard)).exists():
            continue
        rows = reviews if table == "reviews" else file.read_table()
        if "row" in rows.column_names:
            rows = rows.filter(~gone[rows["row"].to_numpy()])
            rows = rows.set_column(rows.column_names.index("row"), "row", [new_row[rows["row"].to_numpy()]])
        elif "voice" in rows.column_names:
            stays = ~np.isin(rows["voice"].to_numpy(), [key[-1] for key in keys])
            sources = zip(*rows.select([*_IDS, "voice"]).filter(~stays).to_pydict().values(), strict=True)
            stays[~stays] = [source not in keys for source in sources]
            rows = rows.filter(stays)
        draft.new(table, shard).write_table(rows, note)
    return removed.select(_IDS)


def remove_forgotten(draft: Draft, method: Method, shard: str) -> pa.Table:
    rejects, reviews = (draft.run.shard(table, shard).read_table() for table in ("rejects", "reviews"))
    draft.new("rejects", shard).write_table(method.forgotten.scrubbed(rejects))
    return remove(draft, method, shard, method.forgotten.among(reviews))
