"""Training rows: passages of words, with three target distributions a word and a target for each candidate link."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.opinions.labels import Labelled, Span
from justirec.opinions.spans import (
    ASPECT,
    CONTINUES,
    OPENS,
    OPINION,
    OUTSIDE,
    POLARITIES,
    POLARITY,
    Links,
    candidate_links,
)
from justirec.text.ragged import bounds_of, owners
from justirec.text.words import Gap, Words, split_words

_WORDS_A_PASSAGE = 168


def passage_bounds(words: Words) -> np.ndarray:
    """The bounds of the texts, with long ones cut further, after a sentence where there is one to end."""
    opens = np.flatnonzero(np.roll(words.map(lambda word: word[0] in ".!?"), 1) | (words.gap == Gap.NEWLINE))
    cuts = [0]
    for last in words.bounds[1:].tolist():
        while last - cuts[-1] > _WORDS_A_PASSAGE:
            limit = cuts[-1] + _WORDS_A_PASSAGE
            near = opens[np.searchsorted(opens, cuts[-1] + _WORDS_A_PASSAGE // 2) : np.searchsorted(opens, limit)]
            cuts.append(int(near[-1]) if len(near) else limit)
        cuts.append(last)
    return np.unique(cuts)


def passages(words: Words, bounds: np.ndarray, targets: np.ndarray, links: Links, linked: np.ndarray) -> pa.Table:
    """`targets` is [words, 3, 3], and `linked` has the target of each of the pairs in `links`."""

    def column(counts: np.ndarray, values: np.ndarray | pa.Array) -> pa.Array:
        return pa.ListArray.from_arrays(bounds_of(counts).astype(np.int32), values)

    lengths, columns = np.diff(bounds), {}
    for name, spans in (("aspects", links.aspects), ("opinions", links.opinions)):
        counts = np.diff(np.searchsorted(spans[:, 0], bounds))
        inside = np.minimum(spans - bounds[owners(counts), None], lengths[owners(counts), None])
        columns[name] = column(2 * counts, inside.astype(np.int16).ravel())
    pairs = np.diff(np.searchsorted(links.opinions[links.pairs[:, 1], 0], bounds))
    return pa.table(
        {
            "words": column(lengths, pa.array(words.forms, pa.string()).take(words.form)),
            "gaps": column(lengths, words.gap),
            "targets": column(9 * lengths, targets.astype(np.float16).ravel()),
            **columns,
            "linked": column(pairs, linked.astype(np.float16)),
            "source": pa.repeat("", len(lengths)),
        }
    )


def unpack_links(rows: pa.Table, bounds: np.ndarray) -> Links:
    """The spans and pairs of passages that lie end to end, in the order of their `linked`."""
    aspects, opinions = (
        pc.list_flatten(rows[name]).to_numpy().reshape(-1, 2)
        + bounds[owners(pc.list_value_length(rows[name]).to_numpy() // 2), None]
        for name in ("aspects", "opinions")
    )
    return candidate_links(aspects, opinions, bounds)


def labelled_passages(texts: Sequence[Labelled]) -> pa.Table:
    words = split_words([one.text for one in texts])
    targets = np.zeros((len(words), 3, 3), np.float32)
    spans: dict[int, set[Span]] = {ASPECT: set(), OPINION: set()}
    pairs = set()
    for text, first, last in zip(texts, words.bounds, words.bounds[1:], strict=False):
        starts, ends = words.start[first:last], words.end[first:last]
        for one in text.opinions:
            found = {
                kind: (int(first + ends.searchsorted(span[0], "right")), int(first + starts.searchsorted(span[1])))
                for kind, span in ((ASPECT, one.aspect), (OPINION, one.opinion))
                if span
            }
            for kind, span in found.items():
                spans[kind].add(span)
                targets[slice(*span), POLARITY, POLARITIES.index(one.polarity)] += 1
            pairs.add((found.get(ASPECT), found.get(OPINION)))
    targets[:, POLARITY] /= np.maximum(targets[:, POLARITY].sum(1, keepdims=True), 1)
    for kind, of_kind in spans.items():
        tags = np.full(len(words), OUTSIDE)
        # Where spans overlap, the longest is written last.
        for first, last in sorted(of_kind, key=lambda span: (span[1] - span[0], span)):
            tags[first], tags[first + 1 : last] = OPENS, CONTINUES
        targets[:, kind] = np.eye(3)[tags]
    aspects, opinions, bounds = sorted(spans[ASPECT]), sorted(spans[OPINION]), passage_bounds(words)
    links = candidate_links(np.array(aspects, int).reshape(-1, 2), np.array(opinions, int).reshape(-1, 2), bounds)
    linked = np.array([(aspects[aspect], opinions[opinion]) in pairs for aspect, opinion in links.pairs.tolist()])
    table = passages(words, bounds, targets, links, linked)
    sources = pa.array([one.source for one in texts]).take(np.searchsorted(words.bounds, bounds[:-1], "right") - 1)
    return table.drop_columns("source").append_column("source", sources)
