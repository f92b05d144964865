"""The labelling steps on one shard of a run. Each leaves out what the draft already holds, and is safe to repeat."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from justirec.aspects.listed import ListedAspects
from justirec.classifiers.cascade import in_band
from justirec.labelling.draft import Draft
from justirec.labelling.extraction import extract
from justirec.labelling.models import WorkerModels
from justirec.labelling.passes import Step
from justirec.labelling.plan import TAGGED, Method
from justirec.labelling.steps import STEPS, Analysis, Models
from justirec.store import schemas
from justirec.store.swap import ASPECTS


@dataclass
class _Shard:
    name: str
    reviews: pa.Table
    notes: dict[str, str]
    # The tables that the draft lacks.
    missing: list[str]
    analysis: Analysis


def steps_to_label(draft: Draft, method: Method, needs_models: bool) -> list[Step]:
    """From a shard's name to its number of reviews. A cascade's shards are tagged only once it has its band."""
    return [
        Step(partial(_load, draft, method)),
        *(Step(partial(_analyse, step, method), is_model and needs_models) for step, is_model in STEPS.items()),
        Step(partial(_save, draft, method)),
    ]


def try_out(method: Method, reviews: pa.Table) -> None:
    """All that labelling does to these reviews, with nothing written: a way to see whether one of them crashes it."""
    models, analysis = WorkerModels(method), Analysis(reviews["text"].to_pylist())
    for step in STEPS:
        step(models, analysis)
    models.rescorer.score(analysis.texts)
    extract(reviews, analysis, method.threshold, None)


def _load(draft: Draft, method: Method, name: str) -> _Shard:
    reviews = draft.latest("reviews", name).read_table()
    notes, analysis = method.notes(reviews), Analysis(reviews["text"].to_pylist())
    tagged = () if method.settings.cascade and not method.band else TAGGED
    missing = [
        table for table in ("segments", "opinions", "scores", *tagged) if not draft.holds(table, name, notes[table])
    ]
    if "segments" not in missing and "opinions" not in missing:
        analysis.segments, analysis.opinions = (
            draft.latest(table, name).read_table().drop_columns("review_id") for table in ("segments", "opinions")
        )
    if "scores" not in missing:
        analysis.scores = draft.latest("scores", name).read_table()["score"].to_numpy()
    return _Shard(name, reviews, notes, missing, analysis)


def _analyse(step: Callable[[Models, Analysis], None], method: Method, shard: _Shard) -> _Shard:
    step(WorkerModels(method), shard.analysis)
    return shard


def _save(draft: Draft, method: Method, shard: _Shard) -> int:
    analysis, name = shard.analysis, shard.name
    assert analysis.segments is not None and analysis.scores is not None
    scored = analysis.segments.take(analysis.scored).append_column("score", [analysis.scores])
    tables = {
        table: rows.append_column("review_id", shard.reviews["review_id"].take(rows["row"])).select(schema.names)
        for table, rows, schema in (
            ("segments", analysis.segments, schemas.SEGMENTS),
            ("opinions", analysis.opinions, schemas.OPINIONS),
            ("scores", scored, schemas.SCORES),
        )
        if rows is not None
    }
    if set(TAGGED) & set(shard.missing):
        if method.band:
            slower = draft.latest("rescores", name).read_table()["score"].to_numpy()
            analysis.scores = np.where(in_band(analysis.scores, method.band), slower, analysis.scores)
        lexicon = ListedAspects((draft.folder / ASPECTS).read_table()) if method.lexicon else None
        tables |= extract(shard.reviews, analysis, method.threshold, lexicon)
    for table in shard.missing:
        draft.new(table, name).write_table(tables[table], shard.notes[table])
    return len(shard.reviews)
