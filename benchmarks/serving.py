"""Our endpoint against two plain Serve apps, one after another on a private Ray. No (user, item) pair is asked twice.

    python benchmarks/serving.py RUN [--port 8000] [--seconds 6]

Plain has a replica on each CPU, and decodes one item a request with the same generator.
Empty does nothing, in two hops.
"""

import argparse
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle

import httpx
import numpy as np
import psutil

from justirec.cluster.session import ray_session
from justirec.config import ServeSettings
from justirec.generators.examples import references as references_of
from justirec.generators.names import choose_generator
from justirec.store.run_folder import RunFolder

QUIET = {"log_level": "ERROR", "enable_access_log": False}


class Hop:
    def __init__(self, after=None, is_first=False):
        self.after, self.is_first = after, is_first

    async def __call__(self, request):
        body = await request.json() if self.is_first else request
        return await self.after.remote(body) if self.after else body


class Plain:
    def __init__(self, run):
        import torch

        from justirec.answers.catalogue import Catalogue
        from justirec.generators.generator import load_generator

        torch.set_num_threads(1)
        self.run, self.generator = Catalogue(run), load_generator(run, choose_generator(None, run.trained_generators()))

    async def __call__(self, request):
        from justirec.generators.proposing import propose

        body = await request.json()
        user, item = self.run.taste(body["user_id"]), self.run.item(body["item_ids"][0]).stored
        references = {
            "user_references": references_of(user.references),
            "item_references": references_of(item.references),
        }
        return propose(self.generator, [references | {"plan": next(iter(item.aspects), None)}])[0][0]


def measure(name, url, body, clients, seconds):
    end, replies = time.perf_counter() + seconds, []
    with httpx.Client(timeout=60, trust_env=False, limits=httpx.Limits(max_connections=None)) as http:

        def ask():
            while time.perf_counter() < end:
                reply = http.post(url, json=body())
                replies.append((reply.status_code, 1000 * reply.elapsed.total_seconds()))

        with ThreadPoolExecutor(clients) as pool:
            list(pool.map(lambda _: ask(), range(clients)))
    waits = [wait for status, wait in replies if status == 200]
    (p50, p99), rate = np.percentile(waits, [50, 99]), len(waits) / (seconds + time.perf_counter() - end)
    memory = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            memory += process.memory_full_info().pss / 1e9
    statuses = dict(Counter(status for status, _ in replies))
    print(
        f"{name}, {clients} clients: p50 {p50:.0f} ms, p99 {p99:.0f} ms, {rate:.1f}/s, {statuses}, {memory:.2f} GB",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--bursts", type=int, default=2, help="of 400 clients, to see whether memory stays level")
    args = parser.parse_args()
    run, chance, root = RunFolder.open(args.run, needs="label"), random.Random(0), f"http://127.0.0.1:{args.port}"
    reviews = (run / "reviews").read_table()
    users, items, texts = (reviews[name].drop_null().unique().to_pylist() for name in ("user_id", "item_id", "text"))
    model = choose_generator(None, run.trained_generators())
    texts, items = cycle(texts), chance.sample(items, len(items))
    # Each round of the users moves on to other items.
    turns = [(user, first) for first in range(0, len(items) - 19, 20) for user in users]
    turns = cycle(chance.sample(turns, min(len(turns), 100_000)))

    def slate(size):
        user, first = next(turns)
        return {"user_id": user, "item_ids": chance.sample(items[first : first + 20], size)}

    def each(name, route, body, loads=(1, 8)):
        measure(f"{name} (warming up)", root + route, body, 4, args.seconds / 2)
        for clients in loads:
            measure(name, root + route, body, clients, args.seconds)

    with ray_session():
        from ray import serve

        from justirec.cluster.resources import model_workers
        from justirec.serving.app import build_app

        workers, hop = model_workers(), serve.deployment(Hop, ray_actor_options={"num_cpus": 0})
        serve.start(
            proxy_location="HeadOnly", http_options={"host": "127.0.0.1", "port": args.port}, logging_config=QUIET
        )
        serve.run(hop.bind(hop.bind(hop.bind()), True), logging_config=QUIET)
        each("empty", "/", lambda: slate(1), loads=[1])
        serve.delete("default")
        serve.run(serve.deployment(Plain, num_replicas=workers.count).bind(run), logging_config=QUIET)
        each("plain, 1 item", "/", lambda: slate(1))
        serve.delete("default")
        serve.run(build_app(str(run.root), workers, ServeSettings(), None), logging_config=QUIET)
        each("justify, 20 items", "/v1/justify", lambda: slate(20))
        each("justify, 20 items, by the generator", "/v1/justify", lambda: slate(20) | {"model": model})
        each("justify, 1 item", "/v1/justify", lambda: slate(1))
        each("label, 1 review", "/v1/label", lambda: {"texts": [next(texts)]})
        if any(name.startswith("expansionnet") for name in run.trained_generators()):
            each("expand", "/v1/expand", lambda: {"phrases": [next(texts)[:30]]})
        for _ in range(args.bursts):
            measure("overload", f"{root}/v1/justify", lambda: slate(20), 400, args.seconds)


if __name__ == "__main__":
    main()
