"""Composing the deployments, and serving them until told to stop."""

import threading
from collections.abc import Callable

from ray import serve
from ray.serve import Application

from justirec.config import Workers
from justirec.run_folder import RunFolder
from justirec.serving.deployments import Justifying, Labelling
from justirec.serving.ingress import Ingress, build_api
from justirec.serving.schemas import Models

_NAME = "justirec"
_QUIET = {"log_level": "ERROR", "enable_access_log": False}


def build_app(run: RunFolder, workers: Workers, key: str | None) -> Application:
    """Each of the two model deployments may grow to half of every worker, so both always fit."""
    record = run.require("label")
    models = Models(
        run=record["fingerprint"],
        threshold=record["settings"]["threshold"],
        generators=run.trained_generators(),
        **record["models"],
    )
    scaled = serve.deployment(
        ray_actor_options={"num_cpus": workers.cpus / 2, "num_gpus": workers.gpus / 2},
        autoscaling_config={"min_replicas": 1, "max_replicas": workers.count, "target_ongoing_requests": 8},
        max_ongoing_requests=64,
        max_queued_requests=512,
        graceful_shutdown_wait_loop_s=0.2,
    )
    ingress = serve.deployment(
        serve.ingress(build_api)(Ingress),
        ray_actor_options={"num_cpus": 0},
        max_ongoing_requests=2048,
        graceful_shutdown_wait_loop_s=0.2,
    )
    return ingress.bind(
        scaled(Labelling).bind(run.root, workers), scaled(Justifying).bind(run.root, workers), models, key
    )


def serve_until_interrupted(app: Application, host: str, port: int, on_ready: Callable[[], None]) -> None:
    serve.start(proxy_location="HeadOnly", http_options={"host": host, "port": port}, logging_config=_QUIET)
    try:
        serve.run(app, name=_NAME, logging_config=_QUIET)
        on_ready()
        threading.Event().wait()
    except KeyboardInterrupt:
        pass
    finally:
        # Only our application: a user's cluster may serve others.
        serve.delete(_NAME)
