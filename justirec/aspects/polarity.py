"""The polarity of (aspect, opinion) pairs, fitted to star ratings, to seed words, and across "and" and "but"."""

import numpy as np
import pyarrow as pa

from justirec.aspects import wordlists

# Counts of a pair's uses: in reviews rated high and low, and chained to a seed word of praise and of blame.
EVIDENCE = ["rated_high", "rated_low", "with_praise", "with_blame"]
_HIGH_RATING = 4
_CLASSES = np.array([0, 1, -1], np.int8)
# Log odds. A wrong +1 costs most, so it needs the most evidence.
_PRIOR = np.array([0.0, -3.5, -2.5])
_WORD_ODDS = 3.0
_PRAISE = wordlists.PRAISE | {"like", "likes", "pretty", "well"}


def evidence_of(stars: np.ndarray, lean: np.ndarray) -> list[np.ndarray]:
    """Per use, a flag for each of EVIDENCE. `lean` is what the seed words beside it say."""
    return [stars >= _HIGH_RATING, stars < _HIGH_RATING, lean > 0, lean < 0]


def seed_polarity(aspect: str, opinion: str) -> int:
    """What general English says of a pair."""
    head = aspect.rpartition(" ")[2]
    amount = (opinion in wordlists.MORE) - (opinion in wordlists.LESS)
    worth = (head in wordlists.BENEFITS) - (head in wordlists.BURDENS)
    return amount * worth or (opinion in _PRAISE) - (opinion in wordlists.BLAME)


def fit_polarity(pairs: pa.Table, word: np.ndarray, gradable: np.ndarray) -> np.ndarray:
    """Naive Bayes over neutral, positive and negative, with each class's rates taken from the seed pairs.

    `word` numbers each pair's opinion word. What it shows with other aspects is the pair's prior, up to a limit.
    """
    aspects, words = pairs["aspect"].to_pylist(), pairs["opinion"].to_pylist()
    seed = np.array([seed_polarity(*pair) for pair in zip(aspects, words, strict=True)], np.int8)
    evidence = np.stack([pairs[name].to_numpy() for name in EVIDENCE], axis=1)
    # Smoothed towards what any corpus shows, for those too small to say.
    praise = _rates(evidence[seed > 0].sum(0) + np.array([16, 4, 18, 2]))
    blame = _rates(evidence[seed < 0].sum(0) + np.array([10, 10, 8, 12]))
    likelihood = np.log([0.6 * praise + 0.4 * blame, praise, blame])
    own = (evidence[:, None] * (likelihood - likelihood[0])).sum(2)
    elsewhere = np.stack([np.bincount(word, column)[word] for column in own.T], axis=1) - own
    odds = _PRIOR + own + np.clip(elsewhere, -_WORD_ODDS, _WORD_ODDS)
    fault = np.array([opinion in wordlists.FAULTS for opinion in words], bool)
    odds[fault, 1] -= _WORD_ODDS
    odds[fault & (pairs["graded"].to_numpy() > 0), 2] += _WORD_ODDS
    return np.where(seed, seed, _CLASSES[odds.argmax(1)] * gradable)


def _rates(counts: np.ndarray) -> np.ndarray:
    both_ways = counts.reshape(2, 2)
    return (both_ways / both_ways.sum(1, keepdims=True)).ravel()
