"""`justirec label`: reviews to tagged justifications (2019, section 2)."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from justirec.aspects.mining import build_lexicon, merge_counts
from justirec.config import Workers
from justirec.label_plan import LabelPlan
from justirec.pipelines.ingest import ingest
from justirec.pipelines.score import ShardScorer
from justirec.pipelines.stages import on_actors, on_tasks
from justirec.pipelines.tag import tag_shard
from justirec.progress import Stage
from justirec.run_folder import RunFolder


def label(plan: LabelPlan, run: RunFolder, workers: Workers) -> None:
    counts = ingest(plan, run)
    run.shard("items", "items").write_table(plan.items)
    shards = run.shards

    with Stage("score", "EDUs") as stage:
        scorer = partial(ShardScorer, run, plan.settings, plan.models)
        candidates = merge_counts(_counted(on_actors(shards, scorer, workers), counts, stage))
    lexicon = build_lexicon(candidates) if plan.lexicon is None else plan.lexicon
    (run / "aspects.parquet").write_table(lexicon)

    with Stage("tag", "reviews", counts["reviews"]) as stage:
        for shard in on_tasks(shards, partial(tag_shard, run, plan.threshold)):
            stage.advance(shard.pop("reviews"))
            counts.update(shard)

    run.finish(
        "label",
        plan.fingerprint,
        settings=plan.settings.but(threshold=plan.threshold).model_dump(),
        inputs=plan.inputs,
        models=plan.models,
        counts=dict(counts) | {"aspects": len(lexicon)},
    )


def _counted(
    results: Iterator[tuple[Counter[str], pa.Table]], counts: Counter[str], stage: Stage
) -> Iterator[pa.Table]:
    reviews = 0
    for shard, candidates in results:
        reviews += shard.pop("reviews")
        counts.update(shard)
        stage.advance(shard["scored"], reviews / counts["reviews"])
        yield candidates
