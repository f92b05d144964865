"""Jobs on a real head with token auth and three worker nodes, the first with a logical GPU, and a real S3 server.

The tests share one cluster, which loses a node twice, so their order matters.
"""

import json
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pyarrow.parquet as pq
import pytest
import yaml
from pyarrow import fs
from s3 import SECRET, free_ports, s3_server

from justirec import Justifier
from justirec.nn.model_folder import BUNDLED

TOKEN, API_KEY, RUN = "the-clusters-token", "the-endpoints-key", "s3://bucket/my run"
SHARDS = ["--shard-chars", 12_000]


def until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as (_, store):
        yield store


@pytest.fixture(scope="module")
def cluster(s3, new_shell):
    shell, (port,) = new_shell(), free_ports(1)
    options = ["--nodes", 3, "--cpus", 1, "--gpus", 1, "--port", port]
    printed = shell("cluster", "up", *options, RAY_AUTH_TOKEN=TOKEN, JUSTIREC_API_KEY=API_KEY).stdout
    shell.url, shell.head = f"http://127.0.0.1:{port}", printed.split()[-1]
    yield shell
    shell("cluster", "down")
    shell.assert_all_end()


def nodes_running(cluster, title):
    """The raylet of each process with that title."""
    found = []
    for process in cluster.processes():
        with suppress(psutil.Error):
            if process.cmdline()[0].startswith("ray::") and title in " ".join(process.cmdline()):
                found.append(process.parent())
    return found


def has_gpu(raylet):
    return "GPU,1" in " ".join(raylet.cmdline())


def kill_node(raylet):
    for process in (raylet, *raylet.children(recursive=True)):
        with suppress(psutil.Error):
            process.kill()


def files(s3, folder):
    found = s3.get_file_info(fs.FileSelector(f"{RUN.removeprefix('s3://')}/{folder}", True, True))
    return {info.path: info.mtime_ns for info in found if info.is_file and not info.base_name.startswith(".")}


def test_a_wrong_address_or_token_is_named(cluster, shell):
    assert "needs a token; set RAY_AUTH_TOKEN" in shell.refusal("jobs", "list", "--address", cluster.url)
    assert "refuses this token" in shell.refusal("jobs", "list", "--address", cluster.url, RAY_AUTH_TOKEN="wrong")
    assert "http://HEAD:8265" in shell.refusal("jobs", "list", "--address", cluster.head, RAY_AUTH_TOKEN=TOKEN)
    assert "already up" in cluster.refusal("cluster", "up")


def test_arguments_and_config_arrive_as_typed_and_the_status_comes_back(cluster, shell, tmp_path):
    column, name = 'what\'s; "said" $HOME `id`', "a b;'c.jsonl"
    (tmp_path / "settings.yaml").write_text("encoding: no such encoding")
    # From another folder and another home than the cluster's, by a relative path.
    there = {"prefix": ["env", "-C", tmp_path], "RAY_AUTH_TOKEN": TOKEN}
    submit = ["submit", "--address", cluster.url, "--", "inspect", name, "--column", f"text={column}"]
    (tmp_path / name).write_text(json.dumps({column: "Warm soup."}) + "\n")
    assert json.loads(shell(*submit, **there).stdout.splitlines()[-1])["text"] == "Warm soup."
    failed = shell.attempt(*submit, "--config", "settings.yaml", **there)
    assert (failed.returncode, "no such encoding" in failed.stdout) == (1, True)


