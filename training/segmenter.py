"""Training a segmenter on gold passages, and on those that a teacher has cut."""

import numpy as np
import pyarrow as pa
import ray.data

from justirec.config import Workers
from justirec.segmenter.recipes import TaggerRecipe
from justirec.store.fingerprints import fingerprint, table_fingerprint
from justirec.store.storage import Location
from justirec.training.fit import fit

# Gold passages are few beside the teacher's, and the only ones that are not reviews.
_GOLD_REPEATS = 2


def fit_segmenter(
    recipe: TaggerRecipe, gold: pa.Table, taught: pa.Table | None, dev: pa.Table, workers: Workers, out: Location
) -> None:
    rows = gold if taught is None else pa.concat_tables([taught, *[gold] * _GOLD_REPEATS])
    rows = rows.take(np.random.default_rng(recipe.schedule.seed).permutation(len(rows)))
    data = fingerprint(recipe.start, table_fingerprint(rows, dev))
    fit(recipe, ray.data.from_arrow(rows), ray.data.from_arrow(dev), workers, out, data)
