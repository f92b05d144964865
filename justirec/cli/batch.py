"""The commands that write a run folder."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from justirec.cli import options as o
from justirec.config import LabelSettings
from justirec.generators.names import check_name

if TYPE_CHECKING:
    from justirec.cli.stages import Stages
    from justirec.label_plan import LabelPlan


def run(
    reviews: o.Reviews,
    out: o.OutRun,
    items: o.Items = None,
    preset: o.PresetName = None,
    models: Annotated[str, Option(help="The generators to train, with commas between them.")] = "ref2seq",
    epochs: o.Epochs = None,
    seed: o.Seed = 0,
    classifier: o.ClassifierName = "fast",
    segmenter: o.SegmenterName = "fast",
    threshold: o.Threshold = None,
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

    names = [check_name(name.strip()) for name in models.split(",")]
    with stages:
        stages.label(plan)
        stages.dataset(seed)
        for name in names:
            stages.train(name, preset, epochs=epochs, seed=seed)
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

    return Stages(RunFolder.open(run, needs="label"), address, cpus, workers)


def _plan_labelling(options: dict[str, Any]) -> tuple["LabelPlan", "Stages"]:
    """`options` are those that `run` and `label` have in common."""
    from justirec.cli.stages import Stages
    from justirec.label_plan import LabelPlan
    from justirec.run_folder import RunFolder

    named = {name: options[name] for name in LabelSettings.model_fields if name in options}
    settings = LabelSettings(columns=o.column_mapping(options["column"]), **named)
    folder = RunFolder.to_write(options["out"])
    plan = LabelPlan.check(options["reviews"], settings, folder)
    return plan, Stages(folder, options["address"], options["cpus"], options["workers"])
