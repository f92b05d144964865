"""What a shard holds, for the run's counts and its summary of aspects. Needs no model.

`wordings/` keeps how often each aspect is judged in each wording, so that `add` and `forget` count only their shards.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.summary import AspectCounts
from justirec.classifiers.cascade import Band, in_band
from justirec.labelling.draft import Draft
from justirec.labelling.indexing import Change
from justirec.labelling.passes import SECONDS_TO_SCAN, Crew, Step, each
from justirec.store.fingerprints import fingerprint

WORDINGS = "wordings"
# Past this many, the rarest count only towards their aspect.
_MOST_WORDINGS = 400_000
_EXAMPLES = 5
_SPAN = ["review_id", "start", "end"]


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    aspects: AspectCounts = field(default_factory=AspectCounts)
    # A sum of digests of the shards' tables, so the same in any order.
    content: int = 0
    # How many justifications were "gained" and "lost", and the score and text of a few.
    changes: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[tuple[float, str]]] = field(default_factory=dict)

    def __iadd__(self, other: Self) -> Self:
        self.counts.update(other.counts)
        self.changes.update(other.changes)
        self.aspects.tables += other.aspects.tables
        if sum(map(len, self.aspects.tables[1:])) > 3 * _MOST_WORDINGS:
            self.aspects = _bounded(self.aspects)
        self.content += other.content
        for change, examples in other.examples.items():
            self.examples[change] = sorted({*self.examples.get(change, ()), *examples}, reverse=True)[:_EXAMPLES]
        return self


def tally_run(
    draft: Draft, shards: list[str], change: Change | None, band: Band | None, compares: bool, crew: Crew
) -> Tally:
    """With a `change`, from the run's last tally and the shards that differ."""
    tally, stored = Tally(), draft.run.shard(WORDINGS, WORDINGS)
    pieces = [(shard, 1) for shard in shards]
    if change and "content" in (before := draft.run.labels()) and stored.exists():
        counts = {name: count for name, count in before["counts"].items() if not name.startswith("left blank")}
        tally = Tally(Counter(counts), AspectCounts([stored.read_table()]), before["content"])
        pieces = [*((shard, 1) for shard in (*change.new, *change.thinned)), *((one, -1) for one in change.thinned)]
    for _, part in each(crew, pieces, [Step(partial(_signed, draft, band, compares))], SECONDS_TO_SCAN * len(pieces)):
        tally += part
    # A cause is listed only while it has rows.
    tally.counts = Counter({name: count for name, count in tally.counts.items() if count or ": " not in name})
    tally.aspects = _bounded(tally.aspects)
    draft.new(WORDINGS, WORDINGS).write_table(*tally.aspects.tables)
    return tally


def _signed(draft: Draft, band: Band | None, compares: bool, piece: tuple[str, int]) -> Tally:
    """A shard as it is to be or, with -1, what takes away the shard as it was."""
    shard, sign = piece
    if sign > 0:
        return _tally_shard(draft, band, compares, shard)
    old = _tally_shard(Draft(draft.run, draft.run), band, False, shard)
    wordings = [rows.set_column(3, "count", pc.negate(rows["count"])) for rows in old.aspects.tables]
    return Tally(Counter({name: -count for name, count in old.counts.items()}), AspectCounts(wordings), -old.content)


def _bounded(aspects: AspectCounts) -> AspectCounts:
    """As one table. Each aspect's total stays exact, and no wording is counted more often than it is used."""
    rows = _summed(pa.concat_tables(aspects.tables))
    counts, is_worded = rows["count"].to_numpy(), pc.is_valid(rows["opinion"]).to_numpy()
    least = 1
    if is_worded.sum() > _MOST_WORDINGS:
        least = max(1, np.partition(counts[is_worded], -_MOST_WORDINGS - 1)[-_MOST_WORDINGS - 1] + 1)
    is_kept = is_worded & (counts >= least)
    rest = rows.filter(~is_kept)
    for place, name in ((1, "opinion"), (2, "polarity")):
        rest = rest.set_column(place, name, pa.nulls(len(rest), rest[name].type))
    return AspectCounts([pa.concat_tables([rows.filter(is_kept), _summed(rest).filter(pc.field("count") > 0)])])


def _summed(rows: pa.Table) -> pa.Table:
    keys = rows.column_names[:-1]
    sums = rows.group_by(keys, use_threads=False).aggregate([("count", "sum")])
    return sums.select([*keys, "count_sum"]).rename_columns(rows.column_names)


def _tally_shard(draft: Draft, band: Band | None, compares: bool, shard: str) -> Tally:
    """With `compares`, also how its justifications differ from those that the run has."""

    def read(table: str, *columns: str) -> pa.Table:
        return draft.latest(table, shard).read_table([*columns])

    dropped, scores = read("segments", "dropped")["dropped"], read("scores", "score")["score"].to_numpy()
    kept = read("justifications", "user_id", "item_id", *([*_SPAN, "score", "text"] if compares else []))
    mentions, reviews = read("mentions", "aspect", "opinion", "polarity"), draft.latest("reviews", shard).count_rows()
    counts = Counter(reviews=reviews, edus=len(dropped), scored=len(scores), justifications=len(kept))
    counts.update(mentions=len(mentions), with_user=pc.count(kept["user_id"]).as_py())
    counts.update(with_item=pc.count(kept["item_id"]).as_py())
    for kind, reasons in (("dropped", dropped.drop_null()), ("rejected", read("rejects", "reason")["reason"])):
        counts.update({f"{kind}: {one['values']}": one["counts"] for one in pc.value_counts(reasons).to_pylist()})
    if band:
        counts.update(rescored=int(in_band(scores, band).sum()))
    content = int(fingerprint(draft.latest("justifications", shard).read_note()), 16) if reviews else 0
    tally = Tally(counts, AspectCounts.of(mentions), content)
    if compares:
        old = draft.run.shard("justifications", shard).read_table(kept.column_names)
        for change, these, others in (("gained", kept, old), ("lost", old, kept)):
            rows = these.join(others.select(_SPAN), _SPAN, join_type="left anti", use_threads=False)
            clearest = rows.sort_by([("score", "descending"), ("text", "descending")]).slice(0, _EXAMPLES).to_pylist()
            tally.changes[change], tally.examples[change] = len(rows), [(row["score"], row["text"]) for row in clearest]
    return tally
