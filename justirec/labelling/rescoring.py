"""A cascade's second pass. `rescores/` has the rows of `scores/`, with the slower model's score or null."""

from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np
import pyarrow as pa

from justirec.classifiers.cascade import SAMPLE, Band, calibrate, in_band
from justirec.classifiers.encoding import Encoded, encode
from justirec.labelling.draft import Draft
from justirec.labelling.models import WorkerModels
from justirec.labelling.passes import Crew, Step, each
from justirec.labelling.plan import Method
from justirec.progress import Stage
from justirec.text.segments import span_texts
from justirec.text.voices import stable_hash

# By a digest of its text, the slower model's score for each EDU of the calibration sample.
Known = dict[int, float]


_EDUS_A_PIECE = 250
# The slower model is never worth running without Ray.
_SLOW = float("inf")


def rescored(draft: Draft, method: Method, shards: list[str], crew: Crew) -> Method:
    """Scores the band of these shards again, and gives the method with that band. A method that has one keeps it."""
    method = replace(method, band=method.band or _calibrate(draft, method, shards, crew))
    steps = [
        Step(partial(_select, draft, method, _known_scores(draft, method))),
        Step(partial(_rescore, draft, method), uses_model=True),
    ]
    with Stage("rescore", "EDUs") as stage:
        for done, (_, count) in enumerate(each(crew, shards, steps, _SLOW), 1):
            stage.advance(count, done / len(shards))
    return method


def _calibrate(draft: Draft, method: Method, shards: list[str], crew: Crew) -> Band:
    with Stage("calibrate", "EDUs") as stage:
        samples = (one for _, one in each(crew, shards, [Step(partial(_sample, draft))], _SLOW))
        sample = reduce(lambda *both: _lowest_tickets(pa.concat_tables(both)), samples)
        texts, known = sample["text"].to_pylist(), _known_scores(draft, method)
        unknown = sorted({text for text in texts if stable_hash(text) not in known})
        pieces = [unknown[first : first + _EDUS_A_PIECE] for first in range(0, len(unknown), _EDUS_A_PIECE)]
        for piece, scores in each(crew, pieces, [Step(partial(_slow_scores, method), uses_model=True)], _SLOW):
            known.update(zip(map(stable_hash, piece), scores.tolist(), strict=True))
            stage.advance(len(piece))
        digests = list(map(stable_hash, texts))
        slow = np.array([known[digest] for digest in digests], np.float32)
        table = pa.table({"digest": pa.array(digests, pa.int64()), "score": slow})
        draft.new("calibration", "sample").write_table(table, note=method.models["classifier"])
        fast = sample["score"].to_numpy()
        band = calibrate(fast, slow, method.threshold, method.settings.agreement)
        share = in_band(fast, band).mean() if len(fast) else 1
        stage.note = f"rescoring {band[0]:.3f} to {band[1]:.3f}, about {share:.0%} of EDUs"
    return band


def _sample(draft: Draft, shard: str) -> pa.Table:
    """The shard's EDUs with the lowest `ticket`. Those of all shards give one sample, however the corpus is cut."""
    scores = draft.latest("scores", shard).read_table()
    places = zip(scores["review_id"].to_pylist(), scores["start"].to_pylist(), strict=True)
    chosen = _lowest_tickets(scores.append_column("ticket", pa.array([stable_hash(*at) for at in places], pa.int64())))
    texts = pa.array(span_texts(chosen, draft.latest("reviews", shard).read_table()["text"].to_pylist()), pa.string())
    return chosen.select(["ticket", "score"]).append_column("text", texts)


def _lowest_tickets(rows: pa.Table) -> pa.Table:
    return rows.sort_by([("ticket", "ascending"), ("score", "ascending")]).slice(0, SAMPLE)


def _slow_scores(method: Method, edus: list[str]) -> np.ndarray:
    return WorkerModels(method).rescorer.score(edus)


def _known_scores(draft: Draft, method: Method) -> Known:
    if not draft.holds("calibration", "sample", method.models["classifier"]):
        return {}
    return dict(zip(*draft.latest("calibration", "sample").read_table().to_pydict().values(), strict=True))


@dataclass
class _Selection:
    shard: str
    note: str
    spans: pa.Table
    scores: np.ndarray
    # The rows that the model is to score.
    wanted: np.ndarray
    encoded: Encoded


def _select(draft: Draft, method: Method, known: Known, shard: str) -> _Selection:
    assert method.band
    reviews, first = (draft.latest(table, shard).read_table() for table in ("reviews", "scores"))
    note, scores = method.notes(reviews)["rescores"], np.full(len(first), np.nan, np.float32)
    if draft.holds("rescores", shard, note):
        scores[:] = draft.latest("rescores", shard).read_table()["score"].to_numpy()
    rows = np.flatnonzero(in_band(first["score"].to_numpy(), method.band) & np.isnan(scores))
    texts = np.array(span_texts(first.take(rows), reviews["text"].to_pylist()), object)
    scores[rows] = [known.get(stable_hash(text), np.nan) for text in texts]
    unknown = np.isnan(scores[rows])
    encoded = encode(WorkerModels(method).pieces("rescorer"), texts[unknown].tolist())
    return _Selection(shard, note, first.drop_columns("score"), scores, rows[unknown], encoded)


def _rescore(draft: Draft, method: Method, selection: _Selection) -> int:
    """Gives how many EDUs were scored."""
    if len(selection.wanted):
        selection.scores[selection.wanted] = WorkerModels(method).rescorer.score_encoded(selection.encoded)
    table = selection.spans.append_column("score", pa.array(selection.scores, from_pandas=True))
    draft.new("rescores", selection.shard).write_table(table, note=selection.note)
    return len(selection.wanted)
