"""Seconds for each feature through each interface. `run.py` calls these, and each yields (feature, seconds)."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
from corpora import REVIEWS_A_USER

from justirec import Expander, Justifier, Labeller, read_reviews

COMMAND = [sys.executable, "-m", "justirec"]
ITEMS, PHRASES, TEXTS_A_REQUEST = [f"i{number}" for number in range(5)], ["soft fabric", "fits well"], 500


def trains(reviews):
    """A few hundred reviews are too few."""
    return len(read_reviews(reviews)) >= 1000


def expands(reviews):
    """Expanding takes as long whatever the corpus, so a large one is spared the training."""
    return 1000 <= len(read_reviews(reviews)) <= 20_000


def timed(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def justirec(*arguments):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"justirec {arguments} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")


def pairs_for(reviews):
    """Five items for each user."""
    file, table = reviews.with_name("pairs.csv"), read_reviews(reviews)
    rows = zip(table["user_id"].to_pylist(), table["item_id"].to_pylist(), strict=True)
    chosen = (row for number, row in enumerate(rows) if number % REVIEWS_A_USER < 5)
    file.write_text("user_id,item_id\n" + "".join(f"{user},{item}\n" for user, item in chosen))
    return file


def stages(reviews, run, *before):
    """What both the command line and a job can do."""
    pairs = pairs_for(reviews)
    for feature, arguments in {
        "label": ["label", reviews, "--out", run],
        "label again, up to date": ["label", reviews, "--out", run],
        "relabel, a new threshold": ["relabel", run, "--threshold", 0.4],
        "forget a user": ["forget", run, "--user", "u3"],
        "dataset": ["dataset", run],
        "train ref2seq, one epoch": ["train", "ref2seq", run, "--preset", "small", "--epochs", 1],
        "evaluate": ["evaluate", run],
        "justify half as many pairs as reviews": ["justify", run, "--pairs", pairs, "--out", f"{run}-answers"],
        "justify 5 items": ["justify", run, "--user", "u1", "--item", *ITEMS],
    }.items():
        if arguments[0] not in ("dataset", "train", "evaluate") or trains(reviews):
            yield feature, timed(justirec, *before, *arguments)


def command_line(reviews, run):
    yield "--help", timed(justirec, "--help")
    yield "read every review", timed(justirec, "inspect", reviews)
    yield from stages(reviews, run)
    yield "export a sheet", timed(justirec, "annotate", "export", run, "--out", f"{run}.xlsx")
    if expands(reviews):
        yield (
            "train expansionnet:summary, one epoch",
            timed(justirec, "train", "expansionnet:summary", run, "--epochs", 1),
        )
        yield "expand", timed(justirec, "expand", run, "--phrase", *PHRASES)


def python(reviews, run):
    """torch is imported before the clock starts."""
    labeller, texts = Labeller.load(), read_reviews(reviews)["text"]
    yield "read every review", timed(read_reviews, reviews)
    yield "label", timed(labeller.label, texts)
    loaded = []
    yield "load the run", timed(lambda: loaded.append(Justifier.load(run)))
    yield "justify 5 items", timed(loaded[0].justify, "u1", ITEMS)
    if expands(reviews):
        yield "expand", timed(Expander.load(run).expand, PHRASES)


def http(reviews, run):
    texts, began, port = read_reviews(reviews)["text"].to_pylist(), time.perf_counter(), free_port()
    with (
        subprocess.Popen([*COMMAND, "serve", run, "--port", str(port)], stderr=subprocess.PIPE, text=True) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}/v1", timeout=60, trust_env=False) as client,
    ):

        def ask(route, *bodies):
            return [client.post(route, json=body).raise_for_status() for body in bodies]

        try:
            if not (line := server.stderr.readline()).startswith("Serving"):
                raise SystemExit(line)
            yield "load the run", time.perf_counter() - began
            yield "justify 5 items", timed(ask, "/justify", {"user_id": "u1", "item_ids": ITEMS})
            if expands(reviews):
                yield "expand", timed(ask, "/expand", {"phrases": PHRASES})
            parts = (texts[first : first + TEXTS_A_REQUEST] for first in range(0, len(texts), TEXTS_A_REQUEST))
            yield "label", timed(ask, "/label", *({"texts": part} for part in parts))
        finally:
            server.terminate()


def job(reviews, run):
    with local_cluster(run.with_name("state")):
        yield from stages(reviews, run.with_name("submitted"), "submit", "--")


@contextmanager
def local_cluster(state):
    """With a record of its own, so that a cluster which you have up is left alone."""
    os.environ["XDG_STATE_HOME"] = str(state)
    justirec("cluster", "up", "--port", free_port())
    try:
        yield
    finally:
        justirec("cluster", "down")


def skew(reviews, run):
    for feature, arguments in {
        "label": ["label", reviews, "--out", run],
        "dataset": ["dataset", run],
        "train lexrank": ["train", "lexrank", run],
        "evaluate it": ["evaluate", run],
        "justify i0 for u0": ["justify", run, "--user", "u0", "--item", "i0"],
        "the same with lexrank": ["justify", run, "--user", "u0", "--item", "i0", "--model", "lexrank"],
    }.items():
        yield feature, timed(justirec, *arguments)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
