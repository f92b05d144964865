"""Training a classifier on labelled EDUs, or a student on a teacher's scores."""

import numpy as np
import pyarrow as pa
import ray.data

from justirec.classifiers.fine_tuning import EncoderRecipe
from justirec.config import Workers
from justirec.store.fingerprints import fingerprint, table_fingerprint
from justirec.store.storage import Location
from justirec.training.fit import fit

_DEV_SHARE, _MOST_DEV_ROWS = 0.1, 2_000


def hold_out(rows: pa.Table, seed: int) -> tuple[pa.Table, pa.Table]:
    """Training rows, and dev rows from all along the range of targets."""
    order = np.random.default_rng(seed).permutation(len(rows))
    by_target = order[np.argsort(rows["target"].to_numpy()[order], kind="stable")]
    count = int(np.clip(round(_DEV_SHARE * len(rows)), 2, _MOST_DEV_ROWS))
    held = by_target[np.linspace(0, len(rows) - 1, count, dtype=int)]
    return rows.take(order[~np.isin(order, held)]), rows.take(held)


def train_encoder(
    recipe: EncoderRecipe, train: pa.Table, dev: pa.Table | None, workers: Workers, out: Location
) -> None:
    data = fingerprint(repr(recipe), table_fingerprint(train, dev))
    fit(recipe, ray.data.from_arrow(train), ray.data.from_arrow(dev) if dev else None, workers, out, data)
