"""Bringing together the rows of one review, one user or one item, on Ray Data."""

from collections import defaultdict
from collections.abc import Callable

import pyarrow as pa
from ray.data import Dataset
from ray.data.context import ShuffleStrategy

from justirec.generators.examples import Row
from justirec.store import schemas
from justirec.text.voices import stable_hash

_FIELDS = {
    field.name: field
    for field in (*schemas.JUSTIFICATIONS, *schemas.EXAMPLES, *schemas.EXPANSIONS, pa.field("split", pa.string()))
}


def regroup(rows: Dataset, key: str, buckets: int, work: Callable[[pa.Table], pa.Table]) -> Dataset:
    """`work` on buckets that each hold all the rows of their keys. A bucket is far cheaper to Ray than a key."""

    def bucketed(batch: pa.Table) -> pa.Table:
        numbers = [stable_hash(value) % buckets for value in keys(batch, key)]
        return batch.append_column("bucket", pa.array(numbers, pa.int64()))

    # The default hash shuffle keeps CPUs for actors of its own, which a small cluster lacks.
    rows.context.shuffle_strategy = ShuffleStrategy.SORT_SHUFFLE_PULL_BASED
    marked = rows.map_batches(bucketed, batch_size=None, batch_format="pyarrow")
    return marked.groupby("bucket").map_groups(lambda bucket: work(bucket), batch_format="pyarrow")


def keys(rows: pa.Table, key: str) -> list[str | int]:
    """Rows that lack the key have nothing in common, so they go by review."""
    return [value or voice for value, voice in zip(rows[key].to_pylist(), rows["voice"].to_pylist(), strict=True)]


def each_group(key: str, work: Callable[[list[Row]], list[Row]], bucket: pa.Table) -> pa.Table:
    groups = defaultdict(list)
    for value, row in zip(keys(bucket, key), bucket.drop_columns("bucket").to_pylist(), strict=True):
        groups[value].append(row)
    rows = [row for group in groups.values() for row in work(group)]
    return pa.Table.from_pylist(rows, pa.schema([_FIELDS[name] for name in rows[0]])) if rows else pa.table({})
