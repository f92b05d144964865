"""Training ABAE on a sample of a run's sentences."""

from typing import Any

import ray.data

from justirec.aspects.abae import ASPECTS, SCHEDULE, AbaeRecipe, content_words
from justirec.config import Workers
from justirec.labelling.samples import sample_sentences
from justirec.progress import Stage
from justirec.store.run_folder import RunFolder
from justirec.training.fit import fit

_MOST_SENTENCES = 750_000


def train_abae(run: RunFolder, aspects: int | None, changes: dict[str, Any], workers: Workers, digest: str) -> None:
    schedule = SCHEDULE.but(**changes)
    if "epochs" in changes:
        schedule = schedule.model_copy(update={"example_budget": None})
    with Stage("word vectors", "sentences") as stage:
        sentences = [content_words(text) for text in sample_sentences(run, _MOST_SENTENCES, schedule.seed)]
        recipe, rows = AbaeRecipe.prepare(sentences, aspects or ASPECTS, schedule)
        stage.advance(len(sentences))
    # A step is too small to share.
    fit(recipe, ray.data.from_arrow(rows), None, workers.but(count=1), run.model("abae"), digest)
