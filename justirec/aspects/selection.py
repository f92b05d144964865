"""Choosing the lexicon from a corpus's counts."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.candidates import is_generic
from justirec.aspects.lexicon import LEXICON
from justirec.aspects.polarity import fit_polarity
from justirec.aspects.tone import fit_cues

# A share and not a count, so that the lexicon stops growing however many reviews there are.
_LEAST_SHARE = 1 / 50_000
_JUDGED_SHARE = 0.05
_GRADED_SHARE = 0.15
_OWNED_SHARE = 1 / 3
_OWNED_JUDGED_SHARE = 0.15
_COHESION = 0.1
_TOTALS = ["count", "judged", "proper", "owned"]


def build_lexicon(counts: pa.Table) -> pa.Table:
    """Phrases that are common, often judged, and neither names nor generic nouns; the most judged first."""
    counts = counts.sort_by([("count", "descending"), ("aspect", "ascending"), ("opinion", "ascending")])
    cues = fit_cues(counts.filter(pc.field("aspect") == ""))
    counts = counts.filter(pc.field("aspect") != "")
    phrases, pairs = counts.filter(pc.field("opinion") == ""), counts.filter(pc.field("opinion") != "")
    least = max(2, _LEAST_SHARE * phrases["count"].to_numpy().sum())

    word = pairs["opinion"].combine_chunks().dictionary_encode().indices.to_numpy()
    uses, graded = (np.bincount(word, pairs[name].to_numpy())[word] for name in ("count", "graded"))
    # An adjective that seldom follows "is" or "very" names a kind, as in "french toast", and judges nothing.
    gradable = graded >= _GRADED_SHARE * uses
    polarity = fit_polarity(pairs, word, gradable)
    kinds = pairs.filter(~gradable & (polarity == 0) & (pairs["adjacent"].to_numpy() >= _COHESION * uses))
    kinds = kinds.filter(~is_generic(kinds["aspect"]))
    names = pc.binary_join_element_wise(kinds["opinion"], kinds["aspect"], " ")
    kinds = kinds.set_column(0, "aspect", names).set_column(2, "count", kinds["adjacent"])

    found = pa.concat_tables([phrases, kinds]).group_by("aspect", use_threads=False)
    totals = found.aggregate([(name, "sum") for name in _TOTALS])
    count, judged, proper, owned = (totals[f"{name}_sum"].to_numpy() for name in _TOTALS)
    kept = (count >= least) & (judged >= np.clip(_JUDGED_SHARE * count, least / 4, least * 4)) & (2 * proper <= count)
    # "My laptop" and "my fingers", seldom judged, belong to the reviewer and not to what is reviewed.
    kept &= (owned < _OWNED_SHARE * count) | (judged >= _OWNED_JUDGED_SHARE * count)
    aspects = totals.filter(kept & ~is_generic(totals["aspect"]))
    aspects = aspects.sort_by([("judged_sum", "descending"), ("count_sum", "descending"), ("aspect", "ascending")])

    pairs = pairs.append_column("polarity", pa.array(polarity)).filter((polarity != 0) | gradable)
    pairs = pairs.filter(pc.is_in(pairs["aspect"], aspects["aspect"].combine_chunks()))
    opinions = defaultdict(list)
    for pair in pairs.select(["aspect", "opinion", "polarity", "count"]).to_pylist():
        if pair["polarity"] or pair["count"] >= least:
            opinions[pair["aspect"]].append((pair["opinion"], pair["polarity"], pair["count"]))
    listed = [opinions[name] for name in aspects["aspect"].to_pylist()]
    cues_in_first_row = [None if row else list(cues.items()) for row in range(len(aspects))]
    return pa.table([aspects["aspect"], aspects["count_sum"], listed, cues_in_first_row], schema=LEXICON)
