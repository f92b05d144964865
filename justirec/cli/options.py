"""Options that several commands share, and `--config`, which can set any option."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from justirec.config import Preset
from justirec.errors import JustirecError


def _read_config(context: typer.Context, path: Path | None) -> None:
    """One file may serve several commands: each takes the keys that it knows, and none may be unknown to all."""
    if path is None:
        return
    import yaml

    try:
        # BaseLoader keeps values as typed, like the command line: the user 007 is not the number 7.
        settings = yaml.load(path.read_bytes(), yaml.BaseLoader) or {}
    except yaml.YAMLError as error:
        raise JustirecError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(settings, dict):
        raise JustirecError(f"{path} should hold lines like `threshold: 0.6`")
    settings = {key.replace("-", "_"): value for key, value in settings.items()}
    if unknown := sorted(settings.keys() - _setting_names(context.find_root().command)):
        raise JustirecError(f"{path} has unknown settings: {', '.join(unknown)}; the keys are the options' names")
    context.default_map = {
        parameter.name: _as_typed(settings[_key(parameter)], parameter)
        for parameter in context.command.params
        if parameter.name and _key(parameter) in settings
    }


def _key(parameter: Any) -> str:
    return parameter.opts[0].lstrip("-").replace("-", "_")


def _setting_names(command: Any) -> set[str]:
    inner = getattr(command, "commands", {}).values()
    return set(map(_key, command.params)).union(*map(_setting_names, inner))


def _as_typed(value: Any, parameter: Any) -> Any:
    if isinstance(value, dict):
        value = [f"{key}={item}" for key, item in value.items()]
    if parameter.multiple or parameter.nargs == -1:
        return value if isinstance(value, list) else [value]
    return ",".join(map(str, value)) if isinstance(value, list) else value


def column_mapping(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise JustirecError(f"--column {pair} should look like text=Body")
    return dict(pair.split("=", 1) for pair in pairs or [])


Config = Annotated[
    Path | None,
    Option(
        help="A YAML file of defaults for any option.",
        callback=_read_config,
        is_eager=True,
        dir_okay=False,
        exists=True,
    ),
]
Address = Annotated[str | None, Option(help="A Ray cluster's head. Default: RAY_ADDRESS, or else a private Ray.")]
Cpus = Annotated[int | None, Option(min=1, help="How many CPUs the private Ray may use. Default: all.")]
WorkerCount = Annotated[int | None, Option("--workers", min=1, help="Default: one for each GPU, or else each CPU.")]

Run = Annotated[str, Argument(help="A run folder, as a path or a URI.")]
Reviews = Annotated[list[str], Argument(help="Review files, folders or globs.")]
OutRun = Annotated[str, Option("--out", help="The run folder to write or continue.")]
Items = Annotated[str | None, Option(help="A file of item titles.")]
ClassifierName = Annotated[str, Option("--classifier", help="`fast`, or a folder from `justirec train classifier`.")]
SegmenterName = Annotated[str, Option("--segmenter", help="`fast`, or a folder from `justirec train segmenter`.")]
Threshold = Annotated[float | None, Option(min=0, max=1, help="The lowest score kept. Default: the classifier's own.")]
Cascade = Annotated[
    bool | None, Option(help="Score everything with --student, and only the uncertain EDUs with --classifier.")
]
Student = Annotated[str | None, Option(help="A cascade's first classifier. Default: fast.")]
Agreement = Annotated[float | None, Option(help="The share of a cascade's labels to be --classifier's. Default: 0.99.")]
Lexicon = Annotated[str | None, Option(help="A file of aspects to tag. Default: mined from the reviews.")]
ShardChars = Annotated[int | None, Option(min=1, help="Characters of text in a shard. Default: by the file's size.")]
Columns = Annotated[list[str] | None, Option("--column", help="FIELD=NAME, where a column's name is unusual.")]
Encoding = Annotated[str | None, Option(help="The files' text encoding. Default: detected.")]

PresetName = Annotated[Preset | None, Option("--preset", help="Model sizes. Default: paper with a GPU, else small.")]
BertBase = Annotated[str | None, Option(help="The pretrained BERT that acmlm starts from.")]
Tips = Annotated[list[str] | None, Option(help="Tips for ref2seq:tip. Default: summaries and short reviews.")]
OutModel = Annotated[str, Option("--out", help="The model folder to write.")]
Base = Annotated[str | None, Option(help="The pretrained encoder to start from: a Hugging Face name or a folder.")]
Epochs = Annotated[int | None, Option(min=1)]
BatchSize = Annotated[int | None, Option(min=1, help="Examples in one step, over all workers.")]
LearningRate = Annotated[float | None, Option()]
Seed = Annotated[int, Option(min=0, max=2**32 - 1)]
