"""Work that is too short for Ray runs on forks of the command."""

import os
import signal
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)

FORKING = """
import os, sys
from justirec import Run
from justirec.cluster import process
from justirec.workflow import session
process.claim("none")
session._SECONDS_TO_FORK = 0
os.register_at_fork(after_in_parent=lambda: os.write(1, b"."))
run = Run(sys.argv[1])
run.label(sys.argv[2], shard_chars=2000), run.add(sys.argv[3]), run.forget(user="u001")
"""
WAITING = """
import os, time
from justirec.workflow.forks import on_forks
def wait(_):
    os.write(1, b"waiting\\n"), time.sleep(600)
list(on_forks([1, 2], wait, 2))
"""


def test_they_give_what_one_process_does(shell, here, demo_reviews, tmp_path):
    files = [here.file(demo_reviews[:60]), here.file(demo_reviews[60:80])]
    forks = subprocess.check_output([sys.executable, "-c", FORKING, tmp_path / "run", *files], env=shell.env)
    here.label(files[0], shard_chars=2000), here.add(files[1]), here.forget(users=["u001"])
    assert len(forks) >= 6
    for table in ("reviews", "justifications", "points", "tastes", "background", "aspects.parquet"):
        assert pq.read_table(tmp_path / "run" / table).to_pylist() == here.rows(table)


def test_they_end_with_a_command_that_is_killed(shell):
    command = subprocess.Popen([sys.executable, "-c", WAITING], env=shell.env, stdout=subprocess.PIPE)
    assert [command.stdout.readline() for _ in range(2)] == [b"waiting\n"] * 2
    command.send_signal(signal.SIGKILL)
    command.wait()
    shell.assert_all_end()
