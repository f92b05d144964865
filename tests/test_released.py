"""Run folders as earlier releases wrote them, from the demo's reviews. Only the paths in a manifest are shortened."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from justirec import Expander, Justifier, Labeller
from justirec.cli.main import app
from justirec.generators.generator import Prompts
from justirec.store.run_folder import RunFolder


def unpacked(release, folder):
    shutil.unpack_archive(Path(__file__).parent / "released" / f"run-{release}.tar.xz", folder, filter="data")
    return folder / "demo"


@pytest.fixture
def run(tmp_path):
    return unpacked("0.1.0", tmp_path)


def test_a_run_of_0_2_0_is_up_to_date_and_its_expander_writes_what_it_wrote(tmp_path, capsys):
    run = unpacked("0.2.0", tmp_path)
    rows, expander = pq.read_table(run / "outputs-2018.parquet"), Expander.load(run, "expansionnet:title")
    assert [beam[0] for beam in expander.generator.write(Prompts(rows))] == rows[expander.model].to_pylist()
    assert Justifier.load(run).justify("u001", ["cafe01"])[0].evidence
    app(["evaluate", str(run)], standalone_mode=False)
    assert "evaluate: up to date" in capsys.readouterr().err


def test_a_run_of_0_3_0_opens_whole_and_takes_additions(tmp_path, new_run):
    run = unpacked("0.3.0", tmp_path)
    tables = ("reviews", "segments", "scores", "justifications", "mentions", "dataset/train")
    before, justifier = [pq.read_table(run / table) for table in tables], Justifier.load(run)
    assert all(answer.evidence for answer in justifier.justify("u001", [f"cafe{number:02}" for number in range(12)]))
    assert justifier.highlights("cafe01").cons
    for model in ("ref2seq", "lexrank"):
        assert justifier.justify("u001", ["cafe01"], model=model, unchecked=True)[0].model == model
    assert Expander.load(run, "expansionnet:summary").expand(["warm soup"])
    assert [pq.read_table(run / table) for table in tables] == before
    assert json.loads((run / "manifest.json").read_text())["format_version"] == 2

    night = [{"review_id": "new", "item_id": "cafe99", "text": "The scones are buttery."}]
    assert new_run(run).add(night).counts["reviews"] == len(before[0]) + 1
    assert justifier.justify(None, ["cafe99"])[0].text == "The scones are buttery."


def test_a_run_that_cannot_be_written_answers_all_the_same(tmp_path):
    run = RunFolder.open(unpacked("0.3.0", tmp_path), needs="label")
    with run.writing():
        code = f"import justirec; print(justirec.Justifier.load('{run.root}').justify(None, ['cafe01'])[0].text)"
        printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not (run / "points").exists()
    assert printed.strip() == Justifier.load(run.root).justify(None, ["cafe01"])[0].text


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
