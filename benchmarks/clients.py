"""A load of HTTP clients on this machine, and the memory of the server that they ask."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import numpy as np
import psutil
from interfaces import send


def measure(url, load, clients, seconds, seed):
    """Replies a second, and a line that describes them."""
    (route, request), chance, replies = load, random.Random(seed), []
    with httpx.Client(base_url=url, timeout=60, trust_env=False, limits=httpx.Limits(max_connections=None)) as client:
        end = time.perf_counter() + seconds

        def ask(_):
            while time.perf_counter() < end:
                reply = send(client, route, request(chance))
                replies.append((reply.status_code, 1000 * reply.elapsed.total_seconds()))

        with ThreadPoolExecutor(clients) as pool:
            list(pool.map(ask, range(clients)))
    waits, statuses = [wait for status, wait in replies if status == 200], Counter(status for status, _ in replies)
    if not waits:
        raise SystemExit(f"no request to {route} succeeded: {dict(statuses)}")
    (p50, p99), rate = np.percentile(waits, [50, 99]), len(waits) / (seconds + time.perf_counter() - end)
    return rate, f"p50 {p50:.0f} ms, p99 {p99:.0f} ms, {rate:.1f}/s, {dict(statuses)}, {memory() / 1e9:.2f} GB"


def memory():
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total
