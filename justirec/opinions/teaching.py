"""Training rows whose targets are a teacher's probabilities."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from justirec.opinions.features import Features, features
from justirec.opinions.passages import passage_bounds, passages
from justirec.opinions.reader import OpinionReader
from justirec.opinions.spans import OUTSIDE, POLARITY
from justirec.text.words import Words, split_words


def taught_passages(teacher: OpinionReader, texts: Sequence[str]) -> pa.Table:
    """The texts must hold a word between them."""
    words = split_words(texts)
    given, bounds = features(teacher.pieces, words), passage_bounds(words)

    def taught(batch: slice) -> pa.Table:
        part = slice(bounds[batch.start], bounds[batch.stop])
        own = bounds[batch.start : batch.stop + 1] - part.start
        tags, links, linked = teacher.believe(Features(own, given.pieces[part], given.styles[part]))
        # A word has a polarity only as far as it is in a span.
        tags[:, POLARITY] *= 1 - tags[:, :POLARITY, OUTSIDE].prod(1, keepdims=True)
        some = Words(words.forms, words.form[part], words.gap[part], words.start[part], words.end[part], own)
        return passages(some, own, tags, links, linked)

    return pa.concat_tables(teacher.budget.spend(np.diff(bounds), taught)).combine_chunks()
