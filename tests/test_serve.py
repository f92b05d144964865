"""A live Serve, over real HTTP."""

import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import httpx
import pytest

from justirec import Justifier, Labeller

KEY = "open-sesame"
REVIEW = "I came at noon. The pancakes were light and fluffy! The staff was rude."


@pytest.fixture(scope="module")
def server(new_shell, demo_run):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    shell = new_shell()
    process = shell.start("serve", demo_run, "--port", port, JUSTIREC_API_KEY=KEY)
    assert process.stderr.readline().startswith("Serving")
    yield process, shell, port
    if process.poll() is None:
        process.terminate()
        process.wait(60)


@pytest.fixture(scope="module")
def http(server):
    url, headers = f"http://127.0.0.1:{server[2]}", {"Authorization": f"Bearer {KEY}"}
    with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as client:
        yield client


@pytest.mark.parametrize("extra", [{}, {"aspect": "Pancakes"}, {"history": [REVIEW] * 3, "model": "ref2seq"}])
def test_justify_answers_as_python_does(http, demo_run, extra):
    items = ["cafe04", "cafe02", "nowhere"]
    reply = http.post("/v1/justify", json={"user_id": "u003", "item_ids": items, **extra})
    assert reply.json() == {
        "answers": [asdict(answer) for answer in Justifier.load(demo_run).justify("u003", items, **extra)]
    }
    assert reply.json()["answers"][0]["text"]


@pytest.mark.parametrize(("every", "count"), [(False, 1), (True, 3)])
def test_label_answers_as_python_does(http, demo_run, every, count):
    first, empty = http.post("/v1/label", json={"texts": [REVIEW, ""], "all": every}).json()["results"]
    (expected,) = Labeller.from_run(demo_run).label([REVIEW], all=every)
    assert first == [asdict(edu) | {"score": pytest.approx(edu.score, abs=1e-4)} for edu in expected]
    assert (len(first), empty) == (count, [])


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
    assert http.get("/v1/models").json()["generators"] == ["ref2seq"]
    assert {"/v1/justify", "/v1/label"} <= http.get("/openapi.json").json()["paths"].keys()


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
