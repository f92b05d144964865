"""Tables that are read by key: a hash picks the file, and Parquet's statistics pick its row groups."""

from bisect import bisect_left
from collections.abc import Collection
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from justirec.store.storage import Location


def bucket_name(number: int) -> str:
    return f"{number:06}"


def write_sorted(file: Location, table: pa.Table, key: str, rows_a_group: int) -> None:
    # A lookup decodes a whole group, and this way takes a third of the time that zstd and dictionaries would.
    quick = {"compression": "lz4", "use_dictionary": False}
    with file.create() as stream:
        pq.write_table(table.sort_by(key), stream, rows_a_group, write_statistics=[key], **quick)


class KeyedFile:
    """Holds only the file's footer."""

    def __init__(self, file: Location, key: str) -> None:
        self.file, self.key = file, key
        with file.open() as stream:
            self.footer = pq.read_metadata(stream)
        # Not by `footer.schema`, which makes a cycle that would keep a dropped footer until a full collection.
        groups = list(map(self.footer.row_group, range(self.footer.num_row_groups)))
        names = [first.column(at).path_in_schema for first in groups[:1] for at in range(first.num_columns)]
        keys = (group.column(names.index(key)) for group in groups)
        self._ranges = [(one.statistics.min, one.statistics.max) if _has_range(one) else None for one in keys]

    def rows(self, values: Collection[Any], columns: list[str] | None = None) -> pa.Table:
        """Those with one of these keys, from only the row groups that may hold them. `columns` include the key."""
        keys = sorted(values)

        def may_hold(least: Any, most: Any) -> bool:
            first = bisect_left(keys, least)
            return first < len(keys) and keys[first] <= most

        groups = [number for number, span in enumerate(self._ranges) if not span or may_hold(*span)]
        with self.file.open() as stream:
            parquet = pq.ParquetFile(stream, metadata=self.footer, pre_buffer=not self.file.is_local)
            table = parquet.read_row_groups(groups, columns, use_threads=False)
        return table.filter(pc.is_in(table[self.key], pa.array(keys, table[self.key].type)))

    def value(self, key: Any, column: str) -> Any:
        """From the one row with this key, or None."""
        found = self.rows([key], [self.key, column])[column] if self.footer.num_rows else []
        return found[0].as_py() if len(found) else None


def _has_range(column: pq.ColumnChunkMetaData) -> bool:
    return column.is_stats_set and column.statistics.has_min_max
