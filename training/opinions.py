"""Trains an opinion model on labelled passages, and on those that a teacher has read."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import ray.data

from justirec.config import Workers
from justirec.opinions.recipes import OpinionRecipe
from justirec.store.fingerprints import fingerprint, table_fingerprint
from justirec.store.storage import Location
from justirec.training.fit import fit


def fit_opinions(
    recipe: OpinionRecipe, labelled: pa.Table, taught: pa.Table | None, dev: pa.Table, workers: Workers, out: Location
) -> dict[str, Any]:
    rows = labelled if taught is None else pa.concat_tables([taught, labelled])
    if recipe.pads:
        # The loop batches rows of like `length` together.
        rows = rows.append_column("length", pc.list_value_length(rows["gaps"]))
    rows = rows.take(np.random.default_rng(recipe.schedule.seed).permutation(len(rows)))
    data = fingerprint(recipe.start, type(recipe).__name__, recipe.partial, table_fingerprint(rows, dev))
    return fit(recipe, ray.data.from_arrow(rows), ray.data.from_arrow(dev), workers, out, data)
