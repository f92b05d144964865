"""Commands as jobs, through Ray's Jobs API."""

import asyncio
import os
import re
import secrets
import shlex
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import justirec
from justirec.cluster import packages
from justirec.cluster.local import LocalCluster
from justirec.errors import JustirecError

# What a job is told of where it was submitted: the working folder, and the content of its --config.
FOLDER, CONFIG = "JUSTIREC_FOLDER", "JUSTIREC_CONFIG"
_ENTRY = ["exec", "python", "-m", "justirec.cli.entrypoint"]
_SECONDS_FOR_A_REPLY = 10
# A job that has run for a minute is asked after about once a second.
_AGE_TO_PAUSE = 60
_RAYS_OWN_LINES = re.compile(r"^(.*job_manager\.py:\d+ -- .*|Running entrypoint for job .*)\n", re.MULTILINE)


class Jobs:
    def __init__(self, address: str | None) -> None:
        self.address = address = _address(address)
        token = _token(address)
        # Ray's client would take these in place of the address that it is given, and demand a token of its own.
        for name in ("RAY_ADDRESS", "RAY_API_SERVER_ADDRESS"):
            os.environ.pop(name, None)
        os.environ["RAY_AUTH_MODE"] = "disabled"
        # A proxy cannot reach this machine's loopback, and should not see the token.
        os.environ["no_proxy"] = f"127.0.0.1,localhost,{os.environ.get('no_proxy') or os.environ.get('NO_PROXY', '')}"
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.ray_version = _ray_version(address, headers)
        from ray.job_submission import JobSubmissionClient

        self.client = JobSubmissionClient(address, headers=headers)

    def submit(self, arguments: Sequence[str], config: str | None) -> str:
        import logging

        import ray

        if self.ray_version != ray.__version__:
            raise JustirecError(
                f"the cluster runs Ray {self.ray_version}, and this justirec needs {ray.__version__}; "
                "install that on every node, as cluster/Dockerfile does"
            )
        logging.disable(logging.INFO)
        # Anyone who may list the jobs can read these, so no credential is among them.
        variables = {
            packages.REQUIREMENTS: "\n".join(packages.requirements()),
            FOLDER: str(Path.cwd()),
            CONFIG: config or "",
            # The uploaded code, and not a checkout that happens to be in the working folder.
            "PYTHONSAFEPATH": "1",
            "RAY_JOB_STOP_WAIT_TIME_S": "30",
        }
        with self._asking():
            return self.client.submit_job(
                entrypoint=shlex.join([*_ENTRY, *arguments]),
                submission_id=f"justirec-{secrets.token_hex(4)}",
                runtime_env={"py_modules": [justirec], "excludes": ["__pycache__"], "env_vars": variables},
            )

    def listed(self) -> list[Any]:
        with self._asking():
            return sorted((job for job in self.client.list_jobs() if job.submission_id), key=lambda job: job.start_time)

    def info(self, job: str) -> Any:
        with self._asking(job):
            return self.client.get_job_info(_checked(job))

    def logs(self, job: str) -> str:
        with self._asking(job):
            return _RAYS_OWN_LINES.sub("", self.client.get_job_logs(_checked(job)))

    def follow(self, job: str) -> Any:
        """Prints the job's output until it ends, and gives its last state."""
        printed = 0

        def show(lines: str) -> None:
            nonlocal printed
            printed += len(lines)
            sys.stdout.write(_RAYS_OWN_LINES.sub("", lines))
            sys.stdout.flush()

        async def relay() -> None:
            async for lines in self.client.tail_job_logs(job):
                show(lines)

        async def relay_until_the_end() -> None:
            # Ray's stream closes some four seconds after the job has ended.
            relaying, began = asyncio.create_task(relay()), time.monotonic()
            while not relaying.done() and not self.info(job).status.is_terminal():
                await asyncio.wait([relaying], timeout=0.1 + (time.monotonic() - began) / _AGE_TO_PAUSE)
            if relaying.done():
                relaying.result()

        self.info(job)
        with self._asking(job):
            asyncio.run(relay_until_the_end())
            info = self._ended(job)
            show(self.client.get_job_logs(job)[printed:])
        return info

    def stop(self, job: str) -> Any:
        with self._asking(job):
            self.client.stop_job(_checked(job))
        return self._ended(job)

    def _ended(self, job: str) -> Any:
        while not (info := self.info(job)).status.is_terminal():
            time.sleep(0.2)
        return info

    @contextmanager
    def _asking(self, job: str | None = None) -> Iterator[None]:
        import aiohttp

        try:
            yield
        except BrokenPipeError:
            raise
        except (RuntimeError, OSError, aiohttp.ClientError) as error:
            if job and "status code 404" in str(error):
                raise JustirecError(f"{self.address} has no job {job}; `justirec jobs list` names them") from error
            advice = f"; `justirec jobs status {job}` says whether the job goes on" if job else ""
            raise JustirecError(f"the request to {self.address} failed: {str(error)[:300]}{advice}") from error


