"""A real S3 server on loopback: SeaweedFS."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import pytest
from pyarrow import fs

KEY, SECRET = "tester", "not-for-any-log"


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def s3_server(folder):
    """Gives the environment that reaches its bucket, named "bucket", and a file system to look at it with."""
    if not shutil.which("weed"):
        pytest.skip("needs SeaweedFS's `weed` on PATH, as a real S3 server")
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    user = {"name": KEY, "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder / "users.json").write_text(json.dumps({"identities": [user]}))
    options = ports | {
        "dir": folder,
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "s3.config": folder / "users.json",
        "s3.port.iceberg": 0,
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 256,
        "volume.max": 32,
    }
    command = ["weed", "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    env = {"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": KEY, "AWS_SECRET_ACCESS_KEY": SECRET}
    env |= {"AWS_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true"}
    with (folder / "log").open("w") as log, pytest.MonkeyPatch.context() as patch:
        server = subprocess.Popen(command, stdout=log, stderr=log, cwd=folder)
        try:
            for name, value in env.items():
                patch.setenv(name, value)
            store = fs.S3FileSystem(endpoint_override=endpoint, allow_bucket_creation=True)
            deadline = time.monotonic() + 90
            while not _takes_a_file(store):
                assert time.monotonic() < deadline and server.poll() is None, (folder / "log").read_text()
                time.sleep(0.3)
            yield env, store
        finally:
            server.kill()
            server.wait()


def _takes_a_file(store):
    try:
        store.create_dir("bucket")
        with store.open_output_stream("bucket/first") as stream:
            stream.write(b"1")
    except OSError:
        return False
    return True
