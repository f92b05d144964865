"""Noun phrases that could be aspects."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects import wordlists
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
    words = pa.array(text.singulars, pa.string()).take(text.form[ranges(first, lengths)])
    return pc.binary_join(pa.ListArray.from_arrays(bounds_of(lengths), words), " ")


def is_generic(names: pa.Array) -> np.ndarray:
    """Generic nouns, and compounds like "pizza place" that end in one; "battery life" is no kind of life."""
    heads = pc.replace_substring_regex(names, "^.* ", "")
    alone, as_head = pa.array(wordlists.GENERIC), pa.array(wordlists.GENERIC - wordlists.COMPOUND_HEADS)
    return pc.or_(pc.is_in(names, alone), pc.is_in(heads, as_head)).to_numpy(zero_copy_only=False)
