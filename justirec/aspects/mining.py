"""Mining a lexicon from reviews, after Zhang et al. 2014: count on each shard, add up, then choose."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.candidates import is_generic, names_of, noun_phrases
from justirec.aspects.lexicon import LEXICON
from justirec.aspects.links import Bond, link
from justirec.aspects.opinions import Opinions
from justirec.aspects.polarity import EVIDENCE, fit_polarity
from justirec.text.parse import Parse, Tag
from justirec.text.ragged import owners, ranges

__all__ = ["COUNTS", "LEXICON", "build_lexicon", "count_candidates", "merge_counts"]

_KEYS = ["aspect", "opinion"]
_SUMS = ["count", "judged", "proper", *EVIDENCE]
# A row with the opinion "" counts the phrase itself. Whole numbers add up alike in any order.
COUNTS = pa.schema([(name, pa.string()) for name in _KEYS] + [(name, pa.int64()) for name in _SUMS])

_HIGH_RATING = 4
_PHRASES_PER_USE = 50_000
_JUDGED_SHARE = 0.08
_ROWS_BEFORE_FOLDING = 100_000


def count_candidates(parse: Parse, ratings: np.ndarray) -> pa.Table:
    """One shard's counts. `ratings` has a value for each text, NaN if unknown."""
    opinions = Opinions(parse)
    text = opinions.text
    first, last = noun_phrases(opinions)
    phrase, word, bond = link(opinions, first, last)
    sure = (bond <= Bond.OBJECT) & ~opinions.unasserted[word]
    phrase, word = phrase[sure], word[sure]

    # "Goat cheese salad" is also a use of "cheese salad" and of "salad".
    lengths = last - first + 1
    source = owners(lengths)
    names = names_of(opinions, ranges(first, lengths), last[source])
    judged = np.bincount(phrase[opinions.general[word] != 0], minlength=len(first)) > 0
    uses = _rows(names, [""] * len(names), judged=judged[source], proper=text.tagged(Tag.PROPN)[last[source]])

    each = owners(lengths[phrase])
    stars = np.asarray(ratings, float)[parse.text_of_edu[text.edu[word]]]
    lean = _lean(opinions)[word]
    # Only a plain use shows what the word means: "too sweet" and "not sweet" do not.
    plain = ~opinions.negated[word] & (opinions.degree[word] == 0)
    evidence = [stars >= _HIGH_RATING, stars < _HIGH_RATING, lean > 0, lean < 0]
    pairs = _rows(
        names.take(ranges((np.cumsum(lengths) - lengths)[phrase], lengths[phrase])),
        text.spelling(word[each]),
        **{name: (flags & plain)[each] for name, flags in zip(EVIDENCE, evidence, strict=True)},
    )
    return _add_up([uses, pairs])


def merge_counts(tables: Iterable[pa.Table]) -> pa.Table:
    held, waiting = [COUNTS.empty_table()], 0
    for table in tables:
        held.append(table)
        waiting += len(table)
        # Folding only when the new rows match the total in size keeps the whole merge linear.
        if waiting > max(len(held[0]), _ROWS_BEFORE_FOLDING):
            held, waiting = [_add_up(held)], 0
    return _add_up(held).sort_by([(key, "ascending") for key in _KEYS])


def build_lexicon(counts: pa.Table) -> pa.Table:
    """Phrases that are common, often judged, and neither names nor generic nouns; commonest first."""
    counts = counts.sort_by([("count", "descending"), *((key, "ascending") for key in _KEYS)])
    uses = counts.filter(pc.field("opinion") == "")
    count, judged, proper = (uses[name].to_numpy() for name in ("count", "judged", "proper"))
    least = max(2, (count.sum() / _PHRASES_PER_USE) ** 0.5 * 2)
    kept = (count >= least) & (judged >= np.maximum(_JUDGED_SHARE * count, least / 4)) & (2 * proper <= count)
    aspects = uses.filter(kept & ~is_generic(uses["aspect"]))

    pairs = counts.filter(pc.field("opinion") != "")
    pairs = pairs.append_column("polarity", pa.array(fit_polarity(pairs)))
    pairs = pairs.filter(pc.is_in(pairs["aspect"], aspects["aspect"].combine_chunks()))
    opinions = defaultdict(list)
    for pair in pairs.select(["aspect", "opinion", "polarity", "count"]).to_pylist():
        if pair["polarity"] or pair["count"] >= least:
            opinions[pair["aspect"]].append((pair["opinion"], pair["polarity"], pair["count"]))
    names = aspects["aspect"].to_pylist()
    return pa.table([names, aspects["count"], [opinions[name] for name in names]], schema=LEXICON)


def _lean(opinions: Opinions) -> np.ndarray:
    """Per word, the polarity that its neighbours suggest: theirs across "and", the opposite across "but"."""
    text = opinions.text
    right = np.flatnonzero(opinions.flags & opinions.flags[opinions.neighbour] & (opinions.neighbour != text.previous))
    left = opinions.neighbour[right]
    sign = np.where(text.before(opinions.contrast)[right] > left, -1, 1)
    lean = np.zeros(len(text.index), np.int8)
    for word, other in ((left, right), (right, left)):
        lean[word] += sign * opinions.in_context(other, opinions.seed[other])
    return lean


def _rows(aspects: pa.Array, opinions: list[str], **flags: np.ndarray) -> pa.Table:
    sums = [flags.get(name, np.full(len(aspects), name == "count")).astype(np.int64) for name in _SUMS]
    return pa.table([aspects, opinions, *sums], schema=COUNTS)


def _add_up(tables: list[pa.Table]) -> pa.Table:
    totals = pa.concat_tables(tables).group_by(_KEYS, use_threads=False).aggregate([(name, "sum") for name in _SUMS])
    return pa.table([totals[name] for name in _KEYS + [f"{name}_sum" for name in _SUMS]], schema=COUNTS)
