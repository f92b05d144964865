"""From a network's probabilities to opinions."""

from typing import NamedTuple

import numpy as np

from justirec.opinions.spans import (
    ASPECT,
    OPINION,
    OUTSIDE,
    POLARITIES,
    POLARITY,
    Links,
    candidate_links,
    find_spans,
    span_means,
)

# A word this likely to be in a span is in it. Below a half, since a phrase cut short misleads more than a long one.
_IN_SPAN = 0.4
# How likely a link has to be: that of some words to their likeliest aspect, and those to any further aspect.
_BEST_LINK, _FURTHER_LINK = 0.5, 0.7
# False praise is the worst error, so praise has to be twice as likely as either other polarity.
_CAUTION = np.array([0.5, 1, 1])
# How sure the model has to be of an aspect that no words judge, and of words that judge no aspect.
_LONE_ASPECT, _LONE_OPINION = 0.6, 0.5
# The least confidence that is kept: for praise of a named aspect, and for anything else.
_SURE_PRAISE, _SURE_OTHERWISE = 0.58, 0.3


class Found(NamedTuple):
    """Per opinion. A missing span is [-1, -1]."""

    aspects: np.ndarray  # [opinions, 2]
    opinions: np.ndarray  # [opinions, 2]
    polarity: np.ndarray
    confidence: np.ndarray


def likely_links(tags: np.ndarray, bounds: np.ndarray) -> Links:
    """The spans in the probabilities [words, 3, 3], and the pairs of them for the network to judge."""
    aspects, opinions = (find_spans(tags[:, kind], bounds, _IN_SPAN) for kind in (ASPECT, OPINION))
    return candidate_links(aspects, opinions, bounds)


def decode(tags: np.ndarray, links: Links, linked: np.ndarray) -> Found:
    """One opinion for each linked pair, and one for each span that is sure enough to stand alone."""
    aspect_sure, aspect_polarity = _beliefs(tags, ASPECT, links.aspects)
    opinion_sure, opinion_polarity = _beliefs(tags, OPINION, links.opinions)
    best = np.zeros(len(links.opinions), linked.dtype)
    np.maximum.at(best, links.pairs[:, 1], linked)
    chosen = linked > np.where(linked == best[links.pairs[:, 1]], _BEST_LINK, _FURTHER_LINK)
    aspect, opinion = links.pairs[chosen].T
    lone_aspects = np.setdiff1d(np.flatnonzero(aspect_sure > _LONE_ASPECT), aspect)
    lone_opinions = np.setdiff1d(np.flatnonzero(opinion_sure > _LONE_OPINION), opinion)
    sure = np.concatenate(
        [
            linked[chosen] * np.sqrt(aspect_sure[aspect] * opinion_sure[opinion]),
            aspect_sure[lone_aspects],
            opinion_sure[lone_opinions],
        ]
    )
    # An aspect can be praised and faulted at once, so the judging words count for more.
    paired = 0.7 * opinion_polarity[opinion] + 0.3 * aspect_polarity[aspect]
    polarity = np.concatenate([paired, aspect_polarity[lone_aspects], opinion_polarity[lone_opinions]])
    sign = (polarity * _CAUTION).argmax(1)
    no_aspects, no_opinions = (np.full((len(lone), 2), -1) for lone in (lone_opinions, lone_aspects))
    found = Found(
        np.concatenate([links.aspects[aspect], links.aspects[lone_aspects], no_aspects]),
        np.concatenate([links.opinions[opinion], no_opinions, links.opinions[lone_opinions]]),
        np.array(POLARITIES, np.int8)[sign],
        (sure * polarity[np.arange(len(sign)), sign]).astype(np.float32),
    )
    least = np.where((found.polarity > 0) & (found.aspects[:, 0] >= 0), _SURE_PRAISE, _SURE_OTHERWISE)
    return Found(*(column[found.confidence >= least] for column in found))


def _beliefs(tags: np.ndarray, kind: int, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How likely each span's words are to be in a span, and its polarities [spans, 3]."""
    means = span_means(tags.reshape(-1, 9), spans).reshape(-1, 3, 3)
    return 1 - means[:, kind, OUTSIDE], means[:, POLARITY]
