"""The tables that are read by key: a hash of the key picks a file, its bucket.

A night's rows would touch every bucket, so they wait together in `recent/`, and are folded into a few buckets at a
time. An item's recent points replace those in its bucket. In the other tables, recent rows come on top.
"""

from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.store.keyed import KeyedFile, bucket_name, write_sorted
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.text.voices import stable_hash

RECENT = "recent"
_READS_AT_ONCE = 16


class Filed(NamedTuple):
    name: str
    key: str
    rows_a_group: int
    # More recent rows would take longer to write each night than folding them does.
    most_recent: int

    def write(self, file: Location, rows: pa.Table) -> None:
        write_sorted(file, rows, self.key, self.rows_a_group)

    def among(self, keys: Collection[Any]) -> pc.Expression:
        return pc.field(self.key).isin(list(keys)) if keys else pc.scalar(False)

    def buckets_of(self, keys: Iterable[Any], buckets: int) -> np.ndarray:
        """A key is an id, or the digest of one."""
        return np.array([key % buckets if type(key) is int else bucket_of(key, buckets) for key in keys], np.int32)


POINTS = Filed("points", "item_id", 4, 4_000)
# Each row of these three names the `shard` that it came from.
BY_ITEM = Filed("item_statements", "item_id", 1024, 200_000)
TASTES = Filed("tastes", "user_id", 512, 200_000)
# `review` is the digest of a review's id.
PLACES = Filed("places", "review", 1 << 20, 200_000)


@dataclass(frozen=True)
class Files:
    """The filed tables of a finished labelling."""

    run: RunFolder
    buckets: int

    @classmethod
    def of(cls, run: RunFolder) -> Files | None:
        """None for a run of an earlier release that has not yet been asked for answers."""
        buckets = (run.stage("label") or {}).get("buckets")
        return cls(run, buckets) if buckets and all((run / one.name).exists() for one in (BY_ITEM, PLACES)) else None

    def bucket(self, table: Filed, number: int) -> Location:
        return self.run.shard(table.name, bucket_name(number))

    def recent(self, table: Filed) -> Location:
        return self.run.shard(RECENT, table.name)

    def shards_with(self, table: Filed, keys: Collection[Any]) -> set[str]:
        """The shards that hold reviews with these keys."""
        numbered = sorted(zip(table.buckets_of(keys, self.buckets).tolist(), keys, strict=True))
        wanted = [
            (self.bucket(table, number), [key for _, key in pairs])
            for number, pairs in groupby(numbered, lambda pair: pair[0])
        ]
        if keys and self.recent(table).exists():
            wanted.append((self.recent(table), list(keys)))
        with ThreadPoolExecutor(_READS_AT_ONCE) as pool:
            found = pool.map(lambda one: KeyedFile(one[0], table.key).rows(one[1], [table.key, "shard"]), wanted)
            return {shard for rows in found for shard in pc.unique(rows["shard"]).to_pylist()}


def bucket_of(key: str, buckets: int) -> int:
    return stable_hash(key) % buckets


def recent_keys(run: RunFolder, table: Filed) -> frozenset[str]:
    file = run.shard(RECENT, table.name)
    return frozenset(pc.unique(file.read_table([table.key])[table.key]).to_pylist() if file.exists() else ())
