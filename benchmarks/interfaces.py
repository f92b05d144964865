"""Seconds for each feature through each interface. `run.py` calls these, and each yields (feature, seconds)."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
from features import PHRASES, ROUTES, changes, questions, trainings

from justirec import Expander, Justifier, Labeller, Run, read_reviews

COMMAND = [sys.executable, "-m", "justirec"]
TEXTS_A_REQUEST = 500
# The command line's names for what Python and HTTP call otherwise.
OPTIONS = {"user_id": "user", "item_ids": "item"}


def timed(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def justirec(*arguments):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"justirec {arguments} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")


def command(method, run, options):
    """The words for a call of `Run` or `Justifier`."""
    options = dict(options)
    if method == "label":
        words = [method, options.pop("reviews"), "--out", run]
    else:
        words = [method, *filter(None, [options.pop("name", None), run, options.pop("reviews", None)])]
    for name, value in options.items():
        flag = "--" + OPTIONS.get(name, name).replace("_", "-")
        for one in value if isinstance(value, list) else [value]:
            words += [flag] if one is True else [flag, one]
    return words


def command_line(corpus, run, trains):
    yield "--help", timed(justirec, "--help")
    yield "read every review", timed(justirec, "inspect", corpus.reviews)
    for feature, method, options in [*changes(corpus, run), *(trainings(corpus) if trains else ())]:
        yield feature, timed(justirec, *command(method, run, options))
    for feature, method, options in questions(corpus, run):
        if method in ("justify", "highlights"):
            yield feature, timed(justirec, *command(method, run, options))
    yield "export a sheet", timed(justirec, "annotate", "export", run, "--out", f"{run}.xlsx")
    yield "expand", timed(justirec, "expand", run, "--phrase", *PHRASES)


def python(corpus, run, trains):
    """Its questions go to `run`, and its changes to a run of its own. torch is imported before the clock starts."""
    labeller, texts, own = Labeller.load(), read_reviews(corpus.reviews)["text"], run.with_name("python")
    yield "read every review", timed(read_reviews, corpus.reviews)
    yield "label texts, storing nothing", timed(labeller.label, texts)
    for feature, method, options in [*changes(corpus, own), *(trainings(corpus) if trains else ())]:
        yield feature, timed(getattr(Run(own), method), **options)
    loaded = []
    yield "load the run", timed(lambda: loaded.append(Justifier.load(run)))
    justifier = loaded[0]
    calls = {
        "justify": justifier.justify,
        "highlights": lambda item_ids: list(map(justifier.highlights, item_ids)),
        "tastes": justifier.tastes,
        "items": lambda q: justifier.find_items(q),
        "review": justifier.cited_review,
    }
    for feature, method, options in questions(corpus, run):
        yield feature, timed(calls[method], **options)
    yield "expand", timed(Expander.load(run).expand, PHRASES)


def http(corpus, run, trains):
    texts, began = read_reviews(corpus.reviews)["text"].to_pylist(), time.perf_counter()
    with served(run) as url, httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
        yield "load the run", time.perf_counter() - began
        for feature, method, options in questions(corpus, run):
            yield feature, timed(ask, client, method, options)
        yield "expand", timed(ask, client, "expand", {"phrases": PHRASES})
        parts = [texts[first : first + TEXTS_A_REQUEST] for first in range(0, len(texts), TEXTS_A_REQUEST)]
        yield "label texts, storing nothing", sum(timed(ask, client, "label", {"texts": part}) for part in parts)


def job(corpus, run, trains):
    own = run.with_name("submitted")
    with local_cluster(run.with_name("state")):
        for feature, method, options in [*changes(corpus, own), *(trainings(corpus) if trains else ())]:
            yield feature, timed(justirec, "submit", "--", *command(method, own, options))


def ask(client, route, options):
    return send(client, route, options).raise_for_status()


def send(client, route, options):
    verb = ROUTES.get(route, "POST")
    return client.request(verb, f"/v1/{route}", **{"params" if verb == "GET" else "json": options})


@contextmanager
def served(run):
    """The address of `justirec serve`, once it is ready."""
    port = free_port()
    with subprocess.Popen([*COMMAND, "serve", run, "--port", str(port)], stderr=subprocess.PIPE, text=True) as server:
        try:
            said = []
            for line in server.stderr:
                if line.startswith("Serving"):
                    break
                said.append(line)
            else:
                raise SystemExit("".join(said))
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            server.communicate()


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
        "highlights of i0": ["highlights", run, "--item", "i0"],
        "forget u0": ["forget", run, "--user", "u0"],
    }.items():
        yield feature, timed(justirec, *arguments)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
