"""A live Serve, over real HTTP."""

import asyncio
import json
import logging
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict

import httpx
import psutil
import pytest
from browser import check_page

from justirec import Expander, Justifier, Labeller, Run

KEY, QUEUE = "open-sesame", 24
REVIEW = "I came at noon. The pancakes were light and fluffy! The staff was rude."


@pytest.fixture(scope="module")
def link(expanding_run, tmp_path_factory):
    (link := tmp_path_factory.mktemp("serve") / "current").symlink_to(expanding_run)
    return link


@pytest.fixture(scope="module")
def server(new_shell, link):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    shell = new_shell()
    process = shell.start(
        "serve", link, "--port", port, "--queue", QUEUE, "--idle", 3, "--cpus", 2, JUSTIREC_API_KEY=KEY
    )
    assert process.stderr.readline().startswith("Serving")
    yield process, shell, port
    if process.poll() is None:
        process.terminate()
        process.wait(60)


@pytest.fixture(scope="module")
def http(server):
    url, headers = f"http://127.0.0.1:{server[2]}", {"Authorization": f"Bearer {KEY}"}
    with httpx.Client(
        base_url=url, headers=headers, timeout=60, trust_env=False, limits=httpx.Limits(max_connections=None)
    ) as client:
        yield client


@pytest.mark.parametrize(
    "extra",
    [
        {},
        {"aspect": "Pancakes"},
        {"avoid": ["dairy"], "max_chars": 60, "min_support": 2, "alternatives": 2},
        {"history": [REVIEW] * 3, "model": "ref2seq"},
        {"model": "lexrank", "unchecked": True},
    ],
)
def test_justify_answers_as_python_does(http, link, extra):
    items = ["cafe04", "cafe02", "nowhere"]
    reply = http.post("/v1/justify", json={"user_id": "u003", "item_ids": items, **extra})
    justifier = Justifier.load(link)
    answers = [asdict(answer) for answer in justifier.justify("u003", items, **extra)]
    assert reply.json() == {"answers": answers, "version": justifier.version}
    assert reply.json()["answers"][0]["text"]


@pytest.mark.parametrize(("every", "count"), [(False, 1), (True, 3)])
def test_label_answers_as_python_does(http, demo_run, every, count):
    reply = http.post("/v1/label", json={"texts": [REVIEW, ""], "all": every}).json()
    first, empty = reply["results"]
    assert reply["opinions"] == [list(map(asdict, Labeller.from_run(demo_run).opinions([REVIEW])[0])), []]
    (expected,) = Labeller.from_run(demo_run).label([REVIEW], all=every)
    assert first == [asdict(edu) | {"score": pytest.approx(edu.score, abs=1e-4)} for edu in expected]
    assert (len(first), empty) == (count, [])


def test_highlights_are_pythons_and_a_block_is_followed(http, link):
    def first_pro():
        (found,) = http.post("/v1/highlights", json={"item_ids": ["cafe04"]}).json()["highlights"]
        assert found == asdict(Justifier.load(link).highlights("cafe04"))
        return found["pros"][0]["aspect"]

    aspect = first_pro()
    Run(link).block(phrase=aspect)
    assert first_pro() != aspect
    Run(link).block(phrase=aspect, undo=True)
    assert first_pro() == aspect


def test_items_are_found_by_title_or_id(http):
    for query, found in (("kettle", ["cafe00"]), ("cafe03", ["cafe03"]), ("tram OLD", ["cafe03"]), ("%", [])):
        assert [item["item_id"] for item in http.get("/v1/items", params={"q": query}).json()["items"]] == found
    assert http.get("/v1/review", params={"item_id": "cafe01", "review_id": "r000"}).status_code == 404


def test_metrics_count_codes_and_personal_answers(http):
    http.post("/v1/justify", json={"item_ids": ["nowhere", "cafe04"], "need": "pancakes"})
    metrics = http.get("/metrics").text
    assert all(
        part in metrics for part in ('code="unknown_item"', "justirec_personal_answers_total", "justirec_evidence_age")
    )


def test_requests_that_share_a_batch_get_their_own_replies(http):
    bodies = [("/v1/label", {"texts": [REVIEW[n:]] * (n % 3), "all": n % 2 == 0}) for n in range(8)]
    bodies += [("/v1/justify", {"user_id": f"u{n:03}", "item_ids": [f"cafe{n:02}"] * (n % 3)}) for n in range(8)]
    bodies.insert(10, ("/v1/justify", {"item_ids": ["cafe01"], "model": "nonesuch"}))

    def ask(request):
        reply = http.post(request[0], json=request[1])
        return reply.status_code, json.loads(reply.text, parse_float=lambda score: None)

    alone = list(map(ask, bodies))
    with ThreadPoolExecutor(len(bodies)) as pool:
        assert list(pool.map(ask, bodies)) == alone
    assert [status for status, _ in alone] == [200] * 10 + [422] + [200] * 6


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("label", b"{not json", 422),
        ("label", b'{"texts": "one string"}', 422),
        ("label", b'{"texts": ["\\ud800"]}', 422),
        ("label", b'{"texts": [NaN]}', 422),
        ("label", b'{"texts": ["%b"]}' % (b"a" * 100_001), 422),
        ("label", b'{"texts": ["%b"]}' % (b"a" * 2_000_000), 413),
        ("justify", b'{"items": ["cafe01"]}', 422),
        ("justify", json.dumps({"item_ids": ["cafe01"] * 501}).encode(), 422),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_requests_are_refused(http, route, body, status):
    assert http.post(f"/v1/{route}", content=body, headers={"Content-Type": "application/json"}).status_code == status


