"""The first half of a shuffle through files: some shards' rows for each filed table, sorted by bucket.

A file has one Arrow batch a bucket, so reading a bucket's part costs the same however many buckets there are.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.labelling.draft import Draft
from justirec.labelling.editions import digests
from justirec.labelling.filing import BY_ITEM, PLACES, TASTES, Filed
from justirec.store import schemas
from justirec.store.storage import Location

GATHERED = (BY_ITEM, TASTES, PLACES)
_WRITING = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
_READING = pa.ipc.IpcReadOptions(use_threads=False)


@dataclass(frozen=True)
class Scratch:
    folder: Location
    buckets: int

    def put(self, table: Filed, name: str, rows: pa.Table) -> np.ndarray:
        """Gives the number of rows in each bucket."""
        keys = rows[table.key].combine_chunks().dictionary_encode()
        numbers = table.buckets_of(keys.dictionary.to_pylist(), self.buckets)[keys.indices.to_numpy()]
        order, counts = np.argsort(numbers, kind="stable"), np.bincount(numbers, minlength=self.buckets)
        whole = pa.record_batch([column.combine_chunks() for column in rows.columns], schema=rows.schema)
        with (
            (self.folder / table.name / name).create() as stream,
            pa.ipc.new_file(stream, rows.schema, options=_WRITING) as writer,
        ):
            for start, end in pairwise([0, *np.cumsum(counts)]):
                writer.write_batch(whole.take(order[start:end]))
        return counts

    def rows(self, table: Filed, numbers: Sequence[int]) -> pa.Table:
        """Those of these buckets, from every file."""
        parts = []
        for file in (self.folder / table.name).children():
            # On an object store, each batch would be a request.
            with file.open() if len(numbers) == 1 else pa.BufferReader(file.read_bytes()) as stream:
                reader = pa.ipc.open_file(stream, options=_READING)
                parts.append(pa.Table.from_batches(map(reader.get_batch, numbers), reader.schema))
        return pa.concat_tables(parts)


def gather(
    draft: Draft, scratch: Scratch, only: Mapping[Filed, Collection] | None, shards: Sequence[str]
) -> dict[Filed, np.ndarray]:
    """With `only`, just the rows that have those keys. Gives the number of rows in each bucket."""
    parts: dict[Filed, list[pa.Table]] = {table: [] for table in GATHERED}
    for shard in shards:
        for table, rows in filed_rows(draft.latest("statements", shard).read_table(), shard).items():
            parts[table].append(rows if only is None else rows.filter(table.among(only[table])))
    return {table: scratch.put(table, shards[0], pa.concat_tables(parts.pop(table))) for table in GATHERED}


def filed_rows(statements: pa.Table, shard: str) -> dict[Filed, pa.Table]:
    rows = statements.append_column("shard", pa.repeat(shard, len(statements)))
    reviews = rows.select(["review_id", "shard"]).filter(pc.equal(rows["kind"], "review"))
    return {
        BY_ITEM: _with_key(rows, BY_ITEM),
        TASTES: _with_key(rows.select([*schemas.TASTES.names, "shard"]), TASTES),
        PLACES: pa.table({"review": digests(reviews["review_id"].to_pylist()), "shard": reviews["shard"]}),
    }


def _with_key(rows: pa.Table, table: Filed) -> pa.Table:
    return rows.filter(pc.is_valid(rows[table.key])) if rows[table.key].null_count else rows
