"""Options that several commands share. A dataclass of them stands for all its fields."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from justirec import config
from justirec.cli.configuration import Config
from justirec.config import Device, Preset

if TYPE_CHECKING:
    from justirec.workflow.run import Run as Workflow

Run = Annotated[str, Argument(help="A run folder, as a path or a URI.")]
Reviews = Annotated[list[str], Argument(help="Review files, folders or globs.")]
OutRun = Annotated[str, Option("--out", help="The run folder to write or continue.")]
Cascade = Annotated[
    bool | None, Option(help="Score everything with --student, and only the uncertain EDUs with --classifier.")
]
Student = Annotated[str | None, Option(help="A cascade's first classifier. Default: fast.")]
Agreement = Annotated[float | None, Option(help="The share of a cascade's labels to be --classifier's. Default: 0.99.")]
Columns = Annotated[list[str] | None, Option("--column", help="FIELD=NAME, where a column's name is unusual.")]
Encoding = Annotated[str | None, Option(help="The files' text encoding. Default: detected.")]
RatingScale = Annotated[str | None, Option(help="What ratings are out of, such as 5, 10 or 100. Default: detected.")]
Items = Annotated[str | None, Option(help="A file of item titles.")]
Replace = Annotated[bool, Option("--replace", help="Let this remove the run's reviews that the files lack.")]

PresetName = Annotated[Preset | None, Option("--preset", help="Model sizes. Default: paper with a GPU, else small.")]
BertBase = Annotated[str | None, Option(help="The pretrained BERT that acmlm starts from.")]
Tips = Annotated[list[str] | None, Option(help="Tips for ref2seq:tip. Default: summaries and short reviews.")]
OutModel = Annotated[str, Option("--out", help="The model folder to write.")]
Base = Annotated[str | None, Option(help="The pretrained encoder to start from: a Hugging Face name or a folder.")]
Epochs = Annotated[int | None, Option(min=1)]
Seed = Annotated[int, Option(min=0, max=2**32 - 1)]


@dataclass(frozen=True)
class Compute:
    workers: Annotated[int | None, Option(min=1, help="Default: one for each GPU, or else each CPU.")] = None
    device: Annotated[Device | None, Option(help="What the models run on. Default: GPUs, if there are any.")] = None
    address: Annotated[str | None, Option(help="A Ray head's HOST:PORT. Default: RAY_ADDRESS, or a private Ray.")] = (
        None
    )
    cpus: Annotated[int | None, Option(min=1, help="How many CPUs the private Ray may use. Default: all.")] = None

    def settings(self) -> config.Compute:
        return config.Compute(**vars(self))

    def run(self, where: str) -> Workflow:
        from justirec.workflow.run import Run

        return Run(where, **vars(self))


@dataclass(frozen=True)
class LabelOptions:
    items: Items = None
    classifier: Annotated[str, Option(help="`fast`, or a folder from `justirec train classifier`.")] = "fast"
    segmenter: Annotated[str, Option(help="`fast`, or a folder from `justirec train segmenter`.")] = "fast"
    opinions: Annotated[str, Option(help="`fast`, or a folder from `justirec train opinions`.")] = "fast"
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="The lowest score kept. Default: the classifier's.")
    ] = None
    cascade: Cascade = None
    student: Student = None
    agreement: Agreement = None
    lexicon: Annotated[str | None, Option(help="A file of aspects to tag. Default: all that reviews judge.")] = None
    column: Columns = None
    encoding: Encoding = None
    rating_scale: RatingScale = None
    replace: Replace = False
    shard_chars: Annotated[int | None, Option(min=1, help="Characters of text in a shard. Default: by file size.")] = (
        None
    )


@dataclass(frozen=True)
class Training:
    """Changes to a model's own schedule."""

    epochs: Epochs = None
    batch_size: Annotated[int | None, Option(min=1, help="Examples in one step, over all workers.")] = None
    learning_rate: Annotated[float | None, Option()] = None
    seed: Seed = 0


def command(app: Typer, **settings: Any) -> Callable[[Callable], Callable]:
    """Adds a function to `app`, with its dataclass parameters spread out as options, and with --config."""

    def add(function: Callable) -> Callable:
        own = inspect.signature(function).parameters
        groups: dict[str, Any] = {name: one.annotation for name, one in own.items() if is_dataclass(one.annotation)}

        @wraps(function)
        def call(config: str | None, **options: Any) -> None:
            for name, group in groups.items():
                options[name] = group(**{field.name: options.pop(field.name) for field in fields(group)})
            function(**options)

        spread = [one for name, one in own.items() if name not in groups]
        spread += [one for group in groups.values() for one in inspect.signature(group).parameters.values()]
        spread += [inspect.Parameter("config", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Config)]
        call.__signature__ = inspect.Signature([one.replace(kind=one.KEYWORD_ONLY) for one in spread])  # type: ignore[attr-defined]
        call.__annotations__ = {one.name: one.annotation for one in spread}
        app.command(**settings)(call)
        return function

    return add
