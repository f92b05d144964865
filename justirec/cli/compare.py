"""`justirec compare`"""

from typing import Annotated

from typer import Argument, Option

from justirec.cli import options as o

Labels = Annotated[str, Option(help="A file or URL with an EDU and True or False on each line.")]


def compare(
    reviews: Annotated[list[str], Argument(help="Rated reviews, for word vectors and BERT-SA.")],
    labels: Labels,
    dev: Labels,
    test: Labels,
    out: Annotated[str, Option(help="A folder for each training's scores, so that a rerun continues.")],
    seeds: Annotated[int, Option(min=1)] = 3,
    only: Annotated[str | None, Option(help="Some of the methods, with commas between them.")] = None,
    classifier: Annotated[
        list[str] | None, Option(help="NAME=FOLDER: also score this classifier. Those of one name count as seeds.")
    ] = None,
    words: Annotated[int, Option(min=1, help="Word vectors learn from so many words.")] = 5_000_000,
    rated: Annotated[int, Option(min=2, help="How many short reviews BERT-SA trains on.")] = 400,
    base: o.Base = None,
    *,
    compute: o.Compute,
) -> None:
    """Train the 2019 paper's classifiers, and print their test scores beside its Table 2."""
    from justirec.classifiers.baselines import METHODS
    from justirec.workflow.comparison import compare_classifiers

    files = labels, dev, test
    results = compare_classifiers(reviews, files, out, seeds, only, classifier, words, rated, base, compute.settings())
    print("| Method | Seeds | F1 | Recall | Precision | Average precision | The paper's F1, recall, precision |")
    print("|---" * 7 + "|")
    for name, each in results.items():
        paper = ", ".join(f"{value:.3f}" for value in METHODS[name][1]) if name in METHODS else ""
        cells = [f"{one.mean():.3f}" + (f" ± {one.std(ddof=1):.3f}" if len(each) > 1 else "") for one in each.T]
        print("|", " | ".join([name, str(len(each)), *cells, paper]), "|")
