import io
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import uuid
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# The models are tiny, and a second thread would only spin while the other test process has its core.
os.environ.update(HF_HUB_OFFLINE="1", OMP_NUM_THREADS="1")

DEMO = Path(__file__).parent.parent / "demo"
FAULTS = Path(__file__).parent / "faults"
_OWN = ("RAY_", "JUSTIREC_", "XDG_")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two test processes, of which only one needs the demo run."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("demo" if "demo_job" in item.fixturenames else "others"))


class Shell:
    """Runs the real command, with a home of its own and a mark that finds every process it started."""

    def __init__(self, folder):
        self.home, self.mark = folder / "home", uuid.uuid4().hex
        self.home.mkdir()
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_OWN)}
        self.env = inherited | {"HOME": str(self.home), "TEST_MARK": self.mark}

    def start(self, *arguments, prefix=(), **env):
        command = [*prefix, sys.executable, "-m", "justirec", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        # As in a terminal: a test run started in the background would pass on its deafness to Ctrl-C.
        hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        return subprocess.Popen(command, env=self.env | env, start_new_session=True, preexec_fn=hear, **pipes)

    def attempt(self, *arguments, **options):
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate(timeout=420)
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def __call__(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result

    def refusal(self, *arguments, **options):
        """The one line of a command that must fail."""
        result = self.attempt(*arguments, **options)
        assert result.returncode != 0
        (line,) = result.stderr.splitlines()
        return line

    def processes(self):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("TEST_MARK") == self.mark:
                    found.append(process)
        return found

    def assert_all_end(self):
        _, alive = psutil.wait_procs(self.processes(), timeout=30)
        assert [process.cmdline() for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []

    def close(self):
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()


@pytest.fixture(scope="session", autouse=True)
def gate(tmp_path_factory):
    """See faults/sitecustomize.py."""
    file = tmp_path_factory.mktemp("gate") / "gate"
    os.environ.update(PYTHONPATH=str(FAULTS), TEST_GATE=str(file))
    return file


@pytest.fixture(scope="session")
def cli():
    """Runs a command in this process and gives its stdout. All share one real Ray, which saves ten seconds each."""
    from justirec.cli.main import app
    from justirec.cluster.session import ray_session

    def call(*arguments):
        with redirect_stdout(io.StringIO()) as stdout:
            app(list(map(str, arguments)), standalone_mode=False)
        return stdout.getvalue()

    with ray_session(cpus=2):
        yield call


@pytest.fixture(scope="session")
def new_shell(tmp_path_factory):
    shells = []

    def make():
        shells.append(Shell(tmp_path_factory.mktemp("shell")))
        return shells[-1]

    yield make
    for shell in shells:
        shell.close()


@pytest.fixture
def shell(new_shell):
    return new_shell()


@pytest.fixture(scope="session")
def demo():
    return DEMO


@pytest.fixture(scope="session")
def demo_reviews():
    return [json.loads(line) for line in (DEMO / "reviews.jsonl").read_text().splitlines()]


@pytest.fixture(scope="session")
def jsonl():
    def write(path, rows):
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@pytest.fixture(scope="session")
def demo_job(new_shell, tmp_path_factory):
    """The main job on the sample. The folder is then moved, as a run must not depend on where it was written."""
    shell, folder = new_shell(), tmp_path_factory.mktemp("demo")
    options = ["--items", DEMO / "items.jsonl", "--preset", "small", "--shard-chars", 30_000]
    result = shell("run", DEMO / "reviews.jsonl", "--out", folder / "first", *options)
    return (folder / "first").rename(folder / "run"), result, shell, options


@pytest.fixture(scope="session")
def demo_run(demo_job):
    return demo_job[0]


@pytest.fixture(scope="session")
def expanding_run(demo_run, cli, tmp_path_factory):
    """The demo run with LexRank, ABAE and ExpansionNet too. The last loses its worker on the way."""
    run = shutil.copytree(demo_run, tmp_path_factory.mktemp("expanding") / "run")
    cli("train", "lexrank", run)
    cli("train", "abae", run, "--aspects", 4, "--epochs", 2)

    def kill_a_worker():
        while not list(run.glob("models/.expansionnet.training/*/checkpoint.safetensors")):
            time.sleep(0.05)
        workers = [one for one in psutil.Process().children(recursive=True) if "RayTrainWorker" in str(one.cmdline())]
        workers[0].kill()

    threading.Thread(target=kill_a_worker, daemon=True).start()
    cli("train", "expansionnet", run, "--epochs", 8, "--batch-size", 32)
    return run


class Here:
    """Labels a run in this process, by the same sequence that Ray runs: a hundred times sooner on a few reviews."""

    def __init__(self, folder):
        self.path, self.files = folder, 0

    def _do(self, plan_of):
        from justirec.labelling.passes import InPlace
        from justirec.labelling.sequence import label
        from justirec.store.run_folder import RunFolder

        run = RunFolder.to_write(self.path)
        return label(plan_of(run), run, InPlace())

    def file(self, rows):
        self.files += 1
        file = self.path.with_name(f"{self.path.name}-{self.files}.jsonl")
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return file

    def _names(self, files):
        return [str(one if isinstance(one, Path) else self.file(one)) for one in files]

    def label(self, *files, replace=False, **settings):
        from justirec.config import LabelSettings
        from justirec.labelling.plan import LabelPlan

        return self._do(lambda run: LabelPlan.to_label(run, self._names(files), LabelSettings(**settings), replace))

    def add(self, *files, **settings):
        from justirec.config import LabelSettings
        from justirec.labelling.plan import LabelPlan

        return self._do(lambda run: LabelPlan.to_add(run, self._names(files), LabelSettings(**settings)))

    def forget(self, users=(), reviews=(), keep_models=False):
        from justirec.labelling.forgetting import begin_forgetting
        from justirec.labelling.plan import LabelPlan

        return self._do(lambda run: begin_forgetting(run, users, reviews, keep_models) or LabelPlan.to_repeat(run))

    def rows(self, table):
        import pyarrow.parquet as pq

        return pq.read_table(self.path / table).to_pylist()

    def justifier(self):
        from justirec import Justifier

        return Justifier.load(self.path)


@pytest.fixture(scope="session")
def new_run(tmp_path_factory):
    return lambda path=None: Here(path or tmp_path_factory.mktemp("here") / "run")


@pytest.fixture
def here(new_run):
    return new_run()


@pytest.fixture(scope="session")
def labeller():
    from justirec import Labeller

    return Labeller.load()
