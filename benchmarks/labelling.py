"""`justirec label` from gzip to finished run, and what a night costs afterwards. Every time is a whole command's.

python benchmarks/labelling.py release REVIEWS... [--against CHECKOUT] [--first N] [--plain]
    REVIEWS as one file, against a checkout of another release. --plain also runs our steps in a pool with no Ray.
python benchmarks/labelling.py scale REVIEWS... --out DIR [--reviews N] [--items N]
    A corpus of N reviews that is made from REVIEWS, against one of a tenth; and the serial part of reading it.
python benchmarks/labelling.py night DIR [--nights N]
    On the two runs that `scale` has left in DIR: an answering process, `add` and `forget`. It changes those runs.
"""

import argparse
import gzip
import json
import multiprocessing
import os
import pickle
import random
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
from justirec.readers import ReviewFile
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location

JUSTIREC = [sys.executable, "-P", "-m", "justirec"]
CLAUSE_END = re.compile(r"(?=[.!,]+ |[.!]*$)(?<=\w)")
FILLERS = "now here today there again tonight indeed overall lately anyway then usually often still however besides"
REVIEWS_A_USER = 10
# Prints the time of its first answer, and its memory then and after some more for other users and items.
ANSWERING = """
import sys, time
from justirec import Justifier
justifier, (users, items, requests) = Justifier.load(sys.argv[1]), map(int, sys.argv[2:])
justifier.justify("u0", ["i0"])
ready = time.time()
import psutil, random
first, chance = psutil.Process().memory_info().rss, random.Random(0)
for _ in range(requests):
    justifier.justify(f"u{chance.randrange(users)}", [f"i{chance.randrange(items)}"])
print(ready, first, psutil.Process().memory_info().rss)
"""


class Corpus:
    """Whole reviews, each used several times, but with another word added to every clause, so that no cache helps.

    All items have as many reviews, taken from one real item's. They are scattered over the file, as are each user's.
    """

    def __init__(self, files, reviews, items):
        self.real = sorted(rows_of(files), key=lambda row: row["item_id"] or "")
        self.reviews, self.items, self.users = reviews, items, max(1, reviews // REVIEWS_A_USER)
        self.seen = set()

    def whole(self):
        chance = random.Random(0)
        for place in chance.sample(range(self.reviews), self.reviews):
            yield self.review(f"r{place}", place, place // len(self.real), chance)

    def night(self, number, count):
        """For items taken at random, so that nearly each review touches another."""
        chance, use = random.Random(number), self.reviews // len(self.real) + number
        return (self.review(f"n{number}-{at}", chance.randrange(self.reviews), use, chance) for at in range(count))

    def review(self, name, place, use, chance):
        rank, fillers = place % len(self.real), FILLERS.split()
        text = CLAUSE_END.sub(f" {fillers[(rank + use) % len(fillers)]}", self.real[rank]["text"])
        while hash(text) in self.seen:
            text = CLAUSE_END.sub(f" {chance.choice(fillers)}", f"{text} Really.")
        self.seen.add(hash(text))
        ids = {"user_id": f"u{chance.randrange(self.users)}", "item_id": f"i{place * self.items // self.reviews}"}
        return self.real[rank] | ids | {"review_id": name, "text": text}


def rows_of(files):
    table = pa.concat_tables(map(read_reviews, files))
    return table.drop_columns("time").append_column("time", table["time"].cast(pa.int64())).to_pylist()


def write(rows, file):
    with gzip.open(file, "wt", compresslevel=1, encoding="utf-8") as out:
        out.writelines(json.dumps(row) + "\n" for row in rows)
    return file


def watched(command, checkout=None):
    """Seconds, and the peak of all its processes' memory, with shared pages counted once (PSS)."""
    began, peak = time.perf_counter(), 0
    # Ray's workers look for the code in the working folder first.
    where = {"cwd": checkout, "env": os.environ | {"PYTHONPATH": checkout}} if checkout else {}
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, **where)
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_full_info().pss for one in [process, *process.children(recursive=True)]))
        with suppress(psutil.TimeoutExpired):
            if process.wait(2):
                raise SystemExit(f"{command} failed")
            return time.perf_counter() - began, peak


def timed_label(name, count, command, checkout=None):
    seconds, peak = watched(command, checkout)
    print(f"{name}: {count:,} reviews, {seconds:.1f} s, {count / seconds:.0f}/s, {peak / 1e9:.2f} GB", flush=True)
    return seconds, peak


class Processes(InPlace):
    """The plain way to share out a labelling's passes."""

    def __init__(self, pool):
        self.pool = pool

    def through(self, pieces, steps, seconds):
        if seconds < 2:
            return super().through(pieces, steps, seconds)
        return self.pool.imap_unordered(partial(all_steps, steps), pieces)

    def spread(self, wholes, split, work, seconds):
        return self.pool.imap_unordered(work, (piece for whole in wholes for piece in split(whole)))


