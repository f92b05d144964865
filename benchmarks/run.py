"""The speed benchmarks, as one Markdown file. About an hour on two cores.

    python benchmarks/run.py REVIEWS --out table.md [--sizes 100 10000 100000] [--only PART...] [--keep FOLDER]
    python benchmarks/run.py REVIEWS --out table.md --quick

REVIEWS is any review file with ratings; corpora of each size are made from its sentences. `python`, `http` and
`serving` use the runs that `cli` leaves, which --keep saves for a later call. --quick gives the table of features
alone, on 5,000 reviews, and trains only through the command line.
"""

import argparse
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import corpora
import interfaces

from justirec.evaluation.tables import Table, to_markdown

INTERFACES = {
    "cli": interfaces.command_line,
    "python": interfaces.python,
    "http": interfaces.http,
    "job": interfaces.job,
}
PARTS = [*INTERFACES, "skew", "core", "serving"]
SKEWED_REVIEWS = 60_000


def table(title, names, columns, seconds):
    def cell(took):
        return "-" if took is None else f"{took:.{3 if took < 0.1 else 2 if took < 1 else 1 if took < 10 else 0}f}"

    cells = [[*row, *(cell(own.get(column)) for column in columns)] for row, own in seconds.items()]
    return to_markdown(Table(title, [*names, *map(str, columns)], cells))


def by_interface(file, sizes, parts, folder, quick):
    seconds = defaultdict(dict)
    for size in sizes:
        (own := folder / str(size)).mkdir(parents=True, exist_ok=True)
        corpus = corpora.Corpus(file, size, own)
        for part in parts:
            for feature, took in INTERFACES[part](corpus, own / "run", trains=part == "cli" or not quick):
                seconds[feature, part][size] = took
                print(f"{size} reviews, {part}, {feature}: {took:.2f} s", file=sys.stderr, flush=True)
    features = list(dict.fromkeys(feature for feature, _ in seconds))
    rows = dict(sorted(seconds.items(), key=lambda row: features.index(row[0][0])))
    return table("Seconds, by the number of reviews", ["Feature", "Through"], sizes, rows)


def by_skew(file, folder):
    seconds, reviews = defaultdict(dict), corpora.praising(file, SKEWED_REVIEWS)
    for shape in ("even", "skewed"):
        written = corpora.write(reviews, folder / f"{shape}.json.gz", shape == "skewed")
        for feature, took in interfaces.skew(written, folder / shape):
            seconds[(feature,)][shape] = took
            print(f"{shape}, {feature}: {took:.2f} s", file=sys.stderr, flush=True)
    return table(f"Seconds for the same {SKEWED_REVIEWS:,} reviews", ["Feature"], ["even", "skewed"], seconds)


def printed_by(script, *arguments):
    lines = subprocess.check_output([sys.executable, Path(__file__).with_name(script), *arguments], text=True)
    return f"{script}\n\n" + "\n".join(f"- {line}" for line in lines.splitlines())


def sections(args, folder):
    if parts := [part for part in INTERFACES if part in args.only]:
        yield by_interface(args.reviews, args.sizes, parts, folder, args.quick)
    if "skew" in args.only:
        yield by_skew(args.reviews, folder)
    if "core" in args.only:
        yield printed_by("core.py")
    if "serving" in args.only:
        yield printed_by("serving.py", folder / str(max(args.sizes)) / "run")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--sizes", type=int, nargs="+")
    parser.add_argument("--only", nargs="+", choices=PARTS)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--quick", action="store_true")
    args = parser.parse_args()
    args.sizes = args.sizes or ([5000] if args.quick else [100, 10_000, 100_000])
    args.only = args.only or (INTERFACES if args.quick else PARTS)
    with TemporaryDirectory() as scratch, args.out.open("w") as out:
        (folder := (args.keep or Path(scratch)).resolve()).mkdir(parents=True, exist_ok=True)
        for section in sections(args, folder):
            print(section, end="\n\n", file=out, flush=True)


if __name__ == "__main__":
    main()
