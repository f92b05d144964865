"""Word vectors from the user's own reviews: the SVD of words' positive mutual information with their neighbours.

That is the matrix which word2vec factors implicitly (Levy, Goldberg and Dagan 2015).
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from justirec.text.ragged import owners

WIDTH = 200
# The power of a neighbour's count. Below 1, it keeps rare neighbours from seeming the most telling.
_SMOOTHING = 0.75


class WordVectors(NamedTuple):
    # Commonest first.
    words: list[str]
    # One of length 1 for each word, or 0 for a word with no neighbours.
    vectors: np.ndarray

    @classmethod
    def learn(
        cls, texts: Sequence[Sequence[str]], min_count: int, most_words: int, window: int, emphasis: float, seed: int
    ) -> Self:
        """`emphasis` is the power of the singular values: at 1 broad topics count most, and at 0.5 finer senses too."""
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

        counts = Counter(chain.from_iterable(texts))
        words = [word for word, count in counts.most_common(most_words) if count >= min_count]
        left, strengths, _ = randomized_svd(_association(_together(texts, words, window)), WIDTH, random_state=seed)
        vectors = normalize(left * strengths**emphasis).astype(np.float32)
        return cls(words, np.pad(vectors, ((0, 0), (0, WIDTH - vectors.shape[1]))))

    def of(self, words: Sequence[str]) -> np.ndarray:
        """As in fastText, a word that was not seen gets a vector from its runs of 3 to 6 letters."""
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.preprocessing import normalize

        runs = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 6), dtype=np.float32)
        of_runs = normalize(runs.fit_transform(self.words).T, "l1") @ self.vectors
        known = dict(zip(self.words, self.vectors, strict=True))
        guessed = normalize(runs.transform(words) @ of_runs)
        return np.stack([known.get(word, guess) for word, guess in zip(words, guessed, strict=True)])


def _together(texts: Sequence[Sequence[str]], words: list[str], window: int) -> Any:
    """How often each two words are in a window of one text, the nearer weighing more."""
    from scipy.sparse import csr_array

    numbers, shape = {word: number for number, word in enumerate(words)}, (len(words), len(words))
    ids = np.fromiter((numbers.get(word, -1) for text in texts for word in text), np.int32)
    text, ids = owners(np.array([len(text) for text in texts]))[ids >= 0], ids[ids >= 0]
    counts = csr_array(shape, dtype=np.float32)
    for distance in range(1, window + 1):
        firsts = np.flatnonzero(text[distance:] == text[:-distance])
        weights = np.full(len(firsts), 1 - (distance - 1) / window, np.float32)
        counts += csr_array((weights, (ids[firsts], ids[firsts + distance])), shape)
    return counts + counts.T


def _association(counts: Any) -> Any:
    totals, cells = counts.sum(1), counts.tocoo()
    smoothed = totals**_SMOOTHING
    cells.data = np.log(cells.data * smoothed.sum() / (totals[cells.row] * smoothed[cells.col])).clip(0)
    cells.eliminate_zeros()
    return cells.tocsr()
