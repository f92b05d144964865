"""A user's mistake gives one line that names the cause."""

import json
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from justirec.store.run_folder import RunFolder


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), ("", "empty"), ("user,stars\nann,5\n", "--column text=")],
)
def test_a_bad_input_file(shell, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "reviews.csv").write_text(content)
    line = shell.refusal("run", tmp_path / "reviews.csv", "--out", tmp_path / "run")
    assert "reviews.csv" in line
    assert cause in line
    assert not (tmp_path / "run").exists()


def test_a_corpus_too_small_to_train_on_still_answers(shell, demo_reviews, jsonl, tmp_path):
    reviews = jsonl(tmp_path / "reviews.jsonl", [{"text": "..."}, {"stars": 5}, *demo_reviews[:8]])
    result = shell.attempt("run", reviews, "--out", tmp_path / "run", "--shard-chars", 1, "--cpus", 1)
    assert result.returncode == 1
    (line,) = (
        line
        for line in result.stderr.splitlines()
        if not line.startswith(("read:", "label:", "points:", "reviews.jsonl:"))
    )
    assert "too small to train on" in line
    assert pq.read_table(tmp_path / "run" / "rejects")["line"].to_pylist() == [2]
    (answer,) = json.loads(shell("justify", tmp_path / "run", "--item", "cafe04", "--json").stdout)["answers"]
    assert answer["text"] and answer["evidence"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--threshold", "2"], "--threshold"),
        (["--threshold", "nan"], "threshold"),
        (["--treshold", "0.5"], "--treshold"),
        (["--classifier", "nowhere"], "does not exist"),
        (["--models", "gpt"], "ref2seq"),
        (["--column", "Body"], "text=Body"),
        (["--address", "http://127.0.0.1:1"], "justirec submit"),
        (["--address", "127.0.0.1:1"], "nothing answers"),
        (["--items", "s3://key:se/cret@bucket/items"], "holds credentials"),
    ],
)
def test_a_bad_option(shell, demo, tmp_path, options, cause):
    assert cause in shell.refusal("run", demo / "reviews.jsonl", "--out", tmp_path / "run", *options)


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_someone_elses_folder_is_never_written(shell, demo, tmp_path, name):
    (tmp_path / name).write_text("{}")
    assert "not a run folder" in shell.refusal("label", demo / "reviews.jsonl", "--out", tmp_path)
    assert "not a model" in shell.refusal("train", "classifier", "--labels", "labels.tsv", "--out", tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_a_second_writer_is_refused(shell, demo, tmp_path):
    with RunFolder.to_write(tmp_path).writing():
        assert "another justirec" in shell.refusal("label", demo / "reviews.jsonl", "--out", tmp_path)


def test_a_newer_format_is_refused(shell, tmp_path):
    (tmp_path / "manifest.json").write_text('{"format": "justirec-run", "format_version": 3}')
    assert "upgrade justirec" in shell.refusal("justify", tmp_path, "--item", "x")


def test_a_config_file_gives_defaults_that_options_override(shell, tmp_path):
    (tmp_path / "reviews.csv").write_text("who,Verdict\n007,Lovely soup\n8,Fine tea\n9,Good pie\n")
    config = tmp_path / "settings.yaml"
    config.write_text("limit: 2\nthreshold: 0.6\ncolumn:\n  text: Verdict\n  user_id: who\n")
    inspect = ["inspect", tmp_path / "reviews.csv", "--config", config]
    assert [json.loads(line)["user_id"] for line in shell(*inspect).stdout.splitlines()] == ["007", "8"]
    assert len(shell(*inspect, "--limit", 1).stdout.splitlines()) == 1
    config.write_text("limt: 2\n")
    assert "limt" in shell.refusal(*inspect)


@pytest.mark.parametrize(
    ("code", "heavy"),
    [("from justirec import Justifier, Labeller, Run, read_reviews", "ray"), ("import justirec.cli.main", "torch")],
)
def test_imports_stay_light(code, heavy):
    subprocess.run([sys.executable, "-c", f"{code}; import sys; assert {heavy!r} not in sys.modules"], check=True)


def test_json_stays_json_in_a_terminal_without_unicode(shell, jsonl, tmp_path):
    printed = shell(
        "inspect", jsonl(tmp_path / "reviews.jsonl", [{"text": "Café 😀"}]), PYTHONIOENCODING="ascii"
    ).stdout
    assert json.loads(printed)["text"] == "Café 😀"
