"""Labels, adds to and answers from a run on an emulator: python emulated_store.py gs|abfs FOLDER.

Only for a network namespace of its own, since cloud clients look for credentials at metadata addresses.
"""

import base64
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

from pyarrow import fs

from justirec import Justifier, Run
from justirec.cluster import process
from justirec.store import lease
from justirec.store.storage import Location

PORT, ACCOUNT, KEY = 9023, "tester", base64.b64encode(b"not a real key").decode()
DEMO = Path(__file__).parent.parent / "demo"


def use_azurite():
    """No address can hold an account's key, so every abfs:// address leads to the emulator."""
    emulator = {"blob_storage_authority": f"127.0.0.1:{PORT}", "dfs_storage_authority": f"127.0.0.1:{PORT}"}
    azure = fs.AzureFileSystem(
        ACCOUNT, account_key=KEY, blob_storage_scheme="http", dfs_storage_scheme="http", **emulator
    )
    of = Location.of
    Location.of = lambda where: Location(azure, str(where)[7:]) if str(where).startswith("abfs://") else of(where)


# Each emulator's command, and the address of a path in its bucket.
STORES = {
    "gs": (
        f"gcp-storage-emulator start --host 127.0.0.1 --port {PORT} --in-memory --default-bucket bucket --quiet",
        f"gs://anonymous@bucket/{{}}?scheme=http&endpoint_override=127.0.0.1:{PORT}&retry_limit_seconds=5",
    ),
    "abfs": (
        f"azurite-blob --blobPort {PORT} --inMemoryPersistence --silent --disableTelemetry --skipApiVersionCheck",
        "abfs://bucket/{}",
    ),
}


def life_of_a_run(address):
    """What it answers in the end, and the files that it is left with."""
    lines = (DEMO / "reviews.jsonl").read_bytes().splitlines(keepends=True)
    for name, part in {"in/a.jsonl": lines[:40], "in/2026/05/b.jsonl": lines[40:80], "new.jsonl": lines[80:90]}.items():
        Location.of(address(name)).write_bytes(b"".join(part))
    run = Run(address("run"))
    run.label([address("in")])
    run.add([address("new.jsonl")])
    folder = Location.of(address("run"))
    assert len((folder / "reviews").read_table()) == 90
    answers = Justifier.load(address("run")).justify("u001", [f"cafe{number:02}" for number in range(12)])
    left = {one.name for one in folder.children(hidden=True)} - {".lock"}
    folder.remove()
    assert not folder.exists()
    return [answer.text for answer in answers], left


def main(scheme, folder):
    assert len(Path("/proc/net/route").read_text().splitlines()) <= 1, "there is a route out of here"
    command, template = STORES[scheme]
    accounts = {"AZURITE_ACCOUNTS": f"{ACCOUNT}:{KEY}"}
    emulator = subprocess.Popen(command.split(), env=os.environ | accounts, cwd=folder, stdout=subprocess.DEVNULL)
    lease._SECONDS_A_BEAT = 0.5
    # So that `Run` works here, and loads its models once.
    process.claim(__name__)
    use_azurite()
    try:
        while socket.socket().connect_ex(("127.0.0.1", PORT)):
            assert emulator.poll() is None
            time.sleep(0.1)
        texts, left = life_of_a_run(template.format)
        assert (texts, left) == life_of_a_run(f"{folder}/{{}}".format)
        print(json.dumps(texts))
    finally:
        emulator.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])
