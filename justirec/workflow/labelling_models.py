"""Training the models that label. They belong to no run, and each goes to a folder of its own."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from justirec.config import Compute
from justirec.errors import JustirecError
from justirec.labelling.samples import sample_adjectives, sample_edus, sample_texts
from justirec.nn.model_folder import (
    base_folders,
    find_model,
    holds_opinion_model,
    output_folder,
    portable_base,
    stored_threshold,
)
from justirec.readers import find_files, read_labels
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.workflow.session import Session


def train_classifier(
    labels: Sequence[str],
    out: str,
    dev: str | None,
    folds: int | None,
    threshold: float,
    base: str | None,
    frozen: float,
    changes: dict[str, Any],
    compute: Compute,
) -> dict[str, float]:
    """Gives the scores of the cross-validation, if there was one. `changes` are to the schedule."""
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

        schedule = BERT_SCHEDULE.but(**changes)
        recipe = EncoderRecipe("classifier", portable_base(base or BERT), schedule, threshold=threshold, frozen=frozen)
        rows, dev_rows, scores = target_rows(labelled["text"], labelled["label"]), None, {}
        if folds:
            scores = cross_validate(recipe, rows, folds, session.pool())
            recipe.threshold = scores["threshold"]
        elif held:
            dev_rows = target_rows(held["text"], held["label"])
        elif not dev:
            rows, dev_rows = hold_out(rows, schedule.seed)
        train_encoder(recipe.prepared(rows), rows, dev_rows, trainers, folder)
    return scores


def train_student(
    runs: Sequence[str],
    teacher: Sequence[str],
    out: str,
    threshold: float | None,
    scores: str | None,
    sample: int,
    base: str | None,
    changes: dict[str, Any],
    compute: Compute,
) -> None:
    folder, teachers = output_folder(out), [find_model("classifier", name) for name in teacher]
    sources = [RunFolder.open(run, needs="label") for run in runs]
    threshold = sum(map(stored_threshold, teachers)) / len(teachers) if threshold is None else threshold
    with Session(compute, folder, [*teachers, *base_folders(base)]) as session:
        trainers = session.trainers(most=2)
        import torch

        from justirec.classifiers.fine_tuning import STUDENT, STUDENT_SCHEDULE, EncoderRecipe, target_rows
        from justirec.pipelines.teach import score_with_teachers
        from justirec.training.classifier import hold_out, train_encoder

        schedule = STUDENT_SCHEDULE.but(**changes)
        recipe = EncoderRecipe("student", portable_base(base or STUDENT), schedule, "loss", threshold, 0, torch.float16)
        # The sample does not follow --seed, so that students of several seeds can share the teachers' work.
        kept = Location.of(scores) if scores else None
        scored = score_with_teachers(sample_edus(sources, sample, 0), teachers, session.pool(), kept)
        train_encoder(recipe, *hold_out(target_rows(scored["text"], scored["score"]), schedule.seed), trainers, folder)


def train_segmenter(
    edus: str,
    dev: str,
    syntax: Sequence[str],
    out: str,
    genres: str,
    teacher: str | None,
    reviews: Sequence[str] | None,
    sample: int,
    base: str | None,
    changes: dict[str, Any],
    compute: Compute,
) -> None:
    from justirec.segmenter.passages import annotated_passages

    if bool(teacher) != bool(reviews):
        raise JustirecError("--teacher and --reviews go together")
    folder, files = output_folder(out), find_files(reviews or [])
    teacher_folder = find_model("segmenter", teacher) if teacher else None
    gold = annotated_passages(edus, syntax, None if genres == "all" else set(genres.split(",")))
    held_out = annotated_passages(dev, [], None)
    with Session(compute, folder, [teacher_folder] if teacher_folder else base_folders(base)) as session:
        trainers = session.trainers(most=2)
        from justirec.pipelines.teach import cut_with_teacher
        from justirec.segmenter import recipes
        from justirec.training.segmenter import fit_segmenter

        if teacher_folder:
            taught = cut_with_teacher(sample_texts(files, sample, changes["seed"]), teacher_folder, session.pool())
            fast = recipes.FastTaggerRecipe(teacher_folder, recipes.FAST_SCHEDULE.but(**changes))
            fit_segmenter(fast, gold, taught, held_out, trainers, folder)
        else:
            schedule = recipes.ENCODER_SCHEDULE.but(**changes)
            accurate = recipes.EncoderTaggerRecipe(portable_base(base or recipes.ENCODER), schedule)
            fit_segmenter(accurate, gold, None, held_out, trainers, folder)


def train_opinions(
    labels: Sequence[str],
    out: str,
    dev: str | None,
    base: str | None,
    teacher: str | None,
    reviews: Sequence[str] | None,
    sample: int,
    rewrites: float,
    rounds: int,
    partial: list[str],
    changes: dict[str, Any],
    compute: Compute,
) -> None:
    from justirec.opinions.labels import hold_out, read_opinions
    from justirec.opinions.mixing import mixed_rounds
    from justirec.opinions.passages import labelled_passages

    if bool(teacher) != bool(reviews):
        raise JustirecError("--teacher and --reviews go together")
    tuned = find_model("opinions", base) if base and holds_opinion_model(base) else None
    if teacher and base and not tuned:
        raise JustirecError("with --teacher, --base has to be an opinion model")
    folder, files, seed = output_folder(out), find_files(reviews or []), changes["seed"]
    teacher_folder = find_model("opinions", teacher) if teacher else None
    texts = [text for path in labels for text in read_opinions(path)]
    sources = {text.source for text in texts}
    if unknown := set(partial) - sources:
        raise JustirecError(f"--partial {min(unknown)} is the source of no text in --labels")
    texts, held_out = (texts, read_opinions(dev)) if dev else hold_out(texts, seed)
    rows = labelled_passages(mixed_rounds(texts, rounds, rewrites, partial, seed))
    dev_rows = labelled_passages([text for text in held_out if text.source not in partial] or held_out)
    reads = [one for one in (teacher_folder, tuned) if one] + ([] if tuned else base_folders(base))
    with Session(compute, folder, reads) as session:
        trainers = session.trainers(most=2)
        from justirec.opinions import recipes
        from justirec.pipelines.teach import read_with_teacher
        from justirec.training.opinions import fit_opinions

        recipe = recipes.recipe_for(tuned, teacher_folder, portable_base(base or recipes.ENCODER), sources, partial)
        recipe.schedule, taught = recipe.schedule.but(**changes), None
        if teacher_folder:
            unlabelled = [*sample_texts(files, sample // 2, seed), *sample_adjectives(files, sample // 2, seed)]
            taught = read_with_teacher(unlabelled, teacher_folder, session.pool())
        fit_opinions(recipe, rows, taught, dev_rows, trainers, folder)
