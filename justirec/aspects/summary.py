"""`aspects.parquet`: what a corpus's reviewers judge most, and in which words."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.lexicon import LEXICON
from justirec.aspects.synonyms import sense_of

# A share and not a count, so that the summary stops growing however many reviews there are.
_LEAST_SHARE = 1 / 50_000
_OPINIONS_LISTED = 20
# Past this many distinct rows, the rarer half is dropped.
_MOST_ROWS = 2_000_000
_KEYS = ["aspect", "opinion", "polarity"]
_COUNTS = pa.schema([("aspect", pa.string()), ("opinion", pa.string()), ("polarity", pa.int8()), ("count", pa.int64())])
SUMMARY = LEXICON.append(pa.field("synonyms", pa.list_(pa.string())))


@dataclass
class AspectCounts:
    """How often each aspect is judged in each wording."""

    tables: list[pa.Table] = field(default_factory=lambda: [_COUNTS.empty_table()])

    @classmethod
    def of(cls, mentions: pa.Table) -> Self:
        named = mentions.filter(pc.is_valid(mentions["aspect"]))
        return cls([_added_up([named.append_column("count", pa.repeat(1, len(named)))])])

    def add(self, other: Self) -> None:
        self.tables += other.tables
        if sum(map(len, self.tables)) > _MOST_ROWS:
            self.tables = [_added_up(self.tables).slice(0, _MOST_ROWS // 2)]

    def summary(self) -> pa.Table:
        """The most judged first. An aspect has its commonest name, and its other ones as `synonyms`."""
        rows = _added_up(self.tables)
        totals = rows.group_by("aspect", use_threads=False).aggregate([("count", "sum")])
        totals = totals.filter(pc.field("count_sum") >= _LEAST_SHARE * rows["count"].to_numpy().sum())
        names: dict[str, Counter[str]] = defaultdict(Counter)
        for name, count in sorted(zip(*totals.to_pydict().values(), strict=True)):
            names[sense_of(name)][name] = count
        opinions: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
        listed = rows.filter(pc.is_in(rows["aspect"], totals["aspect"].combine_chunks())).drop_null()
        for name, words, polarity, count in zip(*listed.to_pydict().values(), strict=True):
            opinions[sense_of(name)][words, polarity] += count
        summary = [_row(names[sense], opinions[sense]) for sense in names]
        return pa.Table.from_pylist(sorted(summary, key=lambda row: (-row["count"], row["aspect"])), SUMMARY)


def _row(names: Counter[str], opinions: Counter[tuple[str, int]]) -> dict:
    name, *synonyms = (name for name, _ in names.most_common())
    listed: dict[str, dict] = {}
    # Each wording once, with its commonest polarity, so that the summary can serve as a lexicon.
    for (words, polarity), count in opinions.most_common(_OPINIONS_LISTED):
        listed.setdefault(words, {"word": words, "polarity": polarity, "count": count})
    return {"aspect": name, "count": names.total(), "opinions": list(listed.values()), "synonyms": synonyms}


def _added_up(tables: list[pa.Table]) -> pa.Table:
    totals = pa.concat_tables(tables).group_by(_KEYS, use_threads=False).aggregate([("count", "sum")])
    totals = pa.table([totals[name] for name in (*_KEYS, "count_sum")], schema=_COUNTS)
    return totals.sort_by([("count", "descending"), *((key, "ascending") for key in _KEYS)])
