"""`shares/` adds up every item's shares, and `background/` has the largest of those sums, which answers load."""

import pyarrow as pa
import pyarrow.compute as pc

from justirec.store import schemas
from justirec.store.run_folder import RunFolder

# The background keeps what is said most; all else counts as said of one item alone.
_MOST_IN_BACKGROUND = 100_000
# Past this many, the smallest sums are dropped. A later one may then be too low, but never too high.
_MOST_SUMS = 1_000_000


class Background:
    def __init__(self, earlier: RunFolder | None) -> None:
        self._tables = [earlier.shard("shares", "shares").read_table() if earlier else schemas.SHARES.empty_table()]

    def add(self, shares: pa.Table) -> None:
        self._tables.append(shares)
        if sum(map(len, self._tables)) > 2 * _MOST_SUMS:
            self._tables = [self._sums()]

    def write(self, folder: RunFolder) -> None:
        sums = self._sums()
        folder.shard("shares", "shares").write_table(sums)
        folder.shard("background", "background").write_table(_in_order(_largest(sums, _MOST_IN_BACKGROUND)))

    def _sums(self) -> pa.Table:
        sums = _summed(self._tables)
        return _largest(sums.filter(pc.greater(sums["millionths"], 0)), _MOST_SUMS)


def change_in_shares(new: pa.Table, old: pa.Table) -> pa.Table:
    """From the `shares` column of some items' points, as they are and as they were."""
    gained, lost = (pa.Table.from_struct_array(pc.list_flatten(rows["shares"]).combine_chunks()) for rows in (new, old))
    return _summed([gained, lost.set_column(1, "millionths", pc.negate(lost["millionths"]))])


def _summed(tables: list[pa.Table]) -> pa.Table:
    totals = pa.concat_tables(tables).group_by("key", use_threads=False).aggregate([("millionths", "sum")])
    return pa.table([totals["key"], totals["millionths_sum"]], schema=schemas.SHARES)


def _largest(sums: pa.Table, most: int) -> pa.Table:
    if len(sums) <= most:
        return sums
    # Keys are slow to sort, and only those of the least sum that is kept need it.
    least = pc.min(sums["millionths"].take(pc.top_k_unstable(sums["millionths"], most)))
    over, level = (sums.filter(compare(sums["millionths"], least)) for compare in (pc.greater, pc.equal))
    return pa.concat_tables([over, _in_order(level).slice(0, most - len(over))])


def _in_order(sums: pa.Table) -> pa.Table:
    return sums.sort_by([("millionths", "descending"), ("key", "ascending")])
