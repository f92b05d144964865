"""The private Ray keeps to this machine and to the command's lifetime; a user's cluster is only joined."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pyarrow.parquet as pq
import pytest

# A network namespace has no way out, so even a failing test lets no request leave.
SEALED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
can_seal = shutil.which("strace") and shutil.which("unshare") and subprocess.run([*SEALED, "true"]).returncode == 0
needs_seal = pytest.mark.skipif(not can_seal, reason="needs strace, ip and network namespaces")


def watched(log):
    return [
        *SEALED,
        "strace",
        "-f",
        "--seccomp-bpf",
        "-s",
        "200",
        "-o",
        log,
        "-e",
        "trace=connect,sendto,sendmmsg,execve",
    ]


def strangers(log):
    """Every address tried, other than 127.0.0.1. A name lookup counts, wherever the resolver is."""
    tried = re.findall(r'sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"', log.read_text(errors="replace"))
    assert tried
    return {host for port, host in tried if host not in ("127.0.0.1", "::ffff:127.0.0.1", "::1") or port == "53"}


@needs_seal
def test_the_watch_sees_a_child_process_connect(tmp_path):
    child = f"{sys.executable} -c \"import socket; socket.socket().connect_ex(('127.0.0.2', 80))\"; true"
    subprocess.run([*watched(tmp_path / "log"), "sh", "-c", child], check=True)
    assert strangers(tmp_path / "log") == {"127.0.0.2"}


@needs_seal
def test_a_whole_job_on_one_cpu_contacts_nothing(shell, demo_reviews, jsonl, tmp_path):
    reviews, log = jsonl(tmp_path / "reviews.jsonl", demo_reviews[:120]), tmp_path / "log"
    shell("run", reviews, "--out", tmp_path / "run", "--epochs", 1, "--cpus", 1, prefix=watched(log))
    assert strangers(log) == set()
    started = log.read_text(errors="replace")
    assert "raylet" in started
    # The one process that probes for a cloud and reports usage.
    assert "dashboard/dashboard.py" not in started


def assert_ctrl_c_ends_it(job, shell):
    assert len(shell.processes()) > 3
    os.killpg(job.pid, signal.SIGINT)
    _, stderr = job.communicate(timeout=60)
    assert (job.returncode, stderr.strip()) == (130, "")
    assert shell.processes() == []


def test_ctrl_c_leaves_no_process_and_an_unfinished_run(shell, demo, tmp_path):
    job = shell.start("label", demo / "reviews.jsonl", "--out", tmp_path / "run", "--cpus", 1)
    while not (tmp_path / "run" / "reviews").exists() and job.poll() is None:
        time.sleep(0.05)
    assert_ctrl_c_ends_it(job, shell)
    assert "not finished" in shell.refusal("justify", tmp_path / "run", "--item", "cafe01")


def test_ctrl_c_in_training_keeps_the_earlier_model(shell, demo_run, tmp_path):
    run = shutil.copytree(demo_run, tmp_path / "run")
    job = shell.start("train", "ref2seq", run, "--preset", "paper", "--cpus", 1)
    assert job.stderr.readline().startswith("ref2seq:")
    assert_ctrl_c_ends_it(job, shell)
    for file in ("manifest.json", "models/ref2seq/model.safetensors"):
        assert (run / file).read_bytes() == (demo_run / file).read_bytes()


HEAD = """
import sys
from justirec.cluster.session import ray_session
with ray_session():
    import ray
    from justirec.cluster.resources import model_workers
    print(ray.get_runtime_context().gcs_address, model_workers().gpus, flush=True)
    sys.stdin.read()
"""


def test_an_address_uses_that_cluster_and_its_gpu(shell, new_shell, demo, cli, tmp_path):
    cli("label", demo / "reviews.jsonl", "--out", tmp_path / "here", "--shard-chars", 30_000, "--workers", 1)
    auth = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": "right", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    env = new_shell().env | auth | {"RAY_OVERRIDE_RESOURCES": '{"GPU": 1}'}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HEAD], env=env, **pipes) as head:
        address, gpus = head.stdout.readline().split()
        assert float(gpus) == 1
        command = ["label", demo / "reviews.jsonl", "--out", tmp_path / "run", "--address", address]
        assert "cannot join" in shell.attempt(*command, **auth | {"RAY_AUTH_TOKEN": "wrong"}).stderr
        # Two models on two workers each: a quarter of the GPU for an actor.
        shell(*command, "--workers", 2, **auth)
        assert head.poll() is None
    # Other shards and another number of workers, but the same labels.
    here, there = (
        pq.read_table(run / "justifications").drop_columns("score") for run in (tmp_path / "here", tmp_path / "run")
    )
    assert here.equals(there)
