"""Applying the threshold and the lexicon to a scored shard, and seeing what that changes. Needs no model."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.tagger import AspectTagger
from justirec.classifiers.cascade import Band, in_band
from justirec.labelling.draft import LEXICON, Draft
from justirec.labelling.extraction import extract
from justirec.labelling.plan import Method
from justirec.labelling.reading import Shard
from justirec.store import schemas
from justirec.store.run_folder import RESULTS_VERSION, fingerprint, table_fingerprint
from justirec.text.segments import from_segments

_EXAMPLES = 5
_FIELDS = pa.schema([one.with_type(pa.int64()) if one.name == "time" else one for one in schemas.REVIEWS][:-1])
_SPAN = ["review_id", "start", "end"]


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    # Under "gained" and "lost", the score and text of a few justifications that changed.
    examples: dict[str, list[tuple[float, str]]] = field(default_factory=dict)
    # A sum of digests of the shards' tables, so the same in any order.
    content: int = 0

    def __iadd__(self, other: Self) -> Self:
        self.counts.update(other.counts)
        self.content += other.content
        for change, examples in other.examples.items():
            self.examples[change] = sorted({*self.examples.get(change, ()), *examples}, reverse=True)[:_EXAMPLES]
        return self


def tag(draft: Draft, method: Method, lexicon: str, band: Band | None, shard: Shard) -> tuple[Shard, Outcome]:
    """`lexicon` is the fingerprint of the draft's."""
    name = shard.name
    reviews, rejects, segments = (
        draft.latest(table, name).read_table() for table in ("reviews", "rejects", "segments")
    )
    scores = draft.latest("scores", name).read_table()["score"].to_numpy()
    counts = Counter(f"dropped: {reason}" for reason in segments["dropped"].drop_null().to_pylist())
    counts.update(f"rejected: {reason}" for reason in rejects["reason"].to_pylist())
    counts.update(reviews=len(reviews), edus=len(segments), scored=len(scores))
    if band:
        rescored = in_band(scores, band)
        scores = np.where(rescored, draft.latest("rescores", name).read_table()["score"].to_numpy(), scores)
        counts.update(rescored=int(rescored.sum()))

    notes = method.notes(draft.latest("reviews", name).read_note())
    fields = table_fingerprint(reviews.drop_columns("text").cast(_FIELDS))
    note = fingerprint(RESULTS_VERSION, notes, fields, lexicon, band, method.threshold)
    if not all(draft.holds(table, name, note) for table in ("justifications", "mentions")):
        every_score = np.full(len(segments), np.nan, np.float32)
        every_score[pc.is_null(segments["dropped"]).to_numpy()] = scores
        parse = from_segments(segments, reviews["text"].to_pylist())
        tagger = AspectTagger((draft.folder / LEXICON).read_table())
        justifications, mentions = extract(reviews, parse, every_score, method.threshold, tagger)
        draft.new("justifications", name).write_table(justifications, note)
        draft.new("mentions", name).write_table(mentions, note)

    kept = draft.latest("justifications", name).read_table([*_SPAN, "user_id", "item_id", "score", "text"])
    counts.update(
        justifications=len(kept),
        mentions=len(draft.latest("mentions", name).read_table(["start"])),
        with_user=pc.count(kept["user_id"]).as_py(),
        with_item=pc.count(kept["item_id"]).as_py(),
    )
    outcome = Outcome(counts, content=int(note, 16))
    if draft.replaces_labels and (old := draft.run.shard("justifications", name)).exists():
        outcome += _changes(old.read_table(kept.column_names), kept)
    return shard, outcome


def _changes(old: pa.Table, new: pa.Table) -> Outcome:
    outcome = Outcome()
    for change, these, others in (("gained", new, old), ("lost", old, new)):
        rows = these.join(others.select(_SPAN), _SPAN, join_type="left anti", use_threads=False)
        clearest = rows.sort_by([("score", "descending"), ("text", "descending")]).slice(0, _EXAMPLES).to_pylist()
        outcome += Outcome(Counter({change: len(rows)}), {change: [(row["score"], row["text"]) for row in clearest]})
    return outcome
