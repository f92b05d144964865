"""`justirec train ...`"""

from typing import Annotated

import typer
from typer import Argument, Option

from justirec.cli import options as o
from justirec.errors import JustirecError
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
    from justirec.workflow.stages import Stages

    with Stages.of(run, compute) as stages:
        stages.to_train(base, tips)
        stages.train(str(context.info_name), preset, training)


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
    from justirec.workflow.stages import Stages

    with Stages.of(run, compute) as stages:
        stages.abae(aspects, epochs=epochs, seed=seed)
    for number, words in enumerate((stages.run.model("abae") / ASPECT_WORDS).read_json()):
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
    import pyarrow as pa

    from justirec.nn.model_folder import base_folders, output_folder, portable_base
    from justirec.readers import read_labels
    from justirec.workflow.session import Session

    if folds and dev:
        raise JustirecError("--folds uses all the labels; give the --dev file as a further --labels")
    folder, labelled = output_folder(out), pa.concat_tables(map(read_labels, labels))
    held = read_labels(dev) if dev and dev != "none" else None
    good, fewest = sum(labelled["label"].to_pylist()), max(5, folds or 0)
    if min(good, len(labelled) - good) < fewest:
        raise JustirecError(
            f"the labels have {good} good and {len(labelled) - good} bad EDUs; training needs {fewest} of each"
        )
    with Session(compute, folder, base_folders(base)) as session:
        # A few thousand labels gain nothing from a second worker.
        trainers = session.trainers(most=1)
        from justirec.classifiers.fine_tuning import BERT, BERT_SCHEDULE, EncoderRecipe, target_rows
        from justirec.pipelines.compare import cross_validate
        from justirec.training.classifier import hold_out, train_encoder

        schedule = BERT_SCHEDULE.but(**vars(training))
        recipe = EncoderRecipe("classifier", portable_base(base or BERT), schedule, threshold=threshold, frozen=frozen)
        rows, dev_rows = target_rows(labelled["text"], labelled["label"]), None
        if folds:
            scores = cross_validate(recipe, rows, folds, session.pool())
            print(", ".join(f"{name} {value:.3f}" for name, value in scores.items()))
            recipe.threshold = scores["threshold"]
        elif held:
            dev_rows = target_rows(held["text"], held["label"])
        elif not dev:
            rows, dev_rows = hold_out(rows, training.seed)
        train_encoder(recipe.prepared(rows), rows, dev_rows, trainers, folder)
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
    from justirec.nn.model_folder import base_folders, find_model, output_folder, portable_base, stored_threshold
    from justirec.store.run_folder import RunFolder
    from justirec.store.storage import Location
    from justirec.workflow.session import Session

    folder, teachers = output_folder(out), [find_model("classifier", name) for name in teacher]
    sources = [RunFolder.open(run, needs="label") for run in runs]
    threshold = sum(map(stored_threshold, teachers)) / len(teachers) if threshold is None else threshold
    with Session(compute, folder, [*teachers, *base_folders(base)]) as session:
        trainers = session.trainers(most=2)
        import torch

        from justirec.classifiers.fine_tuning import STUDENT, STUDENT_SCHEDULE, EncoderRecipe, target_rows
        from justirec.labelling.samples import sample_edus
        from justirec.pipelines.teach import score_with_teachers
        from justirec.training.classifier import hold_out, train_encoder

        schedule = STUDENT_SCHEDULE.but(**vars(training))
        recipe = EncoderRecipe("student", portable_base(base or STUDENT), schedule, "loss", threshold, 0, torch.float16)
        # The sample does not follow --seed, so that students of several seeds can share the teachers' work.
        kept = Location.of(scores) if scores else None
        scored = score_with_teachers(sample_edus(sources, sample, 0), teachers, session.pool(), kept)
        rows = hold_out(target_rows(scored["text"], scored["score"]), training.seed)
        train_encoder(recipe, *rows, trainers, folder)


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
    from justirec.nn.model_folder import base_folders, find_model, output_folder, portable_base
    from justirec.readers import find_files
    from justirec.segmenter.passages import annotated_passages
    from justirec.workflow.session import Session

    if bool(teacher) != bool(reviews):
        raise JustirecError("--teacher and --reviews go together")
    folder, files = output_folder(out), find_files(reviews or [])
    teacher_folder = find_model("segmenter", teacher) if teacher else None
    gold = annotated_passages(edus, syntax, None if genres == "all" else set(genres.split(",")))
    held_out = annotated_passages(dev, [], None)
    with Session(compute, folder, [teacher_folder] if teacher_folder else base_folders(base)) as session:
        trainers, changes = session.trainers(most=2), vars(training)
        from justirec.labelling.samples import sample_texts
        from justirec.pipelines.teach import cut_with_teacher
        from justirec.training import segmenter as recipes

        if teacher_folder:
            taught = cut_with_teacher(sample_texts(files, sample, training.seed), teacher_folder, session.pool())
            fast = recipes.FastTaggerRecipe(teacher_folder, recipes.FAST_SCHEDULE.but(**changes))
            recipes.train_segmenter(fast, gold, taught, held_out, trainers, folder)
        else:
            schedule = recipes.ENCODER_SCHEDULE.but(**changes)
            accurate = recipes.EncoderTaggerRecipe(portable_base(base or recipes.ENCODER), schedule)
            recipes.train_segmenter(accurate, gold, None, held_out, trainers, folder)
