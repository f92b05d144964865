"""The 2019 paper's Table 2: each of its classifiers, trained and scored."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from justirec.classifiers.baselines import METHODS, Study
from justirec.classifiers.classifier import Classifier
from justirec.classifiers.fine_tuning import BERT, target_rows
from justirec.config import Compute
from justirec.errors import JustirecError
from justirec.labelling.samples import sample_rated, sample_texts
from justirec.nn.model_folder import base_folders, find_model, portable_base
from justirec.readers import find_files, read_labels
from justirec.store.storage import Location
from justirec.workflow.session import Session


def compare_classifiers(
    reviews: Sequence[str],
    labels: Sequence[str],
    out: str,
    seeds: int,
    only: str | None,
    classifier: Sequence[str] | None,
    words: int,
    rated: int,
    base: str | None,
    compute: Compute,
) -> dict[str, np.ndarray]:
    """By method, each seed's F1, recall, precision and average precision. `labels` are train, dev and test."""
    methods = [name.strip() for name in only.split(",")] if only else list(METHODS)
    if unknown := [name for name in methods if name not in METHODS]:
        raise JustirecError(f"there is no method named {unknown[0]!r}; choose from {', '.join(METHODS)}")
    if "bow-xgboost" in methods and not find_spec("xgboost"):
        raise JustirecError("bow-xgboost needs an extra: pip install 'justirec[baselines]'")
    named = [pair.rpartition("=")[::2] for pair in classifier or []]
    trained = [(name or folder, find_model("classifier", folder)) for name, folder in named]
    files, tables = find_files(reviews), [read_labels(file) for file in labels]
    train_rows, dev_rows, test_rows, rated_rows = (
        target_rows(table["text"], table["label"]) for table in (*tables, sample_rated(files, rated))
    )
    if len(set(rated_rows["target"].to_pylist())) < 2 and any(name.startswith("bert-sa") for name in methods):
        raise JustirecError("BERT-SA needs reviews with high and with low ratings; give some, or leave it out (--only)")
    study = Study(
        train_rows, dev_rows, test_rows, rated_rows, sample_texts(files, words, 0), portable_base(base or BERT)
    )
    with Session(compute, Location.of(out), base_folders(base)) as session:
        workers = session.pool()
        from justirec.pipelines.compare import test_scores

        scores = test_scores(study, methods, seeds, Location.of(out), workers)
    results = {name: [(one, 0.5) for one in each] for name, each in scores.items()}
    for name, folder in trained:
        model = Classifier.load(folder)
        results.setdefault(name, []).append((model.score(test_rows["text"].to_pylist()), model.threshold))
    return {
        name: np.array([_metrics(test_rows["target"].to_numpy(), *one) for one in each])
        for name, each in results.items()
    }


def _metrics(labels: np.ndarray, scores: np.ndarray, threshold: float) -> list[float]:
    precision, recall, f1, _ = precision_recall_fscore_support(
        labels, scores >= threshold, average="binary", zero_division=0
    )
    return [f1, recall, precision, average_precision_score(labels, scores)]
