"""Word vectors trained on the user's own reviews. One thread, since gensim's threads make a seed unrepeatable."""

from collections.abc import Sequence
from typing import Any

WIDTH = 200
# gensim's default of two million would take 1.6 GB.
_SUBWORD_BUCKETS = 200_000


def word2vec(sentences: Sequence[Sequence[str]], min_count: int, epochs: int, seed: int) -> Any:
    from gensim.models import Word2Vec

    return Word2Vec(
        sentences, vector_size=WIDTH, window=10, min_count=min_count, epochs=epochs, seed=seed, workers=1
    ).wv


def fasttext(sentences: Sequence[Sequence[str]]) -> Any:
    """Gives a vector to any word, seen or not."""
    from gensim.models import FastText

    return FastText(
        sentences, vector_size=WIDTH, min_count=min(5, len(sentences)), bucket=_SUBWORD_BUCKETS, workers=1
    ).wv
