"""`justirec submit`, `justirec jobs ...` and `justirec cluster ...`"""

import os
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from justirec.cli import options as o
from justirec.errors import JustirecError
from justirec.progress import console

if TYPE_CHECKING:
    from justirec.cluster.jobs import Jobs

jobs_app = typer.Typer(help="Look at a cluster's jobs, or stop one.")
cluster_app = typer.Typer(help="Start or end a cluster on this machine, to try jobs on.")

Url = Annotated[
    str | None, Option("--address", help="The Jobs API, such as http://HEAD:8265. Default: the local cluster's.")
]
Job = Annotated[str, Argument(help="A job's id.")]


def submit(
    context: typer.Context,
    arguments: Annotated[list[str], Argument(help="After --, a justirec command.")],
    address: Url = None,
    detach: Annotated[bool, Option("--detach", help="Print the job's id, and do not wait for it.")] = False,
) -> None:
    """Run a command as a job on a cluster, follow its output, and exit with its status."""
    from justirec.cli.configuration import CONTENT, parsed

    arguments = arguments[1:] if arguments[0] == "justirec" and arguments[1:] else arguments
    if arguments[0] in ("submit", "jobs", "cluster"):
        raise JustirecError(f"`justirec {arguments[0]}` cannot be a job; run it here")
    config = parsed(context.find_root().command, arguments).meta.get(CONTENT)
    jobs = _jobs(address)
    job = jobs.submit(arguments, config)
    if detach:
        print(job)
        return
    console.print(f"Submitted {job} to {jobs.address}")
    _follow(jobs, job)


@o.command(jobs_app, name="list")
def list_jobs(address: Url = None) -> None:
    """Print each job's id, state, start and command."""
    for job in _jobs(address).listed():
        _describe(job)


@o.command(jobs_app)
def status(job: Job, address: Url = None) -> None:
    """Print a job's line of the list."""
    _describe(_jobs(address).info(job))


@o.command(jobs_app)
def logs(
    job: Job,
    follow: Annotated[bool, Option("--follow", help="Until the job ends, and exit with its status.")] = False,
    address: Url = None,
) -> None:
    """Print a job's output."""
    if follow:
        _follow(_jobs(address), job)
    print(_jobs(address).logs(job), end="")


@o.command(jobs_app)
def stop(job: Job, address: Url = None) -> None:
    """Stop a job. Submitting the same command again continues it."""
    _describe(_jobs(address).stop(job))


@o.command(cluster_app)
def up(
    nodes: Annotated[int, Option(min=1, max=16, help="Worker nodes, besides the head.")] = 2,
    cpus: Annotated[int | None, Option(min=1, help="Of each worker node. Default: a share of the machine's.")] = None,
    gpus: Annotated[int | None, Option(min=0, help="Of the first node, real or not. Default: the machine's.")] = None,
    port: Annotated[int, Option(min=1, max=65_535, help="Of the Jobs API.")] = 8265,
) -> None:
    """Start a head and worker nodes that listen on loopback only, with token auth."""
    from justirec.cli.serve import check_free
    from justirec.cluster.local import LocalCluster

    if not LocalCluster.running():
        check_free("127.0.0.1", port)
    cluster = LocalCluster.start(nodes, cpus or max(1, (os.cpu_count() or 1) // nodes), gpus, port)
    print(f"The Jobs API is at {cluster.url}, and the head at {cluster.address}")


@o.command(cluster_app)
def down() -> None:
    """End the cluster that `up` started, with its jobs, and no other Ray."""
    from justirec.cluster.local import LocalCluster

    if cluster := LocalCluster.running():
        cluster.stop()
    print(f"The cluster at {cluster.url} has ended" if cluster else "No local cluster is up")


def _jobs(address: str | None) -> Jobs:
    from justirec.cluster.jobs import Jobs

    return Jobs(address)


def _follow(jobs: Jobs, job: str) -> None:
    try:
        info = jobs.follow(job)
    except KeyboardInterrupt:
        console.print(f"The job goes on. To end it: justirec jobs stop {job} --address {jobs.address}")
        raise
    if info.status == "SUCCEEDED" or (info.driver_exit_code or 0) > 0:
        raise typer.Exit(info.driver_exit_code or 0)
    cause = f": {info.message.strip().splitlines()[0][:300]}" if info.status == "FAILED" and info.message else ""
    raise JustirecError(f"{job} {info.status.lower()}{cause}; submitting it again continues it")


def _describe(job: Any) -> None:
    from justirec.cli.show import print_safely
    from justirec.cluster.jobs import command_of

    began = datetime.fromtimestamp(job.start_time / 1000)
    print_safely(f"{job.submission_id}  {job.status.value:<9}  {began:%Y-%m-%d %H:%M:%S}  {command_of(job)}")
