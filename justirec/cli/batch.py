"""The commands that write a run folder."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from justirec.cli import options as o
from justirec.config import Device, LabelSettings
from justirec.errors import JustirecError
from justirec.generators.names import JUSTIFICATIONS, TABLES, kind_of

if TYPE_CHECKING:
    from justirec.labelling.plan import LabelPlan
    from justirec.workflow.stages import Stages


def run(
    reviews: o.Reviews,
    out: o.OutRun,
    labelling: o.Labelling,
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
    from justirec.cli.show import show_metrics, show_samples, show_summary

    plan, stages = _plan_labelling(reviews, out, labelling, compute)
    asked = [name.strip() for name in models.split(",")]
    names = list(dict.fromkeys(kind_of(one).weights_of or one for name in asked for one in TABLES.get(name, [name])))
    stages.to_train(base, tips, train_device)
    with stages:
        stages.label(plan)
        # The justifications' first, since others share its test rows.
        for dataset in sorted({kind_of(name).dataset for name in names}, key=lambda one: (one != JUSTIFICATIONS, one)):
            stages.dataset(seed, dataset)
        for name in names:
            # With no titles, this row of the table would only repeat the one before.
            if name != "expansionnet:title" or name in asked or len(plan.items):
                stages.train(name, preset, o.Training(epochs=epochs, seed=seed))
        stages.evaluate()
    show_summary(stages.run)
    show_metrics(stages.run)
    show_samples(stages.run)


def label(reviews: o.Reviews, out: o.OutRun, labelling: o.Labelling, compute: o.Compute) -> None:
    """Turn reviews into tagged justifications. Run it again to continue, or after a change."""
    from justirec.cli.show import show_summary

    plan, stages = _plan_labelling(reviews, out, labelling, compute)
    with stages:
        stages.label(plan)
    show_summary(stages.run)


def relabel(
    run: o.Run,
    compute: o.Compute,
    classifier: Annotated[str | None, Option(help="`fast`, or a folder. It brings its own threshold.")] = None,
    segmenter: Annotated[str | None, Option(help="`fast`, or a folder.")] = None,
    threshold: Annotated[float | None, Option(min=0, max=1, help="The lowest score kept.")] = None,
    cascade: o.Cascade = None,
    student: o.Student = None,
    agreement: o.Agreement = None,
    lexicon: Annotated[str | None, Option(help="A file of aspects to tag.")] = None,
) -> None:
    """Label a run's stored reviews again, and say what changed. What you leave out stays as it was."""
    changes = {name: value for name, value in locals().items() if name in LabelSettings.model_fields}
    from justirec.cli.show import show_changes, show_summary
    from justirec.labelling.plan import LabelPlan
    from justirec.workflow.stages import Stages

    with Stages.of(run, compute) as stages:
        outcome = stages.label(LabelPlan.to_relabel(stages.run, **changes))
    show_summary(stages.run)
    show_changes(outcome)


def forget(
    run: o.Run,
    compute: o.Compute,
    user: Annotated[list[str] | None, Option(help="A user's id. Repeat it for more.")] = None,
    review: Annotated[list[str] | None, Option(help="A review's id. Repeat it for more.")] = None,
) -> None:
    """Remove a user's reviews, or single ones, from every table of a run, for good."""
    from justirec.cli.show import show_summary
    from justirec.labelling.forgetting import begin_forgetting
    from justirec.labelling.plan import LabelPlan
    from justirec.workflow.stages import Stages

    if not user and not review:
        raise JustirecError("say what to forget, with --user or --review")
    with Stages.of(run, compute) as stages:
        before = stages.run.labels()["counts"]["reviews"]
        begin_forgetting(stages.run, user or [], review or [])
        stages.label(LabelPlan.to_repeat(stages.run))
    forgotten = before - stages.run.labels()["counts"]["reviews"]
    print(f"Forgot {forgotten:,} reviews. The input files still hold them.")
    show_summary(stages.run)


def dataset(run: o.Run, compute: o.Compute, seed: o.Seed = 0) -> None:
    """Build the splits, references, personas and profiles of a labelled run."""
    from justirec.cli.show import show_summary
    from justirec.workflow.stages import Stages

    with Stages.of(run, compute) as stages:
        stages.dataset(seed)
    show_summary(stages.run)


def evaluate(run: o.Run, compute: o.Compute) -> None:
    """Score the trained generators on the test rows, into metrics.json and report.html."""
    from justirec.cli.show import show_metrics
    from justirec.workflow.stages import Stages

    with Stages.of(run, compute) as stages:
        stages.evaluate()
    show_metrics(stages.run)


def _plan_labelling(
    reviews: list[str], out: str, labelling: o.Labelling, compute: o.Compute
) -> tuple["LabelPlan", "Stages"]:
    from justirec.labelling.plan import LabelPlan
    from justirec.store.run_folder import RunFolder
    from justirec.workflow.stages import Stages

    settings = LabelSettings(columns=o.column_mapping(labelling.column)).but(**vars(labelling) | {"column": None})
    folder = RunFolder.to_write(out)
    return LabelPlan.to_label(reviews, settings, folder), Stages(folder, compute)
