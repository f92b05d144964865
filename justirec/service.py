"""The endpoint for a Serve config or a RayService, as `import_path: justirec.service:app`."""

import os

from pydantic import Field
from ray.serve import Application

from justirec.cluster.resources import most_replicas
from justirec.config import Device, ServeSettings
from justirec.errors import JustirecError
from justirec.serving.app import build_app


class Arguments(ServeSettings):
    """The options of `justirec serve`."""

    run: str
    workers: int | None = Field(default=None, ge=1)
    device: Device | None = None


def app(arguments: Arguments) -> Application:
    # The config chooses the host, and Serve's default is every interface.
    if not (key := os.environ.get("JUSTIREC_API_KEY")):
        raise JustirecError("set JUSTIREC_API_KEY on every node, or anyone who reaches the endpoint could read reviews")
    return build_app(arguments.run, most_replicas(arguments.workers, arguments.device), arguments, key)
