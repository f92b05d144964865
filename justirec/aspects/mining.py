"""Mining a lexicon from reviews, after Zhang et al. 2014: count on each shard, add up, then choose."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from justirec.aspects import wordlists
from justirec.aspects.candidates import names_of, noun_phrases
from justirec.aspects.lexicon import LEXICON
from justirec.aspects.links import Bond, link
from justirec.aspects.opinions import Opinions
from justirec.aspects.polarity import EVIDENCE, evidence_of
from justirec.aspects.selection import build_lexicon
from justirec.aspects.tone import count_cues
from justirec.text.parse import Parse, Tag
from justirec.text.ragged import bounds_of, owners, ranges
from justirec.text.words import Gap

__all__ = ["COUNTS", "LEXICON", "build_lexicon", "count_candidates", "merge_counts"]

_KEYS = ["aspect", "opinion"]
# Judged: uses with an opinion. Proper: as a name. Owned: "my phone".
# Adjacent: "hot soup". Graded: "soup is hot" or "very hot soup".
_SUMS = ["count", "judged", "proper", "owned", "adjacent", "graded", *EVIDENCE]
# A row with the opinion "" counts the phrase itself, and one with the aspect "" a cue to the tone.
# Whole numbers add up alike in any order.
COUNTS = pa.schema([(name, pa.string()) for name in _KEYS] + [(name, pa.int64()) for name in _SUMS])

_ROWS_BEFORE_FOLDING = 100_000


def count_candidates(parse: Parse, ratings: np.ndarray) -> pa.Table:
    """One shard's counts. `ratings` has a value for each text, NaN if unknown."""
    opinions = Opinions(parse)
    text = opinions.text
    first, last = noun_phrases(opinions)
    phrase, word, bond = link(opinions, first, last)
    sure = (bond <= Bond.OBJECT) & ~opinions.unasserted[word]
    # "High quality cable" says nothing of a high cable.
    sure &= ~((opinions.amount != 0) & opinions.attributive)[word] | (word + 1 == last[phrase])
    phrase, word, bond = phrase[sure], word[sure], bond[sure]
    graded = (bond == Bond.PREDICATE) & ~opinions.attributive[word] | text.tagged(Tag.ADV)[text.previous[word]]

    # "Goat cheese salad" is also a use of "cheese salad" and of "salad".
    lengths = last - first + 1
    source = owners(lengths)
    starts = ranges(first, lengths)
    names = names_of(opinions, starts, last[source])
    judged = np.bincount(phrase[(opinions.general[word] != 0) | graded], minlength=len(first)) > 0
    # The "fi" of "wi-fi" is not what is judged.
    judged &= ~(text.spelled("-")[text.previous[last]] & (parse.words.gap[last] == Gap.NONE))
    proper = text.tagged(Tag.PROPN)[last]
    owned = text.spelled("my", "your", "his", "her")[text.before(~text.tagged(Tag.ADJ))[first]]
    uses = _rows(names, [""] * len(names), judged=judged[source], proper=proper[source], owned=owned[source])

    each = owners(lengths[phrase])
    stars = np.asarray(ratings, float)[parse.text_of_edu]
    # Only a plain use shows what the word means: "too sweet" and "not sweet" do not.
    plain = ~opinions.negated[word] & (opinions.degree[word] == 0)
    # Nor does "long sleeves", which names a kind, show what "the sleeves are long" means.
    plain &= graded | ~text.spelled(*wordlists.MORE, *wordlists.LESS)[word]
    evidence = evidence_of(stars[text.edu[word]], _lean(opinions)[word])
    named = ranges(bounds_of(lengths)[phrase], lengths[phrase])
    adjacent = word[each] + 1 == starts[named]
    pairs = _rows(
        names.take(named),
        text.spelling(word[each]),
        adjacent=adjacent,
        judged=adjacent & judged[phrase[each]],
        graded=graded[each],
        **{name: (flags & plain)[each] for name, flags in zip(EVIDENCE, evidence, strict=True)},
    )
    cues, sums = count_cues(opinions, stars)
    return pa.concat_tables([_add_up([uses, pairs]), _rows(pa.repeat("", len(cues)), cues, **sums)])


def merge_counts(tables: Iterable[pa.Table]) -> pa.Table:
    held, waiting = [COUNTS.empty_table()], 0
    for table in tables:
        held.append(table)
        waiting += len(table)
        # Folding only when the new rows match the total in size keeps the whole merge linear.
        if waiting > max(len(held[0]), _ROWS_BEFORE_FOLDING):
            held, waiting = [_add_up(held)], 0
    return _add_up(held).sort_by([(key, "ascending") for key in _KEYS])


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
