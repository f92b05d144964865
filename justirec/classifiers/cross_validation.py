"""Judging a way of training, and choosing its threshold, with no labels set aside."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from justirec.classifiers.fine_tuning import EncoderRecipe
from justirec.nn.batches import Rows
from justirec.nn.hardware import best_device
from justirec.nn.loop import learn

_THRESHOLDS = np.arange(4, 17) / 20


def deal(rows: pa.Table, folds: int) -> list[np.ndarray]:
    """The rows of each fold, with good and bad ones in like shares."""
    from sklearn.model_selection import StratifiedKFold

    good = rows["target"].to_numpy()
    return [held for _, held in StratifiedKFold(folds, shuffle=True, random_state=0).split(good, good)]


def held_out_scores(recipe: EncoderRecipe, rows: pa.Table, held: np.ndarray) -> np.ndarray:
    others = rows.take(np.setdiff1d(np.arange(len(rows)), held))
    return recipe.scores(learn(recipe.prepared(others), Rows.of(others), None, best_device())[0], rows.take(held))


def summary(rows: pa.Table, folds: Sequence[np.ndarray], scores: Sequence[np.ndarray]) -> dict[str, float]:
    """`f1` judges each fold at the threshold that the others would choose, so the choice does not flatter it."""
    from sklearn.metrics import average_precision_score, f1_score

    good, found = rows["target"].to_numpy()[np.concatenate(folds)] > 0.5, np.concatenate(scores)
    fold = np.repeat(np.arange(len(folds)), [len(held) for held in folds])

    def best_threshold(used: np.ndarray) -> float:
        return float(max(_THRESHOLDS, key=lambda threshold: f1_score(good[used], found[used] >= threshold)))

    thresholds = np.array([best_threshold(fold != number) for number in range(len(folds))])
    return {
        "threshold": best_threshold(fold >= 0),
        "f1": float(f1_score(good, found >= thresholds[fold])),
        "f1_at_half": float(f1_score(good, found >= 0.5)),
        "average_precision": float(average_precision_score(good, found)),
    }
