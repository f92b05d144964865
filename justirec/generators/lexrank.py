"""Continuous LexRank (Erkan and Radev 2004): an item's most central justification, the same for every user."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import TfidfVectorizer

from justirec.generators.generator import Generator, Prompts
from justirec.text.vocabulary import as_sentence, lower_tokens

_DAMPING, _ITERATIONS, _CANDIDATES = 0.85, 60, 10
_stem = lru_cache(65_536)(PorterStemmer().stem)


class LexRank(Generator):
    def write(self, prompts: Prompts) -> list[list[str]]:
        return [_most_central(tuple(prompts.texts_of(row))) for row in range(len(prompts.rows))]


@lru_cache(256)
def _most_central(texts: tuple[str, ...]) -> list[str]:
    order = np.argsort(-centrality(texts), kind="stable").tolist() if texts else []
    return [as_sentence(texts[place]) for place in order[:_CANDIDATES]]


def centrality(texts: Sequence[str]) -> np.ndarray:
    """The cosines of all pairs are X Xᵀ. Multiplying by one factor at a time keeps this linear in the texts."""
    stems = [[_stem(word) for word in lower_tokens(text) if word[0].isalnum()] or [""] for text in texts]
    vectors = TfidfVectorizer(analyzer=list).fit_transform(stems)
    degrees = vectors @ (vectors.T @ np.ones(len(texts)))
    ranks = np.ones(len(texts))
    for _ in range(_ITERATIONS):
        ranks = 1 - _DAMPING + _DAMPING * (vectors @ (vectors.T @ (ranks / degrees)))
    return ranks
