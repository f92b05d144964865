"""Latency and rate of each route of a `justirec serve RUN` on this machine. No (user, item) pair is asked twice.

python benchmarks/serving.py RUN [--port 8000] [--requests 100]
"""

import argparse
import random
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np

from justirec.run_folder import RunFolder


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--requests", type=int, default=100)
    args = parser.parse_args()

    reviews, chance = (RunFolder.open(args.run, needs="label") / "reviews").read_table(), random.Random(0)
    users, items, texts = (
        iter(reviews[name].drop_null().unique().to_pylist()) for name in ("user_id", "item_id", "text")
    )
    items = list(items)
    cases = {
        "label, 1 review": ("label", lambda: {"texts": [next(texts)]}),
        "justify, 1 item": ("justify", lambda: {"user_id": next(users), "item_ids": chance.sample(items, 1)}),
        "justify, 20 items": ("justify", lambda: {"user_id": next(users), "item_ids": chance.sample(items, 20)}),
    }
    with httpx.Client(base_url=f"http://127.0.0.1:{args.port}/v1", timeout=60, trust_env=False) as http:
        for name, (route, body) in cases.items():
            for clients in (1, 8):
                bodies, began = [body() for _ in range(args.requests)], time.perf_counter()
                with ThreadPoolExecutor(clients) as pool:
                    replies = list(pool.map(lambda body, route=route: http.post(route, json=body), bodies))
                rate = len(bodies) / (time.perf_counter() - began)
                waits = [1000 * reply.raise_for_status().elapsed.total_seconds() for reply in replies]
                p50, p99 = np.percentile(waits, [50, 99])
                print(f"{name}, {clients} clients: p50 {p50:.0f} ms, p99 {p99:.0f} ms, {rate:.1f} requests a second")


if __name__ == "__main__":
    main()
