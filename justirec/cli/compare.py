"""`justirec compare`"""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from justirec.cli import options as o
from justirec.errors import JustirecError

if TYPE_CHECKING:
    import numpy as np

Labels = Annotated[str, Option(help="A file or URL with an EDU and True or False on each line.")]


def compare(
    reviews: Annotated[list[str], Argument(help="Rated reviews, for fastText and BERT-SA.")],
    labels: Labels,
    dev: Labels,
    test: Labels,
    out: Annotated[str, Option(help="A folder for each training's scores, so that a rerun continues.")],
    seeds: Annotated[int, Option(min=1)] = 3,
    only: Annotated[str | None, Option(help="Some of the methods, with commas between them.")] = None,
    classifier: Annotated[
        list[str] | None, Option(help="NAME=FOLDER: also score this classifier. Those of one name count as seeds.")
    ] = None,
    words: Annotated[int, Option(min=1, help="How many words of the reviews fastText reads.")] = 5_000_000,
    rated: Annotated[int, Option(min=2, help="How many short reviews BERT-SA trains on.")] = 400,
    base: o.Base = None,
    *,
    compute: o.Compute,
) -> None:
    """Train the 2019 paper's classifiers, and print their test scores beside its Table 2."""
    from justirec.classifiers.baselines import METHODS, Study
    from justirec.classifiers.classifier import Classifier
    from justirec.classifiers.fine_tuning import BERT, target_rows
    from justirec.labelling.samples import sample_rated, sample_texts
    from justirec.nn.model_folder import base_folders, find_model, portable_base
    from justirec.readers import find_files, read_labels
    from justirec.store.storage import Location
    from justirec.workflow.session import Session

    methods = [name.strip() for name in only.split(",")] if only else list(METHODS)
    if unknown := [name for name in methods if name not in METHODS]:
        raise JustirecError(f"there is no method named {unknown[0]!r}; choose from {', '.join(METHODS)}")
    if "bow-xgboost" in methods and not find_spec("xgboost"):
        raise JustirecError("bow-xgboost needs an extra: pip install 'justirec[baselines]'")
    named = [pair.rpartition("=")[::2] for pair in classifier or []]
    trained = [(name or folder, find_model("classifier", folder)) for name, folder in named]
    files, tables = find_files(reviews), [read_labels(file) for file in (labels, dev, test)]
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

    print("| Method | Seeds | F1 | Recall | Precision | Average precision | The paper's F1, recall, precision |")
    print("|---" * 7 + "|")
    for name, each in results.items():
        paper = ", ".join(f"{value:.3f}" for value in METHODS[name][1]) if name in METHODS else ""
        print("|", " | ".join([name, str(len(each)), *_spread(test_rows["target"].to_numpy(), each), paper]), "|")


def _spread(labels: "np.ndarray", results: list[tuple["np.ndarray", float]]) -> list[str]:
    """Each metric's mean and standard deviation over the seeds."""
    import numpy as np
    from sklearn.metrics import average_precision_score, precision_recall_fscore_support

    rows = []
    for scores, threshold in results:
        precision, recall, f1, _ = precision_recall_fscore_support(
            labels, scores >= threshold, average="binary", zero_division=0
        )
        rows.append([f1, recall, precision, average_precision_score(labels, scores)])
    return [
        f"{column.mean():.3f}" + (f" ± {column.std(ddof=1):.3f}" if len(rows) > 1 else "")
        for column in np.array(rows).T
    ]
