"""Training a classifier on labelled EDUs, or a student on a teacher's scores."""

from typing import Any

import numpy as np
import pyarrow as pa
import ray.data
import torch

from justirec.classifiers.fine_tuning import EncoderRecipe, target_rows
from justirec.config import Schedule, Workers
from justirec.run_folder import fingerprint, table_fingerprint
from justirec.storage import Location
from justirec.training.fit import fit

_DEV_SHARE = 0.1


def train_classifier(
    labels: pa.Table, dev: pa.Table | None, base: str, schedule: Schedule, workers: Workers, out: Location
) -> dict[str, Any]:
    """Tables have `text` and `label`. Without `dev`, a tenth of the labels is held out to choose the epoch."""
    from sklearn.model_selection import train_test_split

    if dev is None:
        classes = labels["label"].to_pylist()
        held = max(2, round(_DEV_SHARE * len(labels)))
        split = train_test_split(np.arange(len(labels)), test_size=held, stratify=classes, random_state=schedule.seed)
        labels, dev = (labels.take(rows) for rows in split)
    train_rows, dev_rows = (target_rows(table["text"], table["label"]) for table in (labels, dev))
    return _fit(EncoderRecipe("classifier", base, schedule), train_rows, dev_rows, workers, out)


def train_student(
    scored: pa.Table, threshold: float, base: str, schedule: Schedule, workers: Workers, out: Location
) -> dict[str, Any]:
    """Fit a small encoder to a teacher's `score` for each `text`. Its dev metrics are agreement with the teacher."""
    scored = scored.take(np.random.default_rng(schedule.seed).permutation(len(scored)))
    held = min(2_000, max(1, round(_DEV_SHARE * len(scored))))
    train_rows, dev_rows = (target_rows(table["text"], table["score"]) for table in (scored[held:], scored[:held]))
    recipe = EncoderRecipe("student", base, schedule, "loss", threshold, stored_as=torch.float16)
    return _fit(recipe, train_rows, dev_rows, workers, out)


def _fit(
    recipe: EncoderRecipe, train: pa.Table, dev: pa.Table | None, workers: Workers, out: Location
) -> dict[str, Any]:
    data = fingerprint(repr(recipe), table_fingerprint(train, dev))
    return fit(recipe, ray.data.from_arrow(train), ray.data.from_arrow(dev) if dev else None, workers, out, data)
