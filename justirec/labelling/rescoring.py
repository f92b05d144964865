"""A cascade's second pass. `rescores/` has the rows of `scores/`, with the slower model's score or null."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from justirec.classifiers.cascade import SAMPLE, Band, in_band
from justirec.classifiers.encoding import Encoded, encode
from justirec.labelling import models
from justirec.labelling.draft import Draft
from justirec.labelling.plan import Method
from justirec.labelling.reading import Shard
from justirec.text.segments import span_texts
from justirec.text.voices import stable_hash

# By a digest of its text, the slower model's score for each EDU of the calibration sample.
Known = dict[int, float]


def sample(draft: Draft, shard: Shard) -> tuple[Shard, pa.Table]:
    """The shard's EDUs with the lowest `ticket`. Those of all shards give one sample, however the corpus is cut."""
    scores = draft.latest("scores", shard.name).read_table()
    places = zip(scores["review_id"].to_pylist(), scores["start"].to_pylist(), strict=True)
    chosen = lowest_tickets(scores.append_column("ticket", pa.array([stable_hash(*at) for at in places], pa.int64())))
    texts = pa.array(span_texts(chosen, _texts(draft, shard)), pa.string())
    return shard, chosen.select(["ticket", "score"]).append_column("text", texts)


def lowest_tickets(rows: pa.Table) -> pa.Table:
    return rows.sort_by([("ticket", "ascending"), ("score", "ascending")]).slice(0, SAMPLE)


def known_scores(draft: Draft, method: Method) -> Known:
    if not draft.holds("calibration", "sample", method.models["classifier"]):
        return {}
    return dict(zip(*draft.latest("calibration", "sample").read_table().to_pydict().values(), strict=True))


def keep_scores(draft: Draft, method: Method, known: Known) -> None:
    table = pa.table({"digest": pa.array(known, pa.int64()), "score": pa.array(known.values(), pa.float32())})
    draft.new("calibration", "sample").write_table(table, note=method.models["classifier"])


@dataclass
class Work:
    shard: Shard
    note: str
    spans: pa.Table
    scores: np.ndarray
    # The rows that the model is to score.
    wanted: np.ndarray
    encoded: Encoded


def select(draft: Draft, method: Method, band: Band, known: Known, shard: Shard) -> Work:
    note = method.notes(draft.latest("reviews", shard.name).read_note())["rescores"]
    first = draft.latest("scores", shard.name).read_table()
    scores = np.full(len(first), np.nan, np.float32)
    if draft.holds("rescores", shard.name, note):
        scores[:] = draft.latest("rescores", shard.name).read_table()["score"].to_numpy()
    rows = np.flatnonzero(in_band(first["score"].to_numpy(), band) & np.isnan(scores))
    texts = np.array(span_texts(first.take(rows), _texts(draft, shard)), object)
    scores[rows] = [known.get(stable_hash(text), np.nan) for text in texts]
    unknown = np.isnan(scores[rows])
    encoded = encode(models.pieces(method, "classifier"), texts[unknown].tolist()) if unknown.any() else Encoded.empty()
    return Work(shard, note, first.drop_columns("score"), scores, rows[unknown], encoded)


def rescore(draft: Draft, method: Method, work: Work) -> tuple[Shard, int]:
    """Gives the shard, and how many EDUs were scored."""
    if len(work.wanted):
        work.scores[work.wanted] = models.classifier(method, "classifier").score_encoded(work.encoded)
    table = work.spans.append_column("score", pa.array(work.scores, from_pandas=True))
    draft.new("rescores", work.shard.name).write_table(table, note=work.note)
    return work.shard, len(work.wanted)


def _texts(draft: Draft, shard: Shard) -> list[str]:
    return draft.latest("reviews", shard.name).read_table(["text"])["text"].to_pylist()
