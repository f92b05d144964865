"""`justirec serve`"""

import os
import socket
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

from typer import Option

from justirec.cli import options as o
from justirec.config import ServeSettings
from justirec.errors import JustirecError
from justirec.progress import console


def serve(
    run: o.Run,
    host: Annotated[str, Option(help="Anything but loopback needs a key in JUSTIREC_API_KEY.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65_535)] = 8000,
    deadline: Annotated[float, Option(min=0.1, help="Seconds after which a request gets 503.")] = 30,
    queue: Annotated[int, Option(min=1, help="Requests in progress, past which more get 503.")] = 256,
    idle: Annotated[float, Option(min=0, help="Seconds after which a spare replica is stopped.")] = 120,
    *,
    compute: o.Compute,
) -> None:
    """Serve the /v1 routes and a page to try them, until Ctrl-C. --workers caps each model's replicas."""
    from justirec.labelling.plan import settings_of
    from justirec.store.run_folder import RunFolder
    from justirec.workflow.session import Session
    from justirec.workflow.stages import ready_to_answer

    folder, key = RunFolder.open(run, needs="label"), os.environ.get("JUSTIREC_API_KEY")
    settings_of(folder)
    if not key and not _is_loopback(host):
        raise JustirecError(f"--host {host} would show reviews to other machines; set JUSTIREC_API_KEY first")
    ready_to_answer(folder, compute.settings())
    session = Session(compute.settings(), None, [folder / "aspects.parquet"])
    if not session.on_cluster:
        check_free(host, port)
    # Not resolved: pointing a symbolic link at another run rolls that one in.
    where = run if "://" in run else str(Path(run).expanduser().absolute())
    with session:
        workers = session.replicas()
        from justirec.serving.app import build_app, serve_until_interrupted

        app = build_app(where, workers, ServeSettings(deadline=deadline, queue=queue, idle=idle), key)
        serve_until_interrupted(app, host, port, lambda: console.print(f"Serving {run} at http://{host}:{port}"))


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise JustirecError(
            f"cannot listen on {host}:{port}: {os.strerror(error.errno or 0)}; choose another --port"
        ) from error
