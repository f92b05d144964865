"""The end of a labelling: each item's statements become its points, and each user's are filed under their id.

Each bucket is made from its part of all that has been gathered. After `add` or `forget`, only the new shards are
gathered, only the touched items get new points, and only a few buckets are written.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.labelling.background import Background, change_in_shares
from justirec.labelling.draft import Draft
from justirec.labelling.editions import digests
from justirec.labelling.filing import BY_ITEM, PLACES, POINTS, RECENT, TASTES, Filed, Files, bucket_of
from justirec.labelling.gathering import GATHERED, Scratch, filed_rows, gather
from justirec.labelling.passes import SECONDS_TO_SCAN, Crew, Step, each
from justirec.points.grouping import points_of
from justirec.points.shares import shares_of
from justirec.points.votes import Statement
from justirec.progress import Stage
from justirec.store import schemas
from justirec.store.keyed import KeyedFile, bucket_name

_REVIEWS_A_BUCKET, _SHARDS_GATHERED_TOGETHER = 5_000, 8
# A run that has grown to this many times what its buckets were made for gets new ones.
_MOST_GROWTH = 4
_REVIEWS_A_SECOND = 3_000
_TABLES = (*GATHERED, POINTS)


@dataclass
class Change:
    """What an `add` or a `forget` has done to the shards."""

    new: list[str] = field(default_factory=list)
    # The earlier shards that were written again, and the ids of the reviews that have left them.
    thinned: list[str] = field(default_factory=list)
    removed: list[pa.Table] = field(default_factory=list)
    items: set[str] = field(default_factory=set)

    def thin(self, shard: str, removed: pa.Table) -> None:
        self.thinned.append(shard)
        self.removed.append(removed)
        self.touch(removed)

    def touch(self, reviews: pa.Table) -> None:
        self.items.update(reviews["item_id"].drop_null().to_pylist())

    def keys_removed(self) -> dict[Filed, set]:
        items, users, reviews = (
            {one for rows in self.removed for one in rows[name].drop_null().to_pylist()}
            for name in ("item_id", "user_id", "review_id")
        )
        return {POINTS: items, BY_ITEM: items, TASTES: users, PLACES: set(digests(list(reviews)).tolist())}


class _Bucket(NamedTuple):
    number: int
    # The tables whose file is written.
    folded: list[Filed]
    # The items whose points are made. None stands for all.
    items: list[str] | None


@dataclass(frozen=True)
class _Earlier:
    """The run's files. Their rows with a `removed` key from a `thinned` shard are void, and are gathered again."""

    files: Files
    thinned: list[str]
    removed: dict[Filed, set]

    def valid(self, table: Filed, rows: pa.Table) -> pa.Table:
        if table == POINTS or not self.removed[table]:
            return rows
        return rows.filter(~(table.among(self.removed[table]) & pc.field("shard").isin(self.thinned)))

    def filed(self, table: Filed, number: int, keys: Collection[str] | None = None) -> pa.Table:
        file = self.files.bucket(table, number)
        return self.valid(table, file.read_table() if keys is None else KeyedFile(file, table.key).rows(keys))

    def recent(self, table: Filed) -> pa.Table:
        if (file := self.files.recent(table)).exists():
            return self.valid(table, file.read_table())
        return _no_rows(table)


