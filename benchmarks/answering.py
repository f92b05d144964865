"""Answers a second from Python, in bulk and over HTTP, against another release on its own run of the same reviews.

    python benchmarks/answering.py RUN [--against CHECKOUT ITS_RUN]

Both get the same requests, and answer in their default way. Python is asked of each item once, so no cache helps it.
Bulk is the whole command, and HTTP has 8 clients on the same machine.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
from clients import measure
from interfaces import justirec, served, timed

SLATE, BULK_SLATES, SECONDS = 20, 1000, 6
# The first request loads what is loaded once, and is not timed.
FROM_PYTHON = """
import json, sys, time
from justirec import Justifier
justifier, (first, *requests) = Justifier.load(sys.argv[1]), json.load(sys.stdin)
justifier.justify(*first)
began = time.perf_counter()
print(sum(len(justifier.justify(*request)) for request in requests) / (time.perf_counter() - began))
"""


def rates(run, users, items):
    chance = random.Random(0)

    def slate(random):
        return {"user_id": random.choice(users), "item_ids": random.sample(items, SLATE)}

    for size in (1, SLATE):
        requests = [(chance.choice(users), items[first : first + size]) for first in range(0, len(items), size)]
        printed = subprocess.check_output([sys.executable, "-c", FROM_PYTHON, run], input=json.dumps(requests).encode())
        yield f"Python, {size} at a time", float(printed)
    slates = [slate(chance) for _ in range(BULK_SLATES)]
    pairs = [{"user_id": one["user_id"], "item_id": item} for one in slates for item in one["item_ids"]]
    with TemporaryDirectory() as folder:
        pq.write_table(pa.Table.from_pylist(pairs), file := Path(folder, "pairs.parquet"))
        yield "bulk", len(pairs) / timed(justirec, "justify", run, "--pairs", file, "--out", Path(folder, "answers"))
    with served(run) as url:
        measure(url, ("justify", slate), 8, SECONDS, "warming up")
        yield f"HTTP, {SLATE} at a time", SLATE * measure(url, ("justify", slate), 8, SECONDS, 0)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run")
    parser.add_argument("--against", nargs=2, type=os.path.abspath, metavar=("CHECKOUT", "ITS_RUN"))
    args = parser.parse_args()
    reviews = pq.read_table(Path(args.run, "reviews"), columns=["user_id", "item_id"])
    users, items = (sorted(column.drop_null().unique().to_pylist()) for column in reviews.columns)
    random.Random(0).shuffle(items)
    ours, theirs = dict(rates(args.run, users, items)), {}
    if args.against:
        checkout, run = args.against
        # Python and Ray's workers look for the code in the working folder first.
        with chdir(checkout), patch.dict(os.environ, PYTHONPATH=checkout):
            theirs = dict(rates(run, users, items))
    for way, rate in ours.items():
        against = f" against {theirs[way]:,.0f}, {rate / theirs[way]:.1f} times" if theirs else ""
        print(f"{way}: {rate:,.0f} answers a second{against}")


if __name__ == "__main__":
    main()