def test_the_key_guards_the_data_but_not_the_health_check(http):
    wrong = {"Authorization": "Bearer guess"}
    assert http.post("/v1/justify", json={"item_ids": ["cafe01"]}, headers=wrong).status_code == 401
    assert http.get("/healthz", headers=wrong).status_code == 200
    generators = ["lexrank", "ref2seq", "ref2seq:top-k", "ref2seq:personal", "expansionnet"]
    assert http.get("/v1/models").json()["generators"] == generators
    assert {"/v1/justify", "/v1/label"} <= http.get("/openapi.json").json()["paths"].keys()


@pytest.mark.parametrize("model", [None, "expansionnet"])
def test_expand_writes_as_python_does(http, link, model):
    body = {"phrases": ["warm soup"], "item_id": "cafe01", "seed": 5}
    reply = http.post("/v1/expand", json=body | {"model": model}).json()
    assert (reply["text"], reply["model"]) == (Expander.load(link, model).expand(**body), model or "drafter")
    assert http.post("/v1/expand", json=body | {"model": model, "seed": -1}).status_code == 200
    assert http.post("/v1/expand", json={"phrases": [" "]}).status_code == 422


def test_no_request_that_the_spec_allows_or_forbids_gives_500(server, tmp_path):
    options = ["--checks", "not_a_server_error", "--max-examples", "15", "--seed", "0", "--generation-database", "none"]
    # A generator that starts on demand may take up to the deadline.
    options += ["--request-timeout", "60"]
    url, key = f"http://127.0.0.1:{server[2]}/openapi.json", f"Authorization: Bearer {KEY}"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        url,
        "-H",
        key,
        "--phases",
        "coverage,fuzzing",
        *options,
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert "Tested: 10" in result.stdout


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_page_in_a_browser(server):
    check_page(f"http://127.0.0.1:{server[2]}", KEY)


def titled(server, title):
    found = []
    for process in server[1].processes():
        with suppress(psutil.Error):
            found += [process] * " ".join(process.cmdline()).startswith(f"ray::{title}")
    return found


def replicas(server, name):
    return titled(server, f"ServeReplica:justirec:{name}")


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.3)


@contextmanager
def load(http, clients, route, body):
    """Gives the list that the replies are added to. Each has when it `began`, and a lost connection has status 0."""
    replies, ended = [], threading.Event()

    def ask():
        while not ended.is_set():
            began = time.monotonic()
            try:
                reply = http.post(route, json=body)
            except httpx.TransportError:
                reply = httpx.Response(0)
                time.sleep(0.1)
            reply.began = began
            replies.append(reply)

    with ThreadPoolExecutor(clients) as pool:
        askers = [pool.submit(ask) for _ in range(clients)]
        try:
            yield replies
        finally:
            ended.set()
    for asker in askers:
        asker.result()


SLATE = {"user_id": "u001", "item_ids": [f"cafe{number:02}" for number in range(12)]}


def test_a_deployment_grows_under_load_and_shrinks_again(server, http):
    wait_until(lambda: len(replicas(server, "classifier")) == 1)
    with load(http, QUEUE - 4, "/v1/label", {"texts": [REVIEW] * 100}) as replies:
        wait_until(lambda: len(replicas(server, "classifier")) == 2)
    assert {reply.status_code for reply in replies} == {200}
    wait_until(lambda: len(replicas(server, "classifier")) == 1)


def is_ready(http):
    with suppress(httpx.TransportError):
        return http.get("/healthz").status_code == 200


def test_a_silent_generator_is_done_without_and_that_is_said(server, http):
    silent = replicas(server, "ref2seq")
    try:
        for replica in silent:
            replica.suspend()
        with ThreadPoolExecutor() as pool:
            health = pool.submit(http.get, "/healthz")
            answers = http.post("/v1/justify", json=SLATE | {"model": "ref2seq"}).json()["answers"]
    finally:
        for replica in silent:
            replica.resume()
    assert answers == http.post("/v1/justify", json=SLATE).json()["answers"]
    assert (health.result().status_code, health.result().json()["detail"]) == (503, "no reply from ref2seq; try again")
    assert 'justirec_fallbacks_total{cause="TimeoutError",model="ref2seq"} 1.0' in http.get("/metrics").text
    assert server[0].stderr.readline() == "warning: ref2seq failed (TimeoutError); requests answered without it: 1\n"
    assert is_ready(http)


