"""The `justirec` command. Commands import what they need when they run, so that `--help` is instant."""

import sys
from typing import Annotated

import typer
from pydantic import ValidationError

import justirec
from justirec.cli import annotate, answer, batch, compare, jobs, options, rate, serve, train
from justirec.cli.configuration import refuse_credentials
from justirec.cluster import process
from justirec.config import invalid
from justirec.errors import JustirecError

_S3_ADVICE = " (check the URI, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL)"

app = typer.Typer(
    help=justirec.__doc__,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    batch.run,
    answer.inspect,
    batch.label,
    batch.add,
    batch.relabel,
    batch.forget,
    batch.dataset,
    batch.evaluate,
    answer.justify,
    answer.highlights,
    batch.block,
    answer.expand,
    serve.serve,
    compare.compare,
    jobs.submit,
):
    options.command(app)(command)
app.add_typer(train.app, name="train")
app.add_typer(annotate.app, name="annotate")
app.add_typer(rate.app, name="rate")
app.add_typer(jobs.jobs_app, name="jobs")
app.add_typer(jobs.cluster_app, name="cluster")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(justirec.__version__)
        raise typer.Exit


@app.callback()
def _top(version: Annotated[bool, typer.Option("--version", callback=_print_version, is_eager=True)] = False) -> None:
    pass


def main() -> None:
    process.claim("justirec", *sys.argv[1:])
    # Reviews hold characters that some terminals' encodings lack.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        for argument in sys.argv[1:]:
            refuse_credentials(argument)
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="justirec", standalone_mode=False))
    except typer.TyperException as error:
        _fail(f"{error.format_message()} (see --help)", status=2)
    except (JustirecError, OSError) as error:
        _fail(f"{error}{_S3_ADVICE if 'AWS Error' in str(error) else ''}")
    except ValidationError as error:
        _fail(str(invalid(error)))


def _fail(message: str, status: int = 1) -> None:
    print("justirec:", *"".join(c if c.isprintable() else " " for c in message).split(), file=sys.stderr)
    sys.exit(status)