def label_without_ray(file, out):
    os.environ.update(OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false", THP_MEM_ALLOC_ENABLE="1")
    run = RunFolder.to_write(out)
    with multiprocessing.get_context("spawn").Pool() as pool:
        label(LabelPlan.to_label(run, [file], LabelSettings(), False), run, Processes(pool))


def release(args):
    rows = rows_of(args.files)[: args.first]
    with TemporaryDirectory() as scratch:
        file = write(rows, Path(scratch, "reviews.json.gz"))
        command = [*JUSTIREC, "label", file, "--out"]
        ours, _ = timed_label("this release", len(rows), [*command, f"{scratch}/ours"])
        if args.against:
            if not (args.against / "justirec" / "__init__.py").exists():
                raise SystemExit(f"{args.against} is no checkout of justirec")
            checkout = str(args.against.resolve())
            theirs, _ = timed_label(checkout, len(rows), [*command, f"{scratch}/theirs"], checkout)
            print(f"this release takes {ours / theirs:.2f} of that time")
        if args.plain:
            timed_label("plain processes", len(rows), [sys.executable, __file__, "plain", file, f"{scratch}/plain"])


def scale(args):
    args.out.mkdir(parents=True)
    measured = {}
    for name, share in (("tenth", 10), ("whole", 1)):
        size = {"reviews": args.reviews // share, "items": max(1, args.items // share)}
        file = write(Corpus(args.files, **size).whole(), args.out / f"{name}.json.gz")
        seconds, peak = timed_label(name, size["reviews"], [*JUSTIREC, "label", file, "--out", args.out / name])
        if (kept := RunFolder.open(args.out / name, "label").labels()["counts"]["reviews"]) != size["reviews"]:
            raise SystemExit(f"only {kept:,} reviews were labelled")
        measured[name] = {"size": size, "seconds": seconds, "peak": peak}
    files = [str(Path(one).resolve()) for one in args.files]
    (args.out / "measured.json").write_text(json.dumps({"files": files, "runs": measured}))
    times, memory = (measured["whole"][what] / measured["tenth"][what] for what in ("seconds", "peak"))
    print(f"ten times the reviews take {times:.1f} times the time and {memory:.2f} times the memory")
    began = time.perf_counter()
    for part in ReviewFile(Location.of(file)).parts(2_000_000):
        pickle.dumps(part)
    print(f"the serial part of reading: {args.reviews / (time.perf_counter() - began):,.0f} reviews a second")


def night(args):
    measured, held = json.loads((args.folder / "measured.json").read_text()), {}
    for name, labelling in measured["runs"].items():
        run, corpus = args.folder / name, Corpus(measured["files"], **labelling["size"])
        began, sizes = time.time(), map(str, (corpus.users, corpus.items, args.requests))
        printed = subprocess.check_output([sys.executable, "-P", "-c", ANSWERING, run, *sizes])
        ready, *held[name] = map(float, printed.split())
        memory = "{:.0f} MB, and {:.0f} MB".format(*(one / 1e6 for one in held[name]))
        print(f"{name}: first answer in {ready - began:.2f} s; {memory} after {args.requests:,} more", flush=True)

        def timed(what, *arguments, name=name, full=labelling["seconds"]):
            seconds, _ = watched([*JUSTIREC, *arguments])
            print(f"{name}: {what}: {seconds:.1f} s, 1/{full / seconds:.0f} of labelling", flush=True)

        folder = RunFolder.open(run, "label")
        for _ in range(args.nights):
            rows = corpus.night(folder.labels()["additions"] + 1, args.added)
            timed(f"add {args.added:,} reviews", "add", run, write(rows, args.folder / "night.json.gz"))
        user, before = folder.shard("reviews", folder.shards[-1]).read_table()["user_id"][0].as_py(), folder.labels()
        timed("forget a user", "forget", run, "--user", user)
        print(f"{name}: who had {before['counts']['reviews'] - folder.labels()['counts']['reviews']} reviews")
    ratios = (whole / tenth for whole, tenth in zip(held["whole"], held["tenth"], strict=True))
    print("answering holds {:.2f} times the memory of the tenth at first, and {:.2f} times later".format(*ratios))


def main():
    if sys.argv[1:2] == ["plain"]:
        return label_without_ray(*sys.argv[2:])
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    of = {work: commands.add_parser(work.__name__) for work in (release, scale, night)}
    for work, command in of.items():
        command.set_defaults(work=work)
    of[release].add_argument("files", nargs="+")
    of[release].add_argument("--against", type=Path)
    of[release].add_argument("--first", type=int, help="only so many of the reviews")
    of[release].add_argument("--plain", action="store_true")
    of[scale].add_argument("files", nargs="+")
    of[scale].add_argument("--out", type=Path, required=True, help="a new folder, which needs 3 GB a million reviews")
    of[scale].add_argument("--reviews", type=int, default=1_000_000)
    of[scale].add_argument("--items", type=int, default=50_000)
    of[night].add_argument("folder", type=Path)
    of[night].add_argument("--nights", type=int, default=1)
    of[night].add_argument("--added", type=int, default=1000)
    of[night].add_argument("--requests", type=int, default=3000)
    args = parser.parse_args()
    return args.work(args)


if __name__ == "__main__":
    main()
