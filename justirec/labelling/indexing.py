"""The end of a labelling: each item's statements become its points, and each user's are filed under their id.

It is a shuffle through files, in two passes. Some shards' statements are gathered and sorted by bucket, and each
bucket is then made from its part of every such file. After `add` or `forget`, only the touched keys are gathered.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.labelling.draft import Draft
from justirec.labelling.passes import SECONDS_TO_SCAN, Crew, Step, each
from justirec.points.grouping import points_of
from justirec.points.ranking import shares_of
from justirec.points.votes import Statement
from justirec.progress import Stage
from justirec.store import schemas
from justirec.store.keyed import KeyedFile, bucket_name, write_sorted
from justirec.store.storage import Location
from justirec.text.voices import stable_hash

_REVIEWS_A_BUCKET, _SHARDS_GATHERED_TOGETHER = 5_000, 8
# A run that has grown to this many times what its buckets were made for gets new ones.
_MOST_GROWTH = 4
_REVIEWS_A_SECOND = 4_000
# The background keeps what is said most; all else counts as said of one item alone.
_MOST_SHARES = 100_000
_KEYS = {"points": "item_id", "tastes": "user_id"}

# By table, the keys to make again. None stands for all.
Touched = dict[str, set[str]] | None


def index(draft: Draft, shards: Sequence[str], reviews: int, earlier: int | None, touched: Touched, crew: Crew) -> int:
    """Writes `points/`, `tastes/`, `shares/` and `background/`. Gives the number of buckets, which was `earlier`."""
    buckets = max(1, math.ceil(reviews / _REVIEWS_A_BUCKET))
    if touched is None or earlier is None or buckets > _MOST_GROWTH * earlier:
        touched = None
    else:
        buckets = earlier
    scratch = draft.folder / ".gathered"
    scratch.remove()
    size = _SHARDS_GATHERED_TOGETHER
    groups = [tuple(shards[first : first + size]) for first in range(0, len(shards), size)]
    pieces = [
        (table, number)
        for table in _KEYS
        for number in (range(buckets) if touched is None else {bucket_of(key, buckets) for key in touched[table]})
    ]
    with Stage("points", "items") as stage:
        gather = Step(partial(_gather, draft, scratch, buckets, touched))
        gathered = sum(count for _, count in each(crew, groups, [gather], 3 * SECONDS_TO_SCAN * len(shards)))
        seconds = gathered / _REVIEWS_A_SECOND + SECONDS_TO_SCAN * len(pieces)
        for done, (_, items) in enumerate(
            each(crew, pieces, [Step(partial(_make, draft, scratch, touched))], seconds), 1
        ):
            stage.advance(items, done / len(pieces))
        shares = schemas.SHARES.empty_table()
        for number in range(buckets):
            shares = pa.concat_tables([shares, draft.latest("shares", bucket_name(number)).read_table()])
            if len(shares) > 10 * _MOST_SHARES:
                shares = _summed(shares, 5 * _MOST_SHARES)
        draft.new("background", "background").write_table(_summed(shares, _MOST_SHARES))
    scratch.remove()
    return buckets


def index_files(buckets: int) -> dict[str, list[str]]:
    names = [bucket_name(number) for number in range(buckets)]
    return dict.fromkeys((*_KEYS, "shares"), names) | {"background": ["background"]}


def bucket_of(key: str, buckets: int) -> int:
    return stable_hash(key) % buckets


def _gather(draft: Draft, scratch: Location, buckets: int, touched: Touched, shards: tuple[str, ...]) -> int:
    """Gives the number of reviews that it has gathered for the points."""
    statements, reviews = pa.concat_tables(draft.latest("statements", shard).read_table() for shard in shards), 0
    for table, key in _KEYS.items():
        wanted = (
            pc.field(key).is_valid() if touched is None else pc.field(key).isin(pa.array(touched[table], pa.string()))
        )
        rows = (statements if table == "points" else statements.select(schemas.TASTES.names)).filter(wanted)
        keys = rows[key].combine_chunks().dictionary_encode()
        numbers = np.array([bucket_of(one, buckets) for one in keys.dictionary.to_pylist()], np.int32)
        rows = rows.append_column("bucket", [numbers[keys.indices.to_numpy()]])
        write_sorted(scratch / table / f"{shards[0]}.parquet", rows, "bucket", max(1024, len(rows) // buckets // 2))
        reviews += (table == "points") * pc.sum(pc.equal(rows["kind"], "review"), min_count=0).as_py()
    return reviews


def _make(draft: Draft, scratch: Location, touched: Touched, piece: tuple[str, int]) -> int:
    """Gives the number of items whose points it has made."""
    (table, number), key, name = piece, _KEYS[piece[0]], bucket_name(piece[1])
    rows = pa.concat_tables(KeyedFile(file, "bucket").rows(number) for file in (scratch / table).children())
    made = rows.drop_columns("bucket") if table == "tastes" else pa.Table.from_pylist([*_items(rows)], schemas.POINTS)
    whole = made
    if touched is not None:
        kept = (
            draft.run.shard(table, name).read_table().filter(~pc.field(key).isin(pa.array(touched[table], pa.string())))
        )
        whole = pa.concat_tables([kept, made.cast(kept.schema)])
    write_sorted(draft.new(table, name), whole, key, 1024 if table == "tastes" else 4)
    if table == "tastes":
        return 0
    shares = pc.list_flatten(whole["shares"]).combine_chunks()
    draft.new("shares", name).write_table(_summed(pa.Table.from_struct_array(shares), _MOST_SHARES))
    return len(made)


def _items(rows: pa.Table) -> Iterator[dict[str, Any]]:
    rows = rows.set_column(rows.column_names.index("time"), "time", rows["time"].cast(pa.int64()).fill_null(0))
    parts = rows.sort_by("item_id").to_batches(16_384)
    pairs = (
        pair
        for part in parts
        for pair in zip(
            part["item_id"].to_pylist(),
            map(Statement, *part.select(Statement._fields).to_pydict().values()),
            strict=True,
        )
    )
    for item_id, own in groupby(pairs, lambda pair: pair[0]):
        item = points_of([statement for _, statement in own])
        yield {"item_id": item_id, "points": item.to_json(), "shares": _in_millionths(shares_of(item))}


def _in_millionths(shares: dict[str, float]) -> list[tuple[str, int]]:
    """Whole numbers add up alike in any order."""
    return [(key, round(share * 1_000_000)) for key, share in shares.items()]


def _summed(shares: pa.Table, most: int) -> pa.Table:
    totals = shares.group_by("key", use_threads=False).aggregate([("millionths", "sum")])
    totals = pa.table([totals["key"], totals["millionths_sum"]], schema=schemas.SHARES)
    return totals.sort_by([("millionths", "descending"), ("key", "ascending")]).slice(0, most)
