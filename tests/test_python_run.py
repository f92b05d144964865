"""`Run`, from a program that is not ours."""

import json
import signal
import subprocess
import sys
import time

import pytest

from justirec import Justifier, JustirecError, Run

NIGHTLY = """
import io, json, os, signal, sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
import ray  # as a scheduler's other tasks may have done
from justirec import Justifier, JustirecError, Run

def state():
    return dict(os.environ), [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)], os.getpid()

before, progress = state(), io.StringIO()
with ThreadPoolExecutor() as pool:
    labelled = pool.submit(Run("run", workers=1).label, ["first.jsonl"]).result()
with redirect_stderr(progress):
    added = Run("run").add(file for file in ["second.jsonl"])
try:
    Run("run").label("second.jsonl")
except JustirecError as error:
    refusal = str(error)
(answer,) = Justifier.load(Run("run")).justify(None, ["cafe04"])
print(json.dumps([labelled.added, added.added, refusal, answer.text, progress.getvalue()]))
assert state() == before and not ray.is_initialized()
"""


def test_a_nightly_script_keeps_its_signals_its_environment_and_its_process(shell, demo_reviews, jsonl, tmp_path):
    jsonl(tmp_path / "first.jsonl", demo_reviews[:50]), jsonl(tmp_path / "second.jsonl", demo_reviews[50:60])
    result = subprocess.run(
        [sys.executable, "-c", NIGHTLY], env=shell.env, cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    labelled, added, refusal, answer, progress = json.loads(result.stdout)
    assert (labelled, added, "remove 50 of" in refusal, answer[:4]) == (50, 10, True, "The ")
    assert "label: 10 reviews" in progress
    assert shell.processes() == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_its_work_ends_with_the_script(shell, jsonl, gate, tmp_path, stop):
    jsonl(tmp_path / "reviews.jsonl", [{"text": "The gateword soup is great."}])
    gate.write_text("")
    code = "import signal; signal.signal(2, signal.default_int_handler)"
    code += "; import justirec; justirec.Run('run').label('reviews.jsonl')"
    script = subprocess.Popen([sys.executable, "-c", code], env=shell.env, cwd=tmp_path, stderr=subprocess.DEVNULL)
    try:
        while not gate.read_text():
            assert script.poll() is None
            time.sleep(0.05)
        script.send_signal(stop)
        script.wait(30)
        shell.assert_all_end()
    finally:
        gate.unlink()


def test_inside_the_callers_ray_it_uses_that_and_leaves_it_running(cli, demo_reviews, jsonl, tmp_path):
    import ray
    from ray.data import DataContext

    context, handler = DataContext.get_current(), signal.getsignal(signal.SIGINT)
    run = Run(tmp_path / "run")
    assert run.label(jsonl(tmp_path / "reviews.jsonl", demo_reviews[:200])).counts["reviews"] == 200

    @ray.remote(num_cpus=1)
    def task():
        return run.add(jsonl(tmp_path / "more.jsonl", demo_reviews[200:210])).added

    assert ray.get(task.remote()) == 10
    assert run.forget(user="u001").removed == 6
    assert Justifier.load(run).justify("u001", ["cafe04"])[0].known_user is False
    assert (DataContext.get_current(), signal.getsignal(signal.SIGINT)) == (context, handler)
    for mistake in (lambda: run.label([], treshold=1), lambda: run.relabel(threshold=2), lambda: Run(run, workers=0)):
        with pytest.raises(JustirecError):
            mistake()