@pytest.mark.parametrize(
    ("options", "env", "cause"),
    [
        (["--workers", 2], {}, "--workers 2 is more than the cluster's 1 GPUs"),
        ([], {"JUSTIREC_REQUIREMENTS": "torch<1\nabsent"}, "no absent; on every node, run: pip install 'torch<1'"),
        # Only the driver has this disk.
        ([], {"prefix": ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs none "$OUT" && exec "$@"', "sh"]}, "not share"),
    ],
)
def test_what_cannot_work_is_refused_before_any_work(cluster, demo, tmp_path, options, env, cause):
    if "prefix" in env and subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs mount namespaces")
    command = ["run", demo / "reviews.jsonl", "--out", tmp_path, "--address", cluster.head, *options]
    assert cause in cluster.refusal(*command, OUT=tmp_path, **env)
    assert not (tmp_path / "reviews").exists()


@pytest.fixture(scope="module")
def job(cluster, s3, demo_reviews, jsonl, gate, tmp_path_factory):
    """A run that is stopped and submitted again, and then loses a node in labelling and another in training."""
    rows = [*demo_reviews[:300], {"text": "The gateword soup is great."}, *demo_reviews[300:400]]
    reviews, seen = jsonl(tmp_path_factory.mktemp("job") / "reviews.jsonl", rows), {}
    fs.copy_files(str(reviews), "bucket/reviews.jsonl", destination_filesystem=s3)
    fs.copy_files(str(BUNDLED / "classifier"), "bucket/bert", destination_filesystem=s3)
    command = ["run", "s3://bucket/*.jsonl", "--out", RUN, "--classifier", "s3://bucket/bert", *SHARDS]
    command += ["--preset", "small", "--epochs", 10, "--train-device", "cpu"]

    gate.touch()
    first = cluster("submit", "--detach", "--", *command).stdout.strip()
    until(lambda: gate.read_text() and files(s3, "scores"))
    seen["model nodes have a GPU"] = [has_gpu(node) for node in nodes_running(cluster, "MapWorker")]
    seen["stopped"], seen["scores"] = cluster("jobs", "stop", first).stdout, files(s3, "scores")

    gate.write_text("")
    following = cluster.start("submit", "--", *command)

    def going():
        assert following.poll() is None, following.communicate()
        return True

    node = psutil.Process(int(until(lambda: going() and gate.read_text()))).parent()
    kill_node(node if not has_gpu(node) else next(filter(lambda one: not has_gpu(one), raylets(cluster))))
    gate.unlink()

    until(lambda: going() and any("checkpoint" in name for name in files(s3, "models")))
    seen["trainers"] = trainers = nodes_running(cluster, "RayTrainWorker")
    for node in trainers:
        if not has_gpu(node):
            kill_node(node)
    seen["output"], errors = following.communicate(timeout=420)
    assert following.returncode == 0, seen["output"] + errors
    return reviews, seen


def raylets(cluster):
    return [one for one in cluster.processes() if one.name() == "raylet" and "CPU,1" in " ".join(one.cmdline())]


def test_the_models_run_on_the_gpu_node_and_training_on_two_nodes(job):
    _, seen = job
    assert seen["model nodes have a GPU"] == [True, True]
    assert len(set(seen["trainers"])) == 2


def test_a_stopped_job_and_lost_nodes_lose_nothing(job, s3):
    _, seen = job
    assert "STOPPED" in seen["stopped"]
    assert seen["scores"].items() < files(s3, "scores").items()
    assert len(re.findall("was lost", seen["output"])) == 2
    assert "Traceback" not in seen["output"]
    record = json.loads(s3.open_input_file("bucket/my run/models/ref2seq/training.json").read())
    assert (record["resumed_at_step"] > 0, record["workers"]) == (True, 1)


def test_the_labels_equal_a_local_runs(job, s3, cli, tmp_path):
    cli("label", job[0], "--out", tmp_path, *SHARDS, "--workers", 1)
    for table in ("reviews", "segments", "justifications", "mentions", "aspects.parquet"):
        assert pq.read_table(f"bucket/my run/{table}", filesystem=s3).equals(pq.read_table(tmp_path / table)), table


def test_no_credential_is_shown_or_stored(job, cluster, s3):
    listed = cluster("jobs", "list").stdout
    assert re.search("SUCCEEDED .* justirec run 's3://bucket/", listed)
    jobs = httpx.get(f"{cluster.url}/api/jobs/", headers={"Authorization": f"Bearer {TOKEN}"}).raise_for_status().text
    manifest = s3.open_input_file("bucket/my run/manifest.json").read().decode()
    commands = [" ".join(process.cmdline()) for process in cluster.processes()]
    shown = [listed, jobs, manifest, *commands, cluster("jobs", "logs", listed.splitlines()[-1].split()[0]).stdout]
    assert [text for text in shown if any(secret in text for secret in (SECRET, TOKEN, API_KEY))] == []


def test_the_serve_config_answers_from_the_result(job, cluster, tmp_path):
    config, (port,) = yaml.safe_load((Path(__file__).parent.parent / "cluster/serve.yaml").read_text()), free_ports(1)
    config["http_options"]["port"] = port
    config["applications"][0]["args"] |= {"run": RUN, "workers": 1}
    (tmp_path / "serve.yaml").write_text(yaml.safe_dump(config))
    deploy = [Path(sys.executable).with_name("serve"), "deploy", tmp_path / "serve.yaml", "--address", cluster.url]
    subprocess.run(deploy, env=cluster.env | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": TOKEN}, check=True)
    address, headers = f"{cluster.url}/api/serve/applications/", {"Authorization": f"Bearer {TOKEN}"}

    def settled():
        state = httpx.get(address, headers=headers, timeout=60).json()["applications"]["justirec"]
        return state if state["status"] in ("RUNNING", "DEPLOY_FAILED") else None

    assert (state := until(settled))["status"] == "RUNNING", state["message"]
    asked = {"url": f"http://127.0.0.1:{port}/v1/justify", "json": {"user_id": "u001", "item_ids": ["cafe01"]}}
    assert until(lambda: (status := httpx.post(**asked).status_code) != 404 and status) == 401
    (answer,) = httpx.post(**asked, headers={"Authorization": f"Bearer {API_KEY}"}, timeout=60).json()["answers"]
    assert answer["evidence"]
    assert answer["text"] == Justifier.load(RUN).justify("u001", ["cafe01"])[0].text
