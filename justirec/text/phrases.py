"""Finding many phrases in many texts at once."""

from collections.abc import Sequence

import numpy as np


class PhraseFinder:
    """A trie that all words walk together, one level a step."""

    def __init__(self, phrases: Sequence[Sequence[str]]) -> None:
        self._ids = {word: i for i, word in enumerate(dict.fromkeys(w for phrase in phrases for w in phrase), 1)}
        self._width = len(self._ids) + 1
        edges: dict[int, int] = {}
        ends = {}
        for index, phrase in enumerate(phrases):
            node = 0
            for word in phrase:
                node = edges.setdefault(node * self._width + self._ids[word], len(edges) + 1)
            ends[node] = index
        # The last edge is one that no word takes, so that a search never runs off the end.
        self._edges, self._targets = np.array([*sorted(edges.items()), (np.iinfo(np.int64).max, 0)]).T.copy()
        self._roots = np.array([edges.get(word, 0) for word in range(self._width)])
        self._phrases = np.array([ends.get(node, -1) for node in range(len(edges) + 1)])

    def find(self, forms: list[str], form: np.ndarray, opens: np.ndarray) -> np.ndarray:
        """Rows: first word, last word and index of each match, in order. None runs on into a word that `opens`.

        Of two that overlap the longer wins, and then the later, since a compound's head comes last.
        """
        ids = np.array([self._ids.get(spelling, 0) for spelling in forms], np.int64)[form]
        continuing = np.append(np.where(opens, 0, ids), 0)
        first = np.flatnonzero(self._roots[ids])
        node = self._roots[ids[first]]
        levels: list[np.ndarray] = []
        while len(first):
            phrase = self._phrases[node]
            levels.append(np.stack([first, first + len(levels), phrase])[:, phrase >= 0])
            edge = node * self._width + continuing[first + len(levels)]
            at = np.searchsorted(self._edges, edge)
            walked = self._edges[at] == edge
            first, node = first[walked], self._targets[at[walked]]
        taken, kept = np.zeros(len(ids), bool), [np.empty((3, 0), np.int64)]
        for length, found in reversed(list(enumerate(levels, 1))):
            found = found[:, ~taken[found[0, :, None] + np.arange(length)].any(1)]
            found = found[:, np.diff(found[0], append=len(ids) + length) >= length]
            taken[found[0, :, None] + np.arange(length)] = True
            kept.append(found)
        found = np.concatenate(kept, axis=1)
        return found[:, np.argsort(found[0], kind="stable")]
