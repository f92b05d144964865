"""What a shard holds, for the run's counts and its summary of aspects. Needs no model."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.summary import AspectCounts
from justirec.classifiers.cascade import Band, in_band
from justirec.labelling.draft import Draft
from justirec.store.fingerprints import fingerprint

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
        self.aspects.add(other.aspects)
        self.content += other.content
        for change, examples in other.examples.items():
            self.examples[change] = sorted({*self.examples.get(change, ()), *examples}, reverse=True)[:_EXAMPLES]
        return self


def tally_shard(draft: Draft, band: Band | None, compares: bool, shard: str) -> Tally:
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
