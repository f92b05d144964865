"""Trainings that are only scored and not kept, each as one piece of work: Table 2's, and a cross-validation's."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from justirec.classifiers import cross_validation
from justirec.classifiers.baselines import METHODS, Study
from justirec.classifiers.fine_tuning import EncoderRecipe
from justirec.config import Workers
from justirec.pipelines.stages import on_actors
from justirec.progress import Stage
from justirec.store.fingerprints import fingerprint, table_fingerprint
from justirec.store.storage import Location

Trial = tuple[str, int]  # a method and a seed


def test_scores(
    study: Study, methods: Sequence[str], seeds: int, out: Location, workers: Workers
) -> dict[str, list[np.ndarray]]:
    """Per method, each seed's scores of the test rows. Trials that `out` holds for the same data are not run again."""
    data = fingerprint(table_fingerprint(study.train, study.dev, study.test, study.rated), study.reviews, study.bert)
    trials = [(method, seed) for method in methods for seed in range(seeds)]
    missing = [trial for trial in trials if _file(out, trial).read_note() != data]
    with Stage("compare", "trainings", len(missing)) as stage:
        for _ in on_actors(missing, partial(_load, study, out, data), workers):
            stage.advance(1)
    scores = {trial: _file(out, trial).read_table()["score"].to_numpy() for trial in trials}
    return {method: [scores[method, seed] for seed in range(seeds)] for method in methods}


def cross_validate(recipe: EncoderRecipe, rows: pa.Table, count: int, workers: Workers) -> dict[str, float]:
    folds, scores = cross_validation.deal(rows, count), []
    with Stage("validate", "folds", count) as stage:
        for fold in on_actors(folds, lambda: partial(cross_validation.held_out_scores, recipe, rows), workers):
            scores.append(fold)
            stage.advance(1)
    return cross_validation.summary(rows, folds, scores)


def _file(out: Location, trial: Trial) -> Location:
    return out / "{}.seed-{}.parquet".format(*trial).replace(":", "-")


def _load(study: Study, out: Location, data: str) -> Callable[[Trial], None]:
    def run(trial: Trial) -> None:
        method, seed = trial
        _file(out, trial).write_table(pa.table({"score": METHODS[method][0](study, seed)}), note=data)

    return run
