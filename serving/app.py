"""Composing the deployments, and serving them until told to stop."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ray import serve
from ray.exceptions import RayError
from ray.serve import Application
from ray.serve.exceptions import RayServeException

from justirec.config import ServeSettings, Workers
from justirec.errors import JustirecError
from justirec.generators.names import GENERATORS, choose_generator, with_variants
from justirec.progress import console
from justirec.serving.deployments import Classifying, Generating
from justirec.serving.ingress import Ingress, build_api
from justirec.serving.justifying import MOST_REQUESTS, Justifying
from justirec.store.run_folder import RunFolder

_NAME = "justirec"
_SCALING = {"target_ongoing_requests": 8, "upscale_delay_s": 5, "metrics_interval_s": 1, "look_back_period_s": 5}
# Serve replaces a dead replica only once it has checked on it, by default every 10 seconds.
_EVERY_DEPLOYMENT = {"health_check_period_s": 1, "graceful_shutdown_wait_loop_s": 0.2}
_SECONDS_BETWEEN_WARNINGS = 5
_QUIET = {"log_level": "ERROR", "enable_access_log": False}


def build_app(where: str, workers: Workers, settings: ServeSettings, key: str | None) -> Application:
    """Each deployment may have a replica on every worker, and takes so small a share of it that all of them fit."""
    names = with_variants(RunFolder.open(where, needs="label").trained_generators())
    share = 1000 // (3 + len(names)) / 1000
    warm = set()
    with suppress(JustirecError):
        warm.add(choose_generator(None, names))

    def scaled(kind: type, name: str, fewest: int = 1, on_gpu: bool = True) -> Any:
        scaling = {"min_replicas": fewest, "max_replicas": workers.count, "downscale_delay_s": settings.idle}
        return serve.deployment(
            kind,
            name=name,
            ray_actor_options={"num_cpus": workers.cpus * share, "num_gpus": workers.gpus * share * on_gpu},
            autoscaling_config=scaling | _SCALING,
            max_ongoing_requests=MOST_REQUESTS,
            **_EVERY_DEPLOYMENT,
        )

    classifier = scaled(Classifying, "classifier").bind(where, workers)
    # The others start when first asked for, so that a run with all the papers' generators does not fill the memory.
    own = {
        name: scaled(Generating, name.replace(":", "-"), int(name in warm)).bind(where, [name], workers)
        for name in names
    }
    # Those that are trained while the server runs share a deployment.
    generators = dict.fromkeys(GENERATORS, scaled(Generating, "newcomers", 0).bind(where, [], workers)) | own
    justifying = scaled(Justifying, "answers", on_gpu=False).bind(where, classifier, generators)
    ingress = serve.deployment(
        serve.ingress(build_api)(Ingress),
        name="ingress",
        ray_actor_options={"num_cpus": 0},
        # The ingress itself refuses what is over the queue's limit, which it cannot while a request waits outside.
        max_ongoing_requests=100_000,
        **_EVERY_DEPLOYMENT,
    )
    return ingress.bind(where, classifier, justifying, generators, warm, settings, key)


def serve_until_interrupted(app: Application, host: str, port: int, on_ready: Callable[[], None]) -> None:
    serve.start(proxy_location="HeadOnly", http_options={"host": host, "port": port}, logging_config=_QUIET)
    try:
        ingress = serve.run(app, name=_NAME, logging_config=_QUIET)
        on_ready()
        while True:
            time.sleep(_SECONDS_BETWEEN_WARNINGS)
            # The ingress may be restarting.
            with suppress(RayError, RayServeException):
                for warning in ingress.take_warnings.remote().result():
                    console.print(f"warning: {warning}")
    except KeyboardInterrupt:
        pass
    finally:
        # Only our application: a user's cluster may serve others.
        serve.delete(_NAME)
