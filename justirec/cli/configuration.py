"""`--config`, which can set any option; and parsing a command without running it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from justirec.errors import JustirecError

# Where a context keeps the text of its --config, for `submit` to send along.
CONTENT = "justirec.config"
# A password, which a port is not; or a signature.
_CREDENTIALS = re.compile(r"://[^/@:\s]+:(?!\d+(/|\s|$))[^@\s]*@|://\S*[?&](sig|x-amz-signature)=", re.IGNORECASE)


def refuse_credentials(text: str) -> None:
    """They would show in the process list, in a cluster's list of jobs and in messages."""
    if _CREDENTIALS.search(text):
        raise JustirecError(
            "an address holds credentials; take them out, and set them in the environment of every node, "
            "such as AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
        )


def parsed(command: Any, arguments: Sequence[str], parent: Any = None, name: str = "justirec") -> Any:
    """The innermost command's context. Raises what running it would, for a mistake in its arguments."""
    if arguments and arguments[0] in getattr(command, "commands", {}):
        context = typer.Context(command, parent, name)
        return parsed(command.commands[arguments[0]], arguments[1:], context, arguments[0])
    context = command.make_context(name, list(arguments), parent)
    if hasattr(command, "commands"):
        context.fail(f"No such command {arguments[0]!r}." if arguments else "Missing command.")
    return context


def _read(context: typer.Context, path: str | None) -> None:
    """One file may serve several commands: each takes the keys that it knows, and none may be unknown to all."""
    if path is None:
        return
    import yaml

    from justirec.store.storage import Location

    try:
        # As a path, it may also be a pipe.
        content = (Location.of(path) if "://" in path else Path(path).expanduser()).read_bytes()
    except (FileNotFoundError, IsADirectoryError) as error:
        raise JustirecError(f"--config {path}: no such file") from error
    try:
        # BaseLoader keeps values as typed, like the command line: the user 007 is not the number 7.
        settings = yaml.load(content, yaml.BaseLoader) or {}
    except yaml.YAMLError as error:
        refuse_credentials(content.decode(errors="replace"))
        raise JustirecError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(settings, dict):
        raise JustirecError(f"{path} should hold lines like `threshold: 0.6`")
    settings = {key.replace("-", "_"): value for key, value in settings.items()}
    if unknown := sorted(settings.keys() - _setting_names(context.find_root().command)):
        raise JustirecError(f"{path} has unknown settings: {', '.join(unknown)}; the keys are the options' names")
    context.meta[CONTENT] = yaml.safe_dump(settings)
    refuse_credentials(context.meta[CONTENT])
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


Config = Annotated[
    str | None, typer.Option(help="A YAML file of defaults for any option.", callback=_read, is_eager=True)
]
