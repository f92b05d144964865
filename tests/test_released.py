"""A run folder as release 0.1.0 wrote it, from the demo's reviews. Only the paths in its manifest are shortened."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from justirec import Justifier, Labeller


@pytest.fixture
def run(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "released" / "run-0.1.0.tar.xz", tmp_path, filter="data")
    return tmp_path / "demo"


def test_it_answers(run):
    (answer,) = Justifier.load(run).justify("u078", ["cafe09"], history=["The soup is rich."])
    assert answer.evidence
    assert Justifier.load(run).justify("u078", ["cafe09"], unchecked=True)[0].text.startswith("The ")
    assert Labeller.from_run(run).label(["The soup is rich."], all=True)[0][0].aspects == ["soup"]


def test_it_is_evaluated_and_forgets_without_its_input_files(run, cli):
    before = json.loads((run / "metrics.json").read_text())["models"]["ref2seq"]
    cli("evaluate", run, "--workers", 1)
    after = json.loads((run / "metrics.json").read_text())["models"]["ref2seq"]
    assert {name: after[name] for name in before} == pytest.approx(before, rel=0.02)
    kept = [
        (row["review_id"], row["start"], row["score"])
        for row in pq.read_table(run / "justifications").to_pylist()
        if row["user_id"] != "u078"
    ]
    cli("forget", run, "--user", "u078", "--workers", 1)
    assert [
        (row["review_id"], row["start"], row["score"]) for row in pq.read_table(run / "justifications").to_pylist()
    ] == kept