def test_a_models_error_is_logged_with_its_place_and_without_the_review(cli, monkeypatch):
    from justirec.serving import calls

    logged = []
    monkeypatch.setattr(logging.getLogger("ray.serve"), "error", lambda text, *parts: logged.append(text % parts))
    good, bad = asyncio.run(calls.each_apart(lambda texts: [int(text) for text in texts], ["5", REVIEW]))
    assert (good, repr(bad)) == (5, "ModelFailure('ValueError')")
    assert [("test_serve.py" in text, "pancakes" in text) for text in logged] == [(True, False)]


@pytest.mark.parametrize("name", ["ref2seq", "answers", "classifier"])
def test_a_killed_replica_fails_no_request(server, http, name):
    # With a history and a model, a request passes through every kind of replica.
    with load(http, 2, "/v1/justify", SLATE | {"model": "ref2seq", "history": [REVIEW]}) as replies:
        wait_until(lambda: replies)
        for replica in replicas(server, name):
            replica.kill()
        seen = len(replies)
        wait_until(lambda: len(replies) > seen + 4 and '"ref2seq"' in replies[-1].text)
    assert {reply.status_code for reply in replies} == {200}
    assert all(answer["text"] for reply in replies for answer in reply.json()["answers"])


@pytest.mark.parametrize(
    ("title", "failure"), [("ServeReplica:justirec:ingress", 500), ("ProxyActor", 0), ("ServeController", None)]
)
def test_what_a_client_sees_when_a_process_of_serves_own_is_killed(server, http, title, failure):
    clients = 2
    with load(http, clients, "/v1/justify", SLATE) as replies:
        wait_until(lambda: replies)
        (victim,) = titled(server, title)
        victim.kill()
        victim.wait(30)
        died = time.monotonic()
        wait_until(lambda: is_ready(http))
        ready = time.monotonic()
        wait_until(lambda: titled(server, title) and sum(reply.began > ready for reply in replies) > 4)
    failed = [reply for reply in replies if reply.status_code != 200]
    assert {reply.status_code for reply in failed} <= {failure}
    # The proxy holds the port, so nothing can wait for its successor.
    assert all(reply.began < (ready if title == "ProxyActor" else died) for reply in failed)
    assert title == "ProxyActor" or len(failed) <= clients


def test_ten_times_the_capacity_gives_200_or_503(http):
    with ThreadPoolExecutor(10 * QUEUE) as pool:
        replies = list(pool.map(lambda _: http.post("/v1/label", json={"texts": [REVIEW] * 200}), range(10 * QUEUE)))
    assert {(reply.status_code, reply.headers.get("Retry-After")) for reply in replies} == {(200, None), (503, "1")}
    refused = sum(reply.status_code == 503 for reply in replies)
    assert f'justirec_requests_total{{outcome="queue_full",route="label"}} {refused}.0' in http.get("/metrics").text


def point(link, run):
    (new := link.with_name("new")).symlink_to(run)
    new.replace(link)


def test_a_generator_that_is_trained_later_needs_no_restart(http, link, cli, tmp_path):
    asked = SLATE | {"model": "item-rand", "unchecked": True}
    assert http.post("/v1/justify", json=asked).status_code == 422
    newer = shutil.copytree(link, tmp_path / "newer")
    cli("train", "item-rand", newer)
    point(link, newer)
    wait_until(lambda: "item-rand" in http.get("/v1/models").json()["generators"])
    answers = http.post("/v1/justify", json=asked).json()["answers"]
    assert answers == list(map(asdict, Justifier.load(link).justify(**asked)))
    assert {answer["model"] for answer in answers} == {"item-rand"}


def test_a_new_run_is_rolled_in_with_no_failed_request(http, link, cli, tmp_path):
    newer = shutil.copytree(link, tmp_path / "newer")
    cli("forget", newer, "--user", "u001")
    version = Justifier.load(newer).version
    with load(http, 2, "/v1/justify", SLATE) as replies:
        wait_until(lambda: replies)
        point(link, newer)
        wait_until(lambda: replies[-1].json()["version"] == version)
    assert {reply.status_code for reply in replies} == {200}
    assert replies[0].json()["version"] != version


def test_a_taken_port_and_an_open_host_are_refused(server, shell, demo_run):
    assert "already in use" in shell.refusal("serve", demo_run, "--port", server[2])
    assert "JUSTIREC_API_KEY" in shell.refusal("serve", demo_run, "--host", "0.0.0.0")


def test_sigterm_stops_it_cleanly(server):
    process, shell, _ = server
    process.send_signal(signal.SIGTERM)
    _, stderr = process.communicate(timeout=60)
    assert (process.returncode, [line for line in stderr.splitlines() if not line.startswith("warning: ")]) == (0, [])
    assert shell.processes() == []
    assert list(shell.home.iterdir()) == []
