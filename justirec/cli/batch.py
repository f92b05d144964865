"""The commands that write a run folder."""

from typing import Annotated, Any

from typer import Option

from justirec.cli import options as o
from justirec.cli import show
from justirec.config import Device


def run(
    reviews: o.Reviews,
    out: o.OutRun,
    labelling: o.LabelOptions,
    compute: o.Compute,
    preset: o.PresetName = None,
    models: Annotated[
        str, Option(help="The generators to train, with commas between. 2019 and 2018 name each paper's table.")
    ] = "ref2seq",
    base: o.BertBase = None,
    tips: o.Tips = None,
    epochs: o.Epochs = None,
    seed: o.Seed = 0,
    train_device: Annotated[Device | None, Option(help="What the generators train on. Default: --device.")] = None,
) -> None:
    """Label, build the dataset, train and evaluate; then print a few answers."""
    training: dict[str, Any] = {"preset": preset, "base": base, "tips": tips, "epochs": epochs, "seed": seed}
    metrics = compute.run(out).run(reviews, models=models, train_device=train_device, **training, **vars(labelling))
    show.summary(out)
    show.metrics(metrics)
    show.report(out)
    show.samples(out)


def label(reviews: o.Reviews, out: o.OutRun, labelling: o.LabelOptions, compute: o.Compute) -> None:
    """Turn reviews into tagged justifications. Run it again to continue, or after a change."""
    if removed := compute.run(out).label(reviews, **vars(labelling)).removed:
        print(f"Removed {removed:,} reviews.")
    show.summary(out)
    show.report(out)


def add(
    run: o.Run,
    reviews: o.Reviews,
    compute: o.Compute,
    items: o.Items = None,
    column: o.Columns = None,
    encoding: o.Encoding = None,
    rating_scale: o.RatingScale = None,
) -> None:
    """Put new reviews into a labelled run, and edited ones in place of their earlier form."""
    show.addition(
        compute.run(run).add(reviews, items=items, column=column, encoding=encoding, rating_scale=rating_scale)
    )
    show.summary(run)


def relabel(
    run: o.Run,
    compute: o.Compute,
    classifier: Annotated[str | None, Option(help="`fast`, or a folder. It brings its own threshold.")] = None,
    segmenter: Annotated[str | None, Option(help="`fast`, or a folder.")] = None,
    opinions: Annotated[str | None, Option(help="`fast`, or a folder.")] = None,
    threshold: Annotated[float | None, Option(min=0, max=1, help="The lowest score kept.")] = None,
    cascade: o.Cascade = None,
    student: o.Student = None,
    agreement: o.Agreement = None,
    lexicon: Annotated[str | None, Option(help="A file of aspects to tag.")] = None,
) -> None:
    """Label a run's stored reviews again, and say what changed. What you leave out stays as it was."""
    options = {name: value for name, value in locals().items() if name not in ("run", "compute")}
    changes = compute.run(run).relabel(**options)
    show.summary(run)
    show.relabelling(changes)


def forget(
    run: o.Run,
    compute: o.Compute,
    user: Annotated[list[str] | None, Option(help="A user's id. Repeat it for more.")] = None,
    review: Annotated[list[str] | None, Option(help="A review's id. Repeat it for more.")] = None,
    keep_models: Annotated[bool, Option("--keep-models", help="Go on using models that learned from them.")] = False,
) -> None:
    """Remove a user's reviews, or single ones, from every table of a run, for good."""
    changes = compute.run(run).forget(user, review, keep_models=keep_models)
    print(f"Forgot {changes.removed:,} reviews. The input files still hold them.")
    show.summary(run)


def block(
    run: o.Run,
    phrase: Annotated[list[str] | None, Option(help="Words to show nowhere. Repeat it for more.")] = None,
    review: Annotated[list[str] | None, Option(help="A review's id. Repeat it for more.")] = None,
    undo: Annotated[bool, Option("--undo", help="Let them be shown again.")] = False,
) -> None:
    """Keep a phrase or a review from being shown, at once, and print all that is blocked. Starts no Ray."""
    blocks = o.Compute().run(run).block(phrase, review, undo=undo)
    show.print_safely(f"Blocked phrases: {'; '.join(blocks.phrases) or 'none'}")
    print(f"Blocked reviews: {len(blocks.reviews):,}")


def dataset(run: o.Run, compute: o.Compute, seed: o.Seed = 0) -> None:
    """Build the splits, references, personas and profiles of a labelled run."""
    compute.run(run).dataset(seed=seed)
    show.summary(run)


def evaluate(run: o.Run, compute: o.Compute) -> None:
    """Score the trained generators on the test rows, into metrics.json and report.html."""
    show.metrics(compute.run(run).evaluate())
    show.report(run)
