"""Noun phrases that could be aspects."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects import wordlists
from justirec.aspects.inflection import singular
from justirec.aspects.links import noun_runs
from justirec.aspects.opinions import Opinions
from justirec.text.ragged import bounds_of, ranges

LONGEST_COMPOUND = 3


def noun_phrases(opinions: Opinions) -> tuple[np.ndarray, np.ndarray]:
    """The first and last word of each run of nouns, cut to its last few."""
    first, last = noun_runs(opinions, opinions.noun)
    return np.maximum(first, last - LONGEST_COMPOUND + 1), last


def names_of(opinions: Opinions, first: np.ndarray, last: np.ndarray) -> pa.Array:
    text, lengths = opinions.text, last - first + 1
    words = pa.array([*map(singular, text.parse.words.forms)], pa.string()).take(text.form[ranges(first, lengths)])
    return pc.binary_join(pa.ListArray.from_arrays(bounds_of(lengths), words), " ")


def is_generic(names: pa.Array) -> np.ndarray:
    return pc.is_in(names, pa.array(sorted(wordlists.GENERIC))).to_numpy(zero_copy_only=False)
