"""The tone of the clause around a mention, from word weights that are mined along with the aspects."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from justirec.aspects.opinions import Opinions
from justirec.aspects.polarity import EVIDENCE, evidence_of

# Weights are hundredths of log odds: whole numbers, so that a clause's sum is exact.
_UNIT = 100
_SEED_WEIGHT = 2 * _UNIT
_CLEAR_TONE = _UNIT // 2
_LEAST_WEIGHT = 5
# A share, so that the list stops growing however many reviews there are.
_LEAST_SHARE = 1 / 500_000
_PSEUDO_USES = 8
_DENIED = "not "


def count_cues(opinions: Opinions, stars: np.ndarray) -> tuple[list[str], dict[str, np.ndarray]]:
    """The cues that occur, with their uses and their EVIDENCE. `stars` has a value for each EDU."""
    text = opinions.text
    words, cue, names = _cues(opinions)
    polarity, clause = _seed_polarity(opinions), _clauses(opinions)
    # What the other words of the clause say; no word is evidence for itself.
    lean = np.bincount(clause, polarity)[clause[words]] - polarity[words]
    evidence = zip(EVIDENCE, evidence_of(stars[text.edu[words]], lean), strict=True)
    sums = {name: np.bincount(cue[flags], minlength=len(names)) for name, flags in evidence}
    return names, sums | {"count": np.bincount(cue, minlength=len(names))}


def fit_cues(counts: pa.Table) -> dict[str, int]:
    """Each cue's weight, from the ratings of its reviews and from the seed words of its clauses."""
    high, low, with_praise, with_blame = (counts[name].to_numpy() for name in EVIDENCE)
    weights = np.rint(_UNIT * (_log_ratio(high, low) + _log_ratio(with_praise, with_blame) / 2)).astype(int)
    uses = counts["count"].to_numpy()
    kept = (abs(weights) >= _LEAST_WEIGHT) & (uses >= _LEAST_SHARE * uses.sum())
    return dict(zip(counts["opinion"].filter(kept).to_pylist(), weights[kept].tolist(), strict=True))


def clause_tones(opinions: Opinions, weights: Mapping[str, int], first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """1, -1 or 0 for the clause of each of the phrases `first[i]..last[i]`."""
    weight = _SEED_WEIGHT * _seed_polarity(opinions).astype(np.int64)
    if weights:
        words, cue, names = _cues(opinions)
        mined = np.array([weights.get(name, 0) for name in names], np.int64)[cue]
        # A wish can only complain; a condition, hearsay or a question says nothing.
        weight[words] += np.where(opinions.unasserted[words], np.minimum(mined, 0) * opinions.wished[words], mined)
    clause, running = _clauses(opinions), np.cumsum(weight)
    # Naming the manager is no complaint, though most who do so complain.
    own = running[last] - running[first] + weight[first]
    score = np.bincount(clause, weight)[clause[last]] - own
    return (np.sign(score) * (abs(score) >= _CLEAR_TONE)).astype(np.int8)


def _cues(opinions: Opinions) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The words of letters, the number of each one's cue, and the cues: "tasty" and "not tasty" are two."""
    text = opinions.text
    words = np.flatnonzero(text.where(str.isalpha))
    keys = 2 * text.plain_form[words] + opinions.negated[words]
    occurs = np.bincount(keys) > 0
    names = [_DENIED * (key % 2) + text.plain_forms[key // 2] for key in np.flatnonzero(occurs).tolist()]
    return words, (np.cumsum(occurs) - 1)[keys], names


def _clauses(opinions: Opinions) -> np.ndarray:
    """Numbers the stretches of a sentence between one "but" and the next. An EDU is too short to show a tone."""
    return np.cumsum(opinions.text.opens | opinions.contrast)


def _seed_polarity(opinions: Opinions) -> np.ndarray:
    words, polarity = np.flatnonzero(opinions.flags), np.zeros(len(opinions.flags), np.int8)
    polarity[words] = opinions.in_context(words, opinions.general[words])
    return polarity


def _log_ratio(good: np.ndarray, bad: np.ndarray) -> np.ndarray:
    """How much commoner each cue is on the good side. That most reviews are good counts for nothing."""
    smaller = min(good.sum(), bad.sum())
    if not smaller:
        return np.zeros(len(good))
    # At the smaller side's scale, so that a few bad reviews cannot make every word they lack look good.
    return np.log((good * (smaller / good.sum()) + _PSEUDO_USES) / (bad * (smaller / bad.sum()) + _PSEUDO_USES))
