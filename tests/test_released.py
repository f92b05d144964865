"""Run folders as earlier releases wrote them, from the demo's reviews. Only the paths in a manifest are shortened."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from justirec import Expander, Justifier, Labeller
from justirec.cli.main import app
from justirec.generators.generator import Prompts


def unpacked(release, folder):
    shutil.unpack_archive(Path(__file__).parent / "released" / f"run-{release}.tar.xz", folder, filter="data")
    return folder / "demo"


@pytest.fixture
def run(tmp_path):
    return unpacked("0.1.0", tmp_path)


def test_a_run_of_0_2_0_is_up_to_date_and_its_expander_writes_what_it_wrote(tmp_path, capsys):
    run = unpacked("0.2.0", tmp_path)
    rows, expander = pq.read_table(run / "outputs-2018.parquet"), Expander.load(run)
    assert [beam[0] for beam in expander.generator.write(Prompts(rows))] == rows[expander.model].to_pylist()
    assert Justifier.load(run).justify("u001", ["cafe01"])[0].evidence
    app(["evaluate", str(run)], standalone_mode=False)
    assert "evaluate: up to date" in capsys.readouterr().err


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
