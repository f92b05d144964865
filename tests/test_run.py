"""The main job, through the command line and a real Ray."""

import gzip
import json
import re
import shutil
from collections import Counter
from dataclasses import asdict

import pyarrow.parquet as pq
import pytest

from justirec import Expander, Justifier, JustirecError, Labeller
from justirec.text.inflection import aspect_name
from justirec.text.vocabulary import lower_tokens


def rows(run, table):
    return pq.read_table(run / table).to_pylist()


def test_the_job_reports_its_stages_and_nothing_of_ray(demo_job):
    _, result, _, _ = demo_job
    stages = [line.partition(":")[0] for line in result.stderr.splitlines()]
    assert list(dict.fromkeys(stages)) == ["read", "label", "points", "dataset", "ref2seq", "evaluate"]
    assert re.search(r"reviews +720", result.stdout)
    assert "people say so" in result.stdout


def test_it_leaves_no_process_and_nothing_in_home(demo_job):
    _, _, shell, _ = demo_job
    assert shell.processes() == []
    assert list(shell.home.iterdir()) == []


def test_the_folder_holds_open_formats_only(demo_run):
    suffixes = {file.suffix for file in demo_run.rglob("*") if file.is_file() and file.name != ".lock"}
    assert suffixes == {".parquet", ".json", ".safetensors", ".html", ".justirec"}  # the last is TensorBoard's


def test_counts_add_up(demo_run):
    counts = json.loads((demo_run / "manifest.json").read_text())["stages"]["label"]["counts"]
    dropped = sum(count for name, count in counts.items() if name.startswith("dropped"))
    assert counts["edus"] == len(rows(demo_run, "segments")) == len(rows(demo_run, "scores")) + dropped
    assert counts["justifications"] == len(rows(demo_run, "justifications")) > 1000
    assert rows(demo_run, "rejects") == []
    assert len(rows(demo_run, "items")) == 12


def test_ray_labels_as_the_labeller_does(demo_run):
    reviews = rows(demo_run, "reviews")
    labelled = Labeller.from_run(demo_run).label([review["text"] for review in reviews])
    expected = [(review, edu) for review, edus in zip(reviews, labelled, strict=True) for edu in edus]
    stored = rows(demo_run, "justifications")
    assert [(row["review_id"], row["item_id"], row["start"], row["text"], row["aspects"]) for row in stored] == [
        (review["review_id"], review["item_id"], edu.start, review["text"][edu.start : edu.end], edu.aspects)
        for review, edu in expected
    ]
    assert [row["score"] for row in stored] == pytest.approx([edu.score for _, edu in expected], abs=1e-4)


def test_complaints_are_kept_as_mentions(demo_run):
    texts = {review["review_id"]: review["text"] for review in rows(demo_run, "reviews")}
    rude = [row for row in rows(demo_run, "mentions") if row["opinion"] == "rude"]
    assert {(texts[row["review_id"]][row["start"] : row["end"]], row["polarity"]) for row in rude} == {("staff", -1)}


def test_nothing_held_out_reaches_training_or_references(demo_run):
    train, dev, test = (rows(demo_run, f"dataset/{split}") for split in ("train", "dev", "test"))
    assert set(Counter(row["user_id"] for row in dev).values()) == {1}
    assert sorted(row["user_id"] for row in dev) == sorted(row["user_id"] for row in test)
    held = [row["review_id"] for row in dev + test]
    assert len(set(held)) == len(held) > 200
    assert not set(held) & {row["review_id"] for row in train}
    for side, column in (("user_id", "user_references"), ("item_id", "item_references")):
        sources = {}
        for row in train:
            sources.setdefault((row[side], row["text"]), set()).add(row["review_id"])
        assert all(row[column] for row in dev + test)
        for row in train + dev + test:
            for reference in row[column]:
                assert sources[row[side], reference] - {row["review_id"]}
                assert lower_tokens(reference) != lower_tokens(row["text"])


def test_the_generator_learns_and_is_evaluated(demo_run):
    history = json.loads((demo_run / "models/ref2seq/training.json").read_text())["history"]
    assert min(epoch["perplexity"] for epoch in history) < min(6, history[0]["perplexity"])
    metrics = json.loads((demo_run / "metrics.json").read_text())["models"]["ref2seq"]
    assert metrics["bleu_3"] > 1
    assert f"{metrics['distinct_2']:.3f}" in (demo_run / "report.html").read_text()


def test_answers_rest_on_the_items_own_reviews(demo_run):
    reviews = {review["review_id"]: review for review in rows(demo_run, "reviews")}
    items = [f"cafe{number:02}" for number in range(12)]
    answers = Justifier.load(demo_run).justify("u001", items)
    assert [answer.item_id for answer in answers] == items
    assert Counter(answer.kind for answer in answers)["generated"] >= 6
    assert len({answer.aspect for answer in answers}) >= 6
    for answer in answers:
        assert answer.evidence
        assert answer.support.positive > answer.support.negative
        for cited in answer.evidence:
            review = reviews[cited.review_id]
            assert (review["item_id"], review["text"][cited.start : cited.end]) == (answer.item_id, cited.text)
        assert answer.aspect in aspect_name(answer.evidence[0].text)


def test_the_command_line_answers_as_python_does(demo_run, shell):
    items = ["cafe03", "nowhere", "cafe01"]
    printed = json.loads(shell("justify", demo_run, "--user", "u007", "--item", *items, "--json").stdout)
    assert printed["answers"] == [asdict(answer) for answer in Justifier.load(demo_run).justify("u007", items)]
    assert [answer["kind"] == "none" for answer in printed["answers"]] == [False, True, False]


def test_a_rerun_does_nothing(demo_job, demo):
    run, _, shell, options = demo_job
    result = shell("run", demo / "reviews.jsonl", "--out", run, *options)
    assert result.stderr.splitlines() == [
        f"{stage}: up to date" for stage in ("label", "dataset", "ref2seq", "evaluate")
    ]


def test_a_file_that_fails_late_leaves_the_run_as_it_was(demo_run, demo, cli, tmp_path):
    run = shutil.copytree(demo_run, tmp_path / "run")
    before = {file: file.read_bytes() for file in run.rglob("*") if file.is_file()}
    (tmp_path / "cut.json.gz").write_bytes(gzip.compress((demo / "reviews.jsonl").read_bytes() * 20)[:-2000])
    with pytest.raises(JustirecError, match=r"cut\.json\.gz: the compressed file is truncated"):
        cli("label", tmp_path / "cut.json.gz", "--out", run)
    assert {file: file.read_bytes() for file in before} == before


def test_no_interface_uses_a_model_that_learned_from_a_forgotten_review(expanding_run, cli, tmp_path):
    run, kept = (shutil.copytree(expanding_run, tmp_path / name) for name in ("run", "kept"))
    justifier, expander = Justifier.load(run), Expander.load(run, "expansionnet")
    assert "ref2seq" in cli("forget", run, "--user", "u001")
    for use in (lambda: justifier.justify(None, ["cafe01"], model="ref2seq"), lambda: expander.expand(["warm soup"])):
        with pytest.raises(JustirecError, match="train"):
            use()
    assert justifier.justify(None, ["cafe01"])[0].text

    cli("forget", kept, "--user", "u001", "--keep-models")
    assert Expander.load(kept, "expansionnet").expand(["warm soup"])
