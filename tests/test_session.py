"""The private Ray and the local cluster keep to this machine, and leave no process behind."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time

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


@needs_seal
def test_a_local_cluster_and_its_job_contact_nothing(shell, demo, tmp_path):
    script = '"$@" cluster up --nodes 1 && "$@" submit -- inspect "$REVIEWS" --limit 1; ss -Hltn; "$@" cluster down'
    output = shell(prefix=[*watched(tmp_path / "log"), "sh", "-c", script, "sh"], REVIEWS=demo / "reviews.jsonl").stdout
    assert '{"review_id": ' in output
    assert strangers(tmp_path / "log") == set()
    assert set(re.findall(r"LISTEN +\d+ +\d+ +(\S+):\d+", output)) == {"127.0.0.1", "[::ffff:127.0.0.1]"}
    assert shell.processes() == []


def assert_ctrl_c_ends_it(job, shell):
    assert len(shell.processes()) > 3
    os.killpg(job.pid, signal.SIGINT)
    _, stderr = job.communicate(timeout=60)
    assert job.returncode == 130
    assert [line for line in stderr.splitlines() if line.strip() and not line.startswith(("read:", "label:"))] == []
    assert shell.processes() == []


def test_ctrl_c_leaves_no_process_and_an_unfinished_run(shell, demo, tmp_path):
    options = ["--cpus", 1, "--workers", 1, "--shard-chars", 2000]
    job = shell.start("label", demo / "reviews.jsonl", "--out", tmp_path / "run", *options)
    # Reading is done before Ray starts.
    while not (tmp_path / "run" / "scores").exists() and job.poll() is None:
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


@pytest.mark.skipif(bool(shutil.which("nvidia-smi")), reason="needs a machine with no GPU")
def test_a_gpu_that_torch_cannot_use_is_not_taken(shell):
    code = """if True:
        import pytest
        from justirec import JustirecError
        from justirec.cluster.session import ray_session
        with ray_session(cpus=2):
            import ray
            from justirec.cluster.resources import model_workers
            assert ray.cluster_resources()["GPU"] == 1
            assert (model_workers().count, model_workers().gpus) == (2, 0)
            with pytest.raises(JustirecError, match="torch cannot use the GPUs"):
                model_workers(device="gpu")
    """
    subprocess.run([sys.executable, "-c", code], env=shell.env | {"RAY_OVERRIDE_RESOURCES": '{"GPU": 1}'}, check=True)
