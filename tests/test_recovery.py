"""Whatever stops a labelling, running it again gives the run that nothing stopped."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from justirec import Justifier, JustirecError

TABLES = ("reviews", "rejects", "segments", "scores", "justifications", "mentions", "points", "aspects.parquet")
SHARDS = ["--shard-chars", 4000]
ALONE = [*SHARDS, "--workers", 1]


def assert_same(run, other):
    for table in TABLES:
        assert pq.read_table(run / table).equals(pq.read_table(other / table)), table
    assert sorted(file.name for file in run.rglob(".*")) == [".lock"]


def waiting_at(gate):
    """The process that has reached the gate."""
    deadline = time.monotonic() + 120
    while not gate.read_text():
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return int(gate.read_text())


@pytest.fixture(scope="module")
def reviews(demo_reviews, jsonl, tmp_path_factory):
    rows = [*demo_reviews[:150], {"text": "The gateword soup is great."}, *demo_reviews[150:200]]
    return jsonl(tmp_path_factory.mktemp("recovery") / "reviews.jsonl", rows)


@pytest.fixture(scope="module")
def uninterrupted(reviews, cli):
    cli("label", reviews, "--out", reviews.parent / "run", *ALONE)
    return reviews.parent / "run"


def test_a_killed_actor_loses_nothing(reviews, uninterrupted, cli, gate, tmp_path):
    def kill():
        os.kill(waiting_at(gate), signal.SIGKILL)
        gate.unlink()

    gate.touch()
    killer = threading.Thread(target=kill)
    killer.start()
    cli("label", reviews, "--out", tmp_path / "run", *SHARDS)
    killer.join()
    assert not gate.exists()
    assert_same(tmp_path / "run", uninterrupted)


def test_a_killed_driver_loses_nothing(reviews, uninterrupted, shell, cli, gate, tmp_path):
    run = tmp_path / "run"
    gate.touch()
    job = shell.start("label", reviews, "--out", run, *ALONE)
    waiting_at(gate)
    job.kill()
    job.communicate(timeout=60)
    shell.assert_all_end()
    gate.unlink()
    with pytest.raises(JustirecError, match="not finished"):
        Justifier.load(run)
    finished = {file: file.stat().st_mtime_ns for file in (run / "scores").glob("*.parquet")}
    assert 0 < len(finished) < len(list((uninterrupted / "scores").iterdir()))
    cli("label", reviews, "--out", run, *ALONE)
    assert {file: file.stat().st_mtime_ns for file in finished} == finished
    assert_same(run, uninterrupted)


def on_a_small_disk(disk, size, setup=":", after=":"):
    """A prefix that gives a command a nearly full disk."""
    disk.mkdir()
    script = f'mount -t tmpfs -o size={size} none {disk} && {setup} && "$@"; status=$?; {after}; exit $status'
    prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
    if not shutil.which("unshare") or subprocess.run([*prefix[:3], "true"]).returncode:
        pytest.skip("needs mount namespaces")
    return prefix


def test_a_full_disk_is_named_and_loses_nothing(reviews, uninterrupted, shell, cli, tmp_path):
    disk, run = tmp_path / "disk", tmp_path / "run"
    prefix = on_a_small_disk(disk, "300k", after=f"cp -r {disk} {run}")
    result = shell.attempt("label", reviews, "--out", disk, *ALONE, prefix=prefix)
    assert result.returncode == 1
    assert "No space left" in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
    assert list(run.rglob("*.parquet"))
    cli("label", reviews, "--out", run, *ALONE)
    assert_same(run, uninterrupted)


def test_a_full_disk_in_relabelling_starts_no_other_ray(uninterrupted, shell, tmp_path):
    disk, temporary = tmp_path / "disk", Path(tempfile.mkdtemp())
    fill = f"cp -r {uninterrupted} {disk}/run"
    fill += f" && (cat /dev/zero 2>/dev/null >{disk}/filler; truncate -s -60K {disk}/filler)"
    relabel = ["relabel", disk / "run", "--threshold", 0.9, "--workers", 1]
    result = shell.attempt(*relabel, prefix=on_a_small_disk(disk, "8m", fill), TMPDIR=str(temporary))
    assert (result.returncode, "No space left" in result.stderr.splitlines()[-1]) == (1, True)
    assert shell.processes() == []
    # Fails if any Ray has left its session there.
    temporary.rmdir()


def test_rows_that_crash_a_worker_are_set_aside(cli, demo_reviews, jsonl, tmp_path):
    poison = [{"review_id": word, "text": f"The {word} soup is great."} for word in ("crashword", "raiseword")]
    reviews = jsonl(tmp_path / "reviews.jsonl", [poison[0], *demo_reviews[:30], poison[1]])
    assert "crashed the models 2" in cli("label", reviews, "--out", tmp_path / "run", *ALONE)
    rejects, kept = (pq.read_table(tmp_path / "run" / table).to_pylist() for table in ("rejects", "reviews"))
    assert [row["text"] in reject["raw"] for row, reject in zip(poison, rejects, strict=True)] == [True, True]
    assert [row["review_id"] for row in kept] == [row["review_id"] for row in demo_reviews[:30]]
