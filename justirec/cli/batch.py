"""The commands that write a run folder."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from justirec.cli import options as o
from justirec.config import LabelSettings
from justirec.errors import JustirecError
from justirec.generators.names import JUSTIFICATIONS, TABLES, kind_of

if TYPE_CHECKING:
    from justirec.cli.stages import Stages
    from justirec.labelling.plan import LabelPlan


def run(
    reviews: o.Reviews,
    out: o.OutRun,
    items: o.Items = None,
    preset: o.PresetName = None,
    models: Annotated[
        str,
        Option(
            help="The generators to train, with commas between them. 2019 and 2018 name those of each paper's table."
        ),
    ] = "ref2seq",
    base: o.BertBase = None,
    tips: o.Tips = None,
    epochs: o.Epochs = None,
    seed: o.Seed = 0,
    classifier: o.ClassifierName = "fast",
    segmenter: o.SegmenterName = "fast",
    threshold: o.Threshold = None,
    cascade: o.Cascade = None,
    student: o.Student = None,
    agreement: o.Agreement = None,
    lexicon: o.Lexicon = None,
    column: o.Columns = None,
    encoding: o.Encoding = None,
    shard_chars: o.ShardChars = None,
    workers: o.WorkerCount = None,
    address: o.Address = None,
    cpus: o.Cpus = None,
    config: o.Config = None,
) -> None:
    """Label, build the dataset, train and evaluate; then print a few answers."""
    plan, stages = _plan_labelling(locals())
    from justirec.cli.show import show_metrics, show_samples, show_summary

    asked = [name.strip() for name in models.split(",")]
    names = list(dict.fromkeys(kind_of(one).weights_of or one for name in asked for one in TABLES.get(name, [name])))
    with stages:
        stages.label(plan)
        if any(kind_of(name).dataset == JUSTIFICATIONS for name in names):
            stages.dataset(seed)
        for name in names:
            # With no titles, this row of the table would only repeat the one before.
            if name != "expansionnet:title" or name in asked or len(plan.items):
                stages.train(name, preset, base, tips or (), epochs=epochs, seed=seed)
        stages.evaluate()
    show_summary(stages.run)
    show_metrics(stages.run)
    show_samples(stages.run)


def label(
    reviews: o.Reviews,
    out: o.OutRun,
    items: o.Items = None,
    classifier: o.ClassifierName = "fast",
    segmenter: o.SegmenterName = "fast",
    threshold: o.Threshold = None,
    cascade: o.Cascade = None,
    student: o.Student = None,
    agreement: o.Agreement = None,
    lexicon: o.Lexicon = None,
    column: o.Columns = None,
    encoding: o.Encoding = None,
    shard_chars: o.ShardChars = None,
    workers: o.WorkerCount = None,
    address: o.Address = None,
    cpus: o.Cpus = None,
    config: o.Config = None,
) -> None:
    """Turn reviews into tagged justifications. Run it again to continue, or after a change."""
    plan, stages = _plan_labelling(locals())
    from justirec.cli.show import show_summary

    with stages:
        stages.label(plan)
    show_summary(stages.run)


def relabel(
    run: o.Run,
    classifier: Annotated[str | None, Option(help="`fast`, or a folder. It brings its own threshold.")] = None,
    segmenter: Annotated[str | None, Option(help="`fast`, or a folder.")] = None,
    threshold: Annotated[float | None, Option(min=0, max=1, help="The lowest score kept.")] = None,
    cascade: o.Cascade = None,
    student: o.Student = None,
    agreement: o.Agreement = None,
    lexicon: Annotated[str | None, Option(help="A file of aspects to tag.")] = None,
    workers: o.WorkerCount = None,
    address: o.Address = None,
    cpus: o.Cpus = None,
    config: o.Config = None,
) -> None:
    """Label a run's stored reviews again, and say what changed. What you leave out stays as it was."""
    changes = _label_settings(locals())
    from justirec.cli.show import show_changes, show_summary
    from justirec.labelling.plan import LabelPlan

    with open_stages(run, address, cpus, workers) as stages:
        outcome = stages.label(LabelPlan.to_relabel(stages.run, **changes))
    show_summary(stages.run)
    show_changes(outcome)


def forget(
    run: o.Run,
    user: Annotated[list[str] | None, Option(help="A user's id. Repeat it for more.")] = None,
    review: Annotated[list[str] | None, Option(help="A review's id. Repeat it for more.")] = None,
    workers: o.WorkerCount = None,
    address: o.Address = None,
    cpus: o.Cpus = None,
    config: o.Config = None,
) -> None:
    """Remove a user's reviews, or single ones, from every table of a run, for good."""
    from justirec.cli.show import show_summary
    from justirec.labelling.forgetting import begin_forgetting
    from justirec.labelling.plan import LabelPlan

    if not user and not review:
        raise JustirecError("say what to forget, with --user or --review")
    with open_stages(run, address, cpus, workers) as stages:
        before = stages.run.labels()["counts"]["reviews"]
        begin_forgetting(stages.run, user or [], review or [])
        stages.label(LabelPlan.to_repeat(stages.run))
    forgotten = before - stages.run.labels()["counts"]["reviews"]
    print(f"Forgot {forgotten:,} reviews. The input files still hold them.")
    show_summary(stages.run)


def dataset(
    run: o.Run, seed: o.Seed = 0, address: o.Address = None, cpus: o.Cpus = None, config: o.Config = None
) -> None:
    """Build the splits, references, personas and profiles of a labelled run."""
    from justirec.cli.show import show_summary

    with open_stages(run, address, cpus, None) as stages:
        stages.dataset(seed)
    show_summary(stages.run)


def evaluate(
    run: o.Run, workers: o.WorkerCount = None, address: o.Address = None, cpus: o.Cpus = None, config: o.Config = None
) -> None:
    """Score the trained generators on the test rows, into metrics.json and report.html."""
    from justirec.cli.show import show_metrics

    with open_stages(run, address, cpus, workers) as stages:
        stages.evaluate()
    show_metrics(stages.run)


def open_stages(run: str, address: str | None, cpus: int | None, workers: int | None) -> "Stages":
    from justirec.cli.stages import Stages
    from justirec.run_folder import RunFolder

    return Stages(RunFolder.open(run, needs=None), address, cpus, workers)


def _plan_labelling(options: dict[str, Any]) -> tuple["LabelPlan", "Stages"]:
    """`options` are those that `run` and `label` have in common."""
    from justirec.cli.stages import Stages
    from justirec.labelling.plan import LabelPlan
    from justirec.run_folder import RunFolder

    settings = LabelSettings(columns=o.column_mapping(options["column"])).but(**_label_settings(options))
    folder = RunFolder.to_write(options["out"])
    plan = LabelPlan.to_label(options["reviews"], settings, folder)
    return plan, Stages(folder, options["address"], options["cpus"], options["workers"])


def _label_settings(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in LabelSettings.model_fields if name in options}
