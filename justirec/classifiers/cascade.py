"""A fast model scores everything, and a slow one rescores the band of scores in which the two may disagree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from justirec.classifiers.classifier import Classifier

# The lowest and highest score that is rescored. It holds the threshold, so a score outside it needs no translating.
Band = tuple[float, float]

# EDUs that both models score, to calibrate the band on.
SAMPLE = 2_000
_RISK = 0.05


def in_band(scores: np.ndarray, band: Band) -> np.ndarray:
    return (scores >= band[0]) & (scores <= band[1])


def calibrate(fast: np.ndarray, slow: np.ndarray, threshold: float, agreement: float) -> Band:
    """The band with the fewest EDUs for which, at 95% confidence, `agreement` of all labels are the slow model's."""
    from scipy.stats import binom

    # Allowing n errors in the sample gives n + 1 bands to choose from, which share the risk. Each has two edges.
    bands_tried = np.arange(1, len(fast) + 1)
    allowed = int((bands_tried * binom.cdf(bands_tried, len(fast), 1 - agreement) <= _RISK).sum()) - 1
    if allowed < 0 or len(fast) < SAMPLE:
        # The sample is the whole corpus, or too small to vouch for so much.
        return 0.0, 1.0
    good, kept, spare = slow >= threshold, fast >= threshold, [threshold] * (allowed + 1)
    lows, highs = [*np.sort(fast[good & ~kept]), *spare], [*np.sort(fast[kept & ~good])[::-1], *spare]
    bands = [(float(lows[missed]), float(highs[allowed - missed])) for missed in range(allowed + 1)]
    return min(bands, key=lambda band: int(in_band(fast, band).sum()))


@dataclass(frozen=True)
class Cascade:
    slow: Classifier
    band: Band

    def rescored(self, edus: Sequence[str], fast: np.ndarray) -> np.ndarray:
        scores = fast.copy()
        unsure = np.flatnonzero(in_band(scores, self.band))
        scores[unsure] = self.slow.score([edus[place] for place in unsure.tolist()])
        return scores
