"""The columns that a model gives for each word, and the spans and candidate links that follow from them."""

from typing import NamedTuple

import numpy as np

from justirec.text.ragged import owners, ranges

# Three distributions a word. The first two are over OUTSIDE, OPENS and CONTINUES, and the last over POLARITIES.
ASPECT, OPINION, POLARITY = range(3)
OUTSIDE, OPENS, CONTINUES = range(3)
POLARITIES = (1, -1, 0)

# The most words between the starts of an aspect and of an opinion on it.
REACH = 48
# Two spans seldom touch, so a word opens a second one only if that is this many times as likely.
_JOINING = 5


class Links(NamedTuple):
    """Spans of words as [first, last), in order, and the pairs of them that may be linked."""

    aspects: np.ndarray  # [aspects, 2]
    opinions: np.ndarray  # [opinions, 2]
    pairs: np.ndarray  # [pairs, 2]: a place in `aspects`, and one in `opinions`


def find_spans(tags: np.ndarray, bounds: np.ndarray, threshold: float) -> np.ndarray:
    """[spans, 2], from the probabilities [words, 3]. No span crosses the `bounds` of a text."""
    inside = tags[:, OUTSIDE] < 1 - threshold
    continues = np.zeros(len(tags) + 1, bool)
    continues[1:-1] = inside[1:] & inside[:-1] & (_JOINING * tags[1:, CONTINUES] > tags[1:, OPENS])
    continues[bounds] = False
    return np.stack([np.flatnonzero(inside & ~continues[:-1]), np.flatnonzero(inside & ~continues[1:]) + 1], axis=1)


def candidate_links(aspects: np.ndarray, opinions: np.ndarray, bounds: np.ndarray) -> Links:
    """Pairs each opinion with every aspect of its text that is within reach."""
    text = np.searchsorted(bounds, opinions[:, 0], "right") - 1
    first = np.searchsorted(aspects[:, 0], np.maximum(opinions[:, 0] - REACH, bounds[text]))
    counts = np.searchsorted(aspects[:, 0], np.minimum(opinions[:, 0] + REACH + 1, bounds[text + 1])) - first
    return Links(aspects, opinions, np.stack([ranges(first, counts), owners(counts)], axis=1))


def span_means(values: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """[spans, columns], from [words, columns]."""
    lengths = spans[:, 1] - spans[:, 0]
    return np.add.reduceat(values[ranges(spans[:, 0], lengths)], lengths.cumsum() - lengths) / lengths[:, None]
