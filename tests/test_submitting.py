"""What `submit` refuses before it sends anything, and how a job starts."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from justirec import JustirecError
from justirec.cli.configuration import refuse_credentials


@pytest.fixture
def old_ray():
    class Version(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"version": "4", "ray_version": "2.40.0"}).encode())

    with HTTPServer(("127.0.0.1", 0), Version) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_another_ray_version_is_named(shell, old_ray):
    assert "runs Ray 2.40.0" in shell.refusal("submit", "--address", old_ray, "--", "dataset", "s3://bucket/run")


def test_a_mistake_in_the_command_needs_no_cluster(shell):
    assert "--sed" in shell.refusal("submit", "--", "train", "ref2seq", "run", "--sed", 1)
    assert "justirec cluster up" in shell.refusal("submit", "--", "train", "ref2seq", "run", "--seed", 1)


@pytest.mark.parametrize(
    "address", ["s3://id:a/b+c@bucket/x", "--labels=https://ann:pw@host/x", "abfs://c/x?sv=1&sig=a"]
)
def test_credentials_are_refused_without_being_shown(address):
    with pytest.raises(JustirecError, match="holds credentials") as refusal:
        refuse_credentials(address)
    assert address not in str(refusal.value)
    refuse_credentials("hdfs://host:8020/a@b abfs://container@account/x s3://bucket/x?endpoint_override=host:9000")


@pytest.mark.parametrize(
    ("requirements", "cause"),
    [("torch\nabsent>=1", "has no absent; on every node, run: pip install 'absent>=1'"), ("torch", "cluster lacks")],
)
def test_a_job_names_a_missing_package_or_working_folder(shell, tmp_path, requirements, cause):
    told = {"JUSTIREC_REQUIREMENTS": requirements, "JUSTIREC_FOLDER": str(tmp_path / "gone"), "JUSTIREC_CONFIG": ""}
    command = [sys.executable, "-m", "justirec.cli.entrypoint", "label", "reviews.csv", "--out", "run"]
    result = subprocess.run(command, env=shell.env | told, cwd=tmp_path, capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, cause in line) == (1, True)


WITH_AN_AUTOSCALER = """
from justirec import JustirecError
from justirec.cluster.session import ray_session
with ray_session(cpus=1):
    from justirec.cluster import autoscaler
    autoscaler._SECONDS_FOR_A_SIGN = 2
    from justirec.cluster.resources import model_workers, most_replicas
    print(most_replicas(3, "gpu").count, model_workers().count)
    try:
        model_workers(3, "gpu")
    except JustirecError as error:
        print(error)
"""


def test_a_managed_cluster_that_adds_no_node_is_not_waited_for_for_ever(shell):
    env = shell.env | {"RAY_NODE_TYPE_NAME": "head", "CUDA_VISIBLE_DEVICES": ""}
    command = [sys.executable, "-c", WITH_AN_AUTOSCALER]
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert result.stdout.splitlines() == [
        "3 1",
        "the autoscaler cannot give 3 GPUs; lower --workers, or raise its limits",
    ]
    assert "waiting for the autoscaler" in result.stderr