def command_of(job: Any) -> str:
    return job.entrypoint.replace(" ".join(_ENTRY), "justirec", 1)


def _checked(job: str) -> str:
    """Ray's client puts it into a URL as it is."""
    if not re.fullmatch(r"\w[\w.-]*", job):
        raise JustirecError(f"{job!r} is not a job's id; `justirec jobs list` names them")
    return job


def _address(given: str | None) -> str:
    from_ray = (os.environ.get(name, "") for name in ("RAY_API_SERVER_ADDRESS", "RAY_ADDRESS"))
    local = LocalCluster.running()
    address = given or next((one for one in from_ray if one.startswith("http")), local.url if local else None)
    if not address:
        raise JustirecError("give --address http://HEAD:8265, or start a cluster here with `justirec cluster up`")
    address = (address if "://" in address else f"http://{address}").rstrip("/")
    if not address.startswith(("http://", "https://")):
        raise JustirecError(f"{address} is not the address of Ray's Jobs API, which looks like http://HEAD:8265")
    return address


def _token(address: str) -> str | None:
    """From where Ray looks for it."""
    if local := LocalCluster.at(address):
        return os.environ.get("RAY_AUTH_TOKEN") or local.token
    if os.environ.get("RAY_AUTH_MODE") == "disabled":
        return None
    default = Path.home() / ".ray" / "auth_token"
    file = os.environ.get("RAY_AUTH_TOKEN_PATH") or (default if default.exists() else None)
    token = (os.environ.get("RAY_AUTH_TOKEN") or (Path(file).expanduser().read_text() if file else "")).strip()
    # The HTTP library's own complaint would quote it.
    if not (token.isascii() and token.isprintable()):
        raise JustirecError("the Ray token holds a line break or an unusual character; copy it again")
    return token


def _ray_version(address: str, headers: dict[str, str]) -> str:
    """Ray's client has no time limit, and its errors do not say what to do."""
    import requests

    advice = "give the head's dashboard address, such as http://HEAD:8265"
    try:
        reply = requests.get(f"{address}/api/version", headers=headers, timeout=_SECONDS_FOR_A_REPLY)
    except requests.exceptions.SSLError as error:
        raise JustirecError(f"no trusted TLS connection to {address}: {error}") from error
    except requests.RequestException as error:
        raise JustirecError(f"nothing answers HTTP at {address}; {advice}, and check that it is up") from error
    if reply.status_code in (401, 403):
        problem = "refuses this token" if headers else "needs a token"
        raise JustirecError(f"the cluster at {address} {problem}; set RAY_AUTH_TOKEN to the cluster's own")
    try:
        return reply.json()["ray_version"]
    except (ValueError, LookupError, TypeError) as error:
        raise JustirecError(f"{address} is not Ray's Jobs API (it replied {reply.status_code}); {advice}") from error
