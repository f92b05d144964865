"""`justirec label` from gzip to finished run: its time and peak memory, and how those grow.

    python benchmarks/labelling.py REVIEWS... [--times 1 10] [--chars N] [--plain]

REVIEWS are joined into one file. Each further copy has its own ids and a changed word in every clause, so no cache
helps. --chars cuts the texts. --plain also runs the same steps in plain processes, one a CPU, with no Ray.
"""

import argparse
import gzip
import json
import multiprocessing
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pyarrow as pa

from justirec import read_reviews
from justirec.config import LabelSettings
from justirec.labelling.passes import InPlace, all_steps
from justirec.labelling.plan import LabelPlan
from justirec.labelling.sequence import label
from justirec.store.run_folder import RunFolder

CLAUSE_END = re.compile(r"(?=[.!,]+ |[.!]*$)(?<=\w)")
FILLERS = ["", " now", " here", " today", " there", " again", " tonight", " indeed", " overall", " lately"]


def write_corpus(reviews, times, chars, file):
    with gzip.open(file, "wt", compresslevel=1, encoding="utf-8") as out:
        for copy in range(times):
            for row in reviews:
                text = CLAUSE_END.sub(FILLERS[copy % len(FILLERS)], row["text"][:chars])[:chars]
                ids = {name: f"{copy}-{row[name]}" for name in ("review_id", "user_id", "item_id")}
                out.write(json.dumps(row | ids | {"text": text}) + "\n")


def watched(command):
    """Seconds, and the peak of all its processes' memory, with shared pages counted once (PSS)."""
    began, peak, process = time.perf_counter(), 0, psutil.Popen(command, stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_full_info().pss for one in [process, *process.children(recursive=True)]))
        with suppress(psutil.TimeoutExpired):
            if process.wait(3):
                raise SystemExit(f"{command} failed")
            return time.perf_counter() - began, peak


class Processes(InPlace):
    """The plain way to share out a labelling's passes."""

    def __init__(self, pool):
        self.pool = pool

    def through(self, pieces, steps, seconds):
        if seconds < 2:
            return super().through(pieces, steps, seconds)
        return self.pool.imap_unordered(partial(all_steps, steps), pieces)


def label_without_ray(file, out):
    os.environ.update(OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false", THP_MEM_ALLOC_ENABLE="1")
    run = RunFolder.to_write(out)
    with multiprocessing.get_context("spawn").Pool() as pool:
        label(LabelPlan.to_label(run, [file], LabelSettings(), False), run, Processes(pool))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews", nargs="+")
    parser.add_argument("--times", type=int, nargs="+", default=[1])
    parser.add_argument("--chars", type=int)
    parser.add_argument("--plain", action="store_true")
    parser.add_argument("--out", type=Path, help="keep the runs in this folder")
    parser.add_argument("--without-ray", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.without_ray:
        label_without_ray(args.reviews[0], args.without_ray)
        return
    reviews = pa.concat_tables(map(read_reviews, args.reviews)).drop_columns("time").to_pylist()
    with TemporaryDirectory() as scratch:
        for times in args.times:
            file, out = Path(scratch, f"reviews-{times}.json.gz"), (args.out or Path(scratch)) / f"run-{times}"
            write_corpus(reviews, times, args.chars, file)
            ways = {"justirec label": [sys.executable, "-m", "justirec", "label", file, "--out", out]}
            if args.plain:
                ways["plain processes"] = [sys.executable, __file__, file, "--without-ray", f"{out}-plain"]
            for name, command in ways.items():
                seconds, peak = watched(command)
                count = times * len(reviews)
                print(
                    f"{name}: {count:,} reviews, {seconds:.0f} s, {count / seconds:.0f}/s, {peak / 1e9:.2f} GB",
                    flush=True,
                )


if __name__ == "__main__":
    main()