def index(
    draft: Draft, shards: Sequence[str], reviews: int, change: Change | None, crew: Crew
) -> tuple[int, dict[str, list[str]]]:
    """Writes the filed tables and the background. Gives the number of buckets, and each table's files."""
    buckets, files = max(1, math.ceil(reviews / _REVIEWS_A_BUCKET)), Files.of(draft.run)
    earlier = None
    if change and files and buckets <= _MOST_GROWTH * files.buckets:
        buckets, earlier = files.buckets, _Earlier(files, change.thinned, change.keys_removed())
    scratch, background = Scratch(draft.folder / ".gathered", buckets), Background(draft.run if earlier else None)
    # An interrupted labelling may have folded other buckets.
    for folder in (scratch.folder, *(draft.folder / table.name for table in _TABLES if earlier)):
        folder.remove()
    with Stage("points", "items") as stage:
        if change and earlier:
            pieces = _gather_change(draft, scratch, earlier, change, crew)
            items = earlier.files.bucket(POINTS, 0).count_rows() * buckets
            reviews = min(reviews, len(change.items) * reviews // max(1, items))
        else:
            sizes = np.sum([counts[BY_ITEM] for counts in _gather(draft, scratch, None, shards, crew)], axis=0)
            # The largest first, so that the workers finish together.
            pieces = [_Bucket(number, list(_TABLES), None) for number in np.argsort(-sizes).tolist()]
        seconds = reviews / _REVIEWS_A_SECOND + SECONDS_TO_SCAN * sum(len(piece.folded) for piece in pieces)
        waiting, step = [_no_rows(POINTS)], Step(partial(_make, draft, scratch, earlier))
        for done, (_, (made, shares, unfolded)) in enumerate(each(crew, pieces, [step], seconds), 1):
            background.add(shares)
            waiting.append(unfolded)
            stage.advance(made, done / len(pieces))
        background.write(draft.folder)
        if earlier:
            _write_recent(draft, scratch, pieces, pa.concat_tables(waiting))
    scratch.folder.remove()
    kept = {table.name: list(map(bucket_name, range(buckets))) for table in _TABLES}
    kept[RECENT] = [table.name for table in _TABLES if earlier]
    return buckets, kept | {"shares": ["shares"], "background": ["background"]}


def _gather(
    draft: Draft, scratch: Scratch, only: dict[Filed, set] | None, shards: Sequence[str], crew: Crew
) -> list[dict[Filed, np.ndarray]]:
    size, step = _SHARDS_GATHERED_TOGETHER, Step(partial(gather, draft, scratch, only))
    groups = [tuple(shards[first : first + size]) for first in range(0, len(shards), size)]
    return [counts for _, counts in each(crew, groups, [step], 3 * SECONDS_TO_SCAN * len(shards))]


def _gather_change(draft: Draft, scratch: Scratch, earlier: _Earlier, change: Change, crew: Crew) -> list[_Bucket]:
    """Gathers the recent rows and the changed ones, and gives the buckets that have work to do."""
    counts = {table: scratch.put(table, RECENT, earlier.recent(table)) for table in _TABLES}
    for only, shards in ((None, change.new), (earlier.removed, change.thinned)):
        for gathered in _gather(draft, scratch, only, shards, crew):
            counts |= {table: counts[table] + more for table, more in gathered.items()}
    items, folded = defaultdict(list), defaultdict(list)
    for item in sorted(change.items):
        items[number := bucket_of(item, scratch.buckets)].append(item)
        counts[POINTS][number] += 1
    for table in _TABLES:
        # Nothing may be left of a review that has gone.
        needed = table.buckets_of(earlier.removed[table], scratch.buckets)
        for number in _to_fold(counts[table], needed, table.most_recent):
            folded[number].append(table)
    return [_Bucket(number, folded[number], items[number]) for number in sorted({*items, *folded})]


def _to_fold(counts: np.ndarray, needed: np.ndarray, most: int) -> set[int]:
    """The `needed` buckets, the fullest other one, and as many more as leave at most `most` recent rows."""
    counts = np.where(np.isin(np.arange(len(counts)), needed), 0, counts)
    fullest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    left = counts.sum() - np.cumsum(counts[fullest])
    return {*needed.tolist(), *fullest[: 1 + np.count_nonzero(left > most)].tolist()}


def _make(draft: Draft, scratch: Scratch, earlier: _Earlier | None, bucket: _Bucket) -> tuple[int, pa.Table, pa.Table]:
    """Gives how many items' points it has made, the change in the shares, and the bucket's recent points."""
    number, items = bucket.number, bucket.items

    def rows(table: Filed, keys: list[str] | None = None) -> pa.Table:
        new = scratch.rows(table, [number])
        new = new if keys is None else new.filter(table.among(keys))
        return pa.concat_tables([earlier.filed(table, number, keys), new]) if earlier else new

    for table in (TASTES, PLACES):
        if table in bucket.folded:
            table.write(draft.new(table.name, bucket_name(number)), rows(table))
    if BY_ITEM in bucket.folded:
        BY_ITEM.write(draft.new(BY_ITEM.name, bucket_name(number)), said := rows(BY_ITEM))
        said = said if items is None else said.filter(BY_ITEM.among(items))
    else:
        said = rows(BY_ITEM, items)
    made = points = pa.Table.from_pylist([*_items(said)], schemas.POINTS)

    old = _no_rows(POINTS)
    if earlier and items is not None:
        recent = scratch.rows(POINTS, [number])
        filed = earlier.filed(POINTS, number, None if POINTS in bucket.folded else items)
        standing = pa.concat_tables([filed.filter(~POINTS.among(recent["item_id"].to_pylist())), recent])
        old = standing.filter(POINTS.among(items))
        points = pa.concat_tables([standing.filter(~POINTS.among(items)), made])
    if POINTS in bucket.folded:
        POINTS.write(draft.new(POINTS.name, bucket_name(number)), points)
        points = _no_rows(POINTS)
    return len(made), change_in_shares(made, old), points


def _write_recent(draft: Draft, scratch: Scratch, pieces: list[_Bucket], points: pa.Table) -> None:
    for table in _TABLES:
        settled = {piece.number for piece in pieces if table in piece.folded or table == POINTS}
        rows = scratch.rows(table, sorted(set(range(scratch.buckets)) - settled))
        table.write(draft.new(RECENT, table.name), pa.concat_tables([rows, points]) if table == POINTS else rows)


def _no_rows(table: Filed) -> pa.Table:
    return schemas.POINTS.empty_table() if table == POINTS else filed_rows(schemas.STATEMENTS.empty_table(), "")[table]


def _items(rows: pa.Table) -> Iterator[dict[str, Any]]:
    rows = rows.set_column(rows.column_names.index("time"), "time", rows["time"].cast(pa.int64()).fill_null(0))
    parts = rows.sort_by("item_id").to_batches(16_384)
    pairs = (
        pair
        for part in parts
        for pair in zip(
            part["item_id"].to_pylist(),
            map(Statement, *part.select(Statement._fields).to_pydict().values(), strict=True),
            strict=True,
        )
    )
    for item_id, own in groupby(pairs, lambda pair: pair[0]):
        item, phrases = points_of([statement for _, statement in own])
        yield {"item_id": item_id, "points": item.to_json(), "shares": _in_millionths(shares_of(item, phrases))}


def _in_millionths(shares: dict[str, float]) -> list[tuple[str, int]]:
    """Whole numbers add up alike in any order."""
    return [(key, round(share * 1_000_000)) for key, share in shares.items()]
