"""The commands that read and answer, and change nothing."""

import dataclasses
import json
import os
import socket
from ipaddress import ip_address
from typing import Annotated

from typer import Argument, Option

from justirec.cli import options as o
from justirec.errors import JustirecError
from justirec.progress import console


def inspect(
    file: Annotated[str, Argument(help="A review file, folder or glob.")],
    limit: Annotated[int | None, Option(min=0, help="Stop after this many reviews.")] = None,
    column: o.Columns = None,
    encoding: o.Encoding = None,
    config: o.Config = None,
) -> None:
    """Print the reviews as they are read, as JSON Lines. The column mapping and the rejects go to stderr."""
    from justirec.text.readers import ReviewFile, find_files

    printed = 0
    for location in find_files([file]):
        reviews = ReviewFile(location, o.column_mapping(column), encoding)
        console.print(f"{location}: {', '.join(f'{field} <- {name!r}' for field, name in reviews.mapping.items())}")
        for chunk in reviews.chunks():
            for reject in chunk.rejects.to_pylist():
                console.print(f"line {reject['line']} rejected: {reject['reason']}")
            for cause, count in chunk.notes.items():
                console.print(f"left blank: {cause} ({count})")
            for review in chunk.reviews.to_pylist():
                if printed == limit:
                    return
                print(json.dumps(review, ensure_ascii=False, default=lambda time: time.isoformat()))
                printed += 1


def justify(
    run: o.Run,
    item: Annotated[list[str], Option(help="An item's id. More may follow it.")],
    more_items: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    user: Annotated[str | None, Option(help="The user's id. Default: nobody in particular.")] = None,
    history: Annotated[list[str] | None, Option(help="A review by the user that the run does not hold.")] = None,
    aspect: Annotated[str | None, Option(help="Answer on this aspect or not at all.")] = None,
    model: Annotated[str | None, Option(help="Which trained generator to use.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print what POST /v1/justify would reply.")] = False,
    config: o.Config = None,
) -> None:
    """Say why each item suits a user. Starts no Ray."""
    from justirec.cli.show import show_answers
    from justirec.justifier import Justifier

    if more_items and len(item) > 1:
        raise JustirecError("the items' order is unclear; write --item A B C, or --item A --item B --item C")
    justifier = Justifier.load(run)
    answers = justifier.justify(user, item + (more_items or []), history or (), aspect, model)
    if as_json:
        print(json.dumps({"answers": [dataclasses.asdict(answer) for answer in answers]}, ensure_ascii=False))
    else:
        show_answers(justifier.run, answers)


def serve(
    run: o.Run,
    host: Annotated[str, Option(help="Anything but loopback needs a key in JUSTIREC_API_KEY.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65_535)] = 8000,
    workers: Annotated[
        int | None, Option(min=1, help="The most replicas of each model. Default: GPUs, or else CPUs.")
    ] = None,
    address: o.Address = None,
    cpus: o.Cpus = None,
    config: o.Config = None,
) -> None:
    """Serve /v1/justify and /v1/label until Ctrl-C."""
    from justirec.cluster.session import ray_session
    from justirec.run_folder import RunFolder

    folder, key = RunFolder.open(run, needs="label"), os.environ.get("JUSTIREC_API_KEY")
    folder.label_settings()
    if not key and not _is_loopback(host):
        raise JustirecError(f"--host {host} would show reviews to other machines; set JUSTIREC_API_KEY first")
    if not (address or os.environ.get("RAY_ADDRESS")):
        _check_free(host, port)
    with ray_session(address, cpus):
        from justirec.cluster.resources import model_workers
        from justirec.serving.app import build_app, serve_until_interrupted

        app = build_app(folder, model_workers(workers), key)
        serve_until_interrupted(app, host, port, lambda: console.print(f"Serving {run} at http://{host}:{port}"))


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise JustirecError(
            f"cannot listen on {host}:{port}: {os.strerror(error.errno or 0)}; see --host and --port"
        ) from error
