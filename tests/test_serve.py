"""A live Serve, over real HTTP."""

import json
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
    assert http.get("/v1/models").json()["generators"] == ["lexrank", "ref2seq", "ref2seq:top-k", "expansionnet"]
    assert {"/v1/justify", "/v1/label"} <= http.get("/openapi.json").json()["paths"].keys()


def test_expand_writes_as_python_does(http, link):
    body = {"phrases": ["warm soup"], "item_id": "cafe01", "seed": 5}
    assert http.post("/v1/expand", json=body).json()["text"] == Expander.load(link).expand(**body)
    assert http.post("/v1/expand", json={"phrases": [" "]}).status_code == 422


def test_no_request_that_the_spec_allows_or_forbids_gives_500(server, tmp_path):
    options = ["--checks", "not_a_server_error", "--max-examples", "15", "--seed", "0", "--generation-database", "none"]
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


def replicas(server, name):
    found = []
    for process in server[1].processes():
        with suppress(psutil.Error):
            found += [process] * f" {' '.join(process.cmdline())}".count(f"ServeReplica:justirec:{name}")
    return found


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.3)


@contextmanager
def load(http, clients, route, body):
    """Gives the list that the replies are added to."""
    replies, ended = [], threading.Event()

    def ask():
        while not ended.is_set():
            replies.append(http.post(route, json=body))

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


@pytest.mark.parametrize("name", ["ref2seq", "answers"])
def test_a_killed_replica_fails_no_request(server, http, name):
    with load(http, 2, "/v1/justify", SLATE | {"model": "ref2seq"}) as replies:
        wait_until(lambda: replies)
        for replica in replicas(server, name):
            replica.kill()
        seen = len(replies)
        wait_until(lambda: len(replies) > seen + 4 and '"ref2seq"' in replies[-1].text)
    assert {reply.status_code for reply in replies} == {200}
    assert all(answer["text"] for reply in replies for answer in reply.json()["answers"])


def test_ten_times_the_capacity_gives_200_or_503(http):
    with ThreadPoolExecutor(10 * QUEUE) as pool:
        replies = list(pool.map(lambda _: http.post("/v1/label", json={"texts": [REVIEW] * 200}), range(10 * QUEUE)))
    assert {(reply.status_code, reply.headers.get("Retry-After")) for reply in replies} == {(200, None), (503, "1")}
    refused = sum(reply.status_code == 503 for reply in replies)
    assert f'justirec_requests_total{{outcome="queue_full",route="label"}} {refused}.0' in http.get("/metrics").text


def test_a_new_run_is_rolled_in_with_no_failed_request(http, link, cli, tmp_path):
    newer = shutil.copytree(link, tmp_path / "newer")
    cli("forget", newer, "--user", "u001")
    version = Justifier.load(newer).version
    with load(http, 2, "/v1/justify", SLATE) as replies:
        wait_until(lambda: replies)
        (tmp_path / "link").symlink_to(newer)
        (tmp_path / "link").replace(link)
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
    assert (process.returncode, stderr) == (0, "")
    assert shell.processes() == []
    assert list(shell.home.iterdir()) == []
