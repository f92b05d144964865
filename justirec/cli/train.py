"""`justirec train ...`"""

from typing import Annotated

import typer
from typer import Argument, Option

from justirec.cli import options as o
from justirec.generators.names import GENERATORS
from justirec.progress import console

app = typer.Typer(help="Train a generator, ABAE, a classifier, its student or a segmenter.")

OPEN_GUM_GENRES = "academic,bio,court,interview,news,voyage"


def generator(
    context: typer.Context,
    run: o.Run,
    preset: o.PresetName = None,
    base: o.BertBase = None,
    tips: o.Tips = None,
    *,
    training: o.Training,
    compute: o.Compute,
) -> None:
    """Train this generator on a run's dataset."""
    compute.run(run).train(str(context.info_name), preset=preset, base=base, tips=tips, **vars(training))


for name, kind in GENERATORS.items():
    o.command(app, name=name, short_help=f"A generator of the {kind.paper} paper.")(generator)


@o.command(app)
def abae(
    run: o.Run,
    aspects: Annotated[int | None, Option(min=2, max=200, help="Default: 15.")] = None,
    epochs: o.Epochs = None,
    seed: o.Seed = 0,
    *,
    compute: o.Compute,
) -> None:
    """Find a run's coarse aspects, such as food and staff, and print the first of their top 100 words."""
    from justirec.nn.model_folder import ASPECT_WORDS
    from justirec.store.run_folder import RunFolder

    compute.run(run).train("abae", aspects=aspects, epochs=epochs, seed=seed)
    for number, words in enumerate((RunFolder.open(run, needs=None).model("abae") / ASPECT_WORDS).read_json()):
        print(f"{number:>3}  {' '.join(words[:12])}")


@o.command(app)
def classifier(
    labels: Annotated[list[str], Option(help="A file or URL with an EDU and True or False on each line. Repeatable.")],
    out: o.OutModel,
    dev: Annotated[
        str | None,
        Option(help="Labels that choose the epoch, or `none` to keep the last. Default: a tenth of --labels."),
    ] = None,
    folds: Annotated[
        int | None,
        Option(min=2, max=10, help="Choose the threshold by cross-validation, then train on all the labels."),
    ] = None,
    threshold: Annotated[float, Option(min=0, max=1, help="The lowest score that it keeps by default.")] = 0.5,
    base: o.Base = None,
    frozen: Annotated[
        float,
        Option(min=0, max=1, help="The share of the layers, from the bottom, left as they are, with a probe on them."),
    ] = 0,
    *,
    training: o.Training,
    compute: o.Compute,
) -> None:
    """Fine-tune BERT, or another encoder, to tell good justifications from other EDUs."""
    from justirec.workflow.labelling_models import train_classifier

    if scores := train_classifier(labels, out, dev, folds, threshold, base, frozen, vars(training), compute.settings()):
        print(", ".join(f"{name} {value:.3f}" for name, value in scores.items()))
    console.print(f"Label with it: justirec label REVIEWS --out RUN --classifier {out}")


@o.command(app)
def student(
    runs: Annotated[list[str], Argument(help="Run folders whose EDUs the teacher scores, in equal shares.")],
    teacher: Annotated[list[str], Option(help="A folder from `justirec train classifier`. Several are averaged.")],
    out: o.OutModel,
    threshold: Annotated[float | None, Option(min=0, max=1, help="The student's own. Default: the teachers'.")] = None,
    scores: Annotated[str | None, Option(help="A folder that keeps the teachers' scores for later trainings.")] = None,
    sample: Annotated[int, Option(min=10, help="How many EDUs the teacher scores.")] = 60_000,
    base: o.Base = None,
    *,
    training: o.Training,
    compute: o.Compute,
) -> None:
    """Distil a classifier into a small, fast one, on unlabelled EDUs."""
    from justirec.workflow.labelling_models import train_student

    train_student(runs, teacher, out, threshold, scores, sample, base, vars(training), compute.settings())


@o.command(app)
def segmenter(
    edus: Annotated[str, Option(help="JSON Lines with text, edu_starts and sentence_starts.")],
    dev: Annotated[str, Option(help="More of the same, to choose the epoch.")],
    syntax: Annotated[list[str], Option(help="JSON Lines of sentences with doc, text, words and upos.")],
    out: o.OutModel,
    genres: Annotated[str, Option(help="The genres of --edus to train on, or `all`.")] = OPEN_GUM_GENRES,
    teacher: Annotated[str | None, Option(help="Distil this segmenter into a fast one, on --reviews.")] = None,
    reviews: Annotated[list[str] | None, Option(help="Review files for the teacher to cut, in equal shares.")] = None,
    sample: Annotated[int, Option(min=1, help="How many words the teacher cuts.")] = 2_000_000,
    base: o.Base = None,
    *,
    training: o.Training,
    compute: o.Compute,
) -> None:
    """Train an accurate EDU segmenter or, with --teacher, a fast one."""
    from justirec.workflow.labelling_models import train_segmenter

    train_segmenter(edus, dev, syntax, out, genres, teacher, reviews, sample, base, vars(training), compute.settings())


@o.command(app)
def opinions(
    labels: Annotated[list[str], Option(help="JSON Lines with text and opinions. Repeatable.")],
    out: o.OutModel,
    dev: Annotated[str | None, Option(help="Labels that choose the epoch. Default: a tenth of --labels.")] = None,
    base: Annotated[
        str | None, Option(help="What to start from: `fast`, an opinion model's folder, or a pretrained BERT.")
    ] = None,
    teacher: Annotated[str | None, Option(help="Distil this opinion model into a fast one, on --reviews.")] = None,
    reviews: Annotated[list[str] | None, Option(help="Review files for the teacher to read, in equal shares.")] = None,
    sample: Annotated[int, Option(min=1, help="How many words the teacher reads.")] = 2_000_000,
    rewrites: Annotated[float, Option(min=0, help="Rewritten examples to add for each labelled text.")] = 0.45,
    rounds: Annotated[int, Option(min=1, help="Copies of the labels in an epoch, each mixed and rewritten anew.")] = 1,
    partial: Annotated[
        list[str] | None, Option(help="A source in --labels that leaves opinions out. Repeatable.")
    ] = None,
    *,
    training: o.Training,
    compute: o.Compute,
) -> None:
    """Train an accurate opinion model, tune an existing one or, with --teacher, distil a fast one."""
    from justirec.workflow.labelling_models import train_opinions

    mixing = rewrites, rounds, partial or []
    train_opinions(labels, out, dev, base, teacher, reviews, sample, *mixing, vars(training), compute.settings())
