"""Changing a finished run: new settings, new files and forgotten reviews."""

import json
import os
import shutil

import numpy as np
import pyarrow.parquet as pq
import pytest
from safetensors.torch import load_file, save_file

from justirec import Justifier, JustirecError, Labeller
from justirec.classifiers import cascade
from justirec.labelling import rescoring, sequence
from justirec.nn.model_folder import BUNDLED
from justirec.store.storage import Location

SECRET = "The armadillo stew is delicious and the armadillo stew is huge."


def rows(run, table):
    return pq.read_table(run / table).to_pylist()


def spans(run):
    return {(row["review_id"], row["start"]) for row in rows(run, "justifications")}


def written(run, *tables):
    return {file: file.stat().st_mtime_ns for table in tables for file in (run / table).iterdir()}


def everything(run):
    """All the text that a run's files hold."""
    files = [file for file in run.rglob("*") if file.is_file() and file.suffix != ".safetensors"]
    read = (pq.read_table(f).to_pylist() if f.suffix == ".parquet" else f.read_bytes() for f in files)
    return repr(list(read))


@pytest.fixture
def cli(cli):
    """One worker starts sooner than two."""
    return lambda *arguments: cli(*arguments, "--workers", 1)


@pytest.fixture
def run(demo_run, tmp_path):
    return shutil.copytree(demo_run, tmp_path / "run")


@pytest.fixture(scope="module")
def other_classifier(tmp_path_factory):
    """The bundled one with noise in its last layers: it mostly agrees, as a teacher does with its student."""
    folder = shutil.copytree(BUNDLED / "classifier", tmp_path_factory.mktemp("other") / "model")
    weights, noise = load_file(folder / "model.safetensors"), np.random.default_rng(0)
    pooler = weights["bert.pooler.dense.weight"]
    pooler += pooler.new_tensor(noise.normal(0, float(pooler.std()), pooler.shape))
    weights["classifier.bias"][0] += 0.5
    save_file(weights, folder / "model.safetensors")
    return folder


def test_a_new_threshold_reuses_the_scores_and_outdates_the_rest(run, cli):
    before, files = spans(run), written(run, "reviews", "segments", "scores")
    scores = sorted(row["score"] for row in rows(run, "justifications"))
    threshold = round(scores[len(scores) // 2], 3)
    printed = cli("relabel", run, "--threshold", threshold)
    assert written(run, "reviews", "segments", "scores") == files
    assert sorted(row["score"] for row in rows(run, "justifications")) == [s for s in scores if s >= threshold]
    assert f"gained: 0 justifications\nlost: {len(before - spans(run)):,} justifications\n  0." in printed
    assert "out of date: dataset, ref2seq, evaluate" in printed
    with pytest.raises(JustirecError, match="justirec dataset"):
        cli("train", "ref2seq", run)


def test_a_new_classifier_skips_segmentation_and_a_cascade_follows_it(run, cli, other_classifier, monkeypatch):
    for module in (cascade, rescoring):
        monkeypatch.setattr(module, "SAMPLE", 1000)
    fast, files = spans(run), written(run, "reviews", "segments")
    cascaded = shutil.copytree(run, run.parent / "cascaded")
    printed = cli("relabel", run, "--classifier", other_classifier)
    slow = spans(run)
    assert written(run, "reviews", "segments") == files
    assert f"gained: {len(slow - fast):,} " in printed
    assert f"lost: {len(fast - slow):,} " in printed

    files = written(cascaded, "segments", "scores")
    cli("relabel", cascaded, "--classifier", other_classifier, "--cascade")
    counts = json.loads((cascaded / "manifest.json").read_text())["stages"]["label"]["counts"]
    assert len(spans(cascaded) ^ slow) <= 0.01 * counts["scored"] < len(fast ^ slow)
    assert 0 < counts["rescored"] < 0.6 * counts["scored"]
    reviews = rows(cascaded, "reviews")
    labelled = Labeller.from_run(cascaded).label([review["text"] for review in reviews])
    here = {(review["review_id"], edu.start) for review, edus in zip(reviews, labelled, strict=True) for edu in edus}
    assert len(here ^ spans(cascaded)) <= 0.002 * counts["scored"]

    known = [row["score"] for row in rows(cascaded, "rescores")]
    cli("relabel", cascaded, "--threshold", 0.8)
    assert written(cascaded, "segments", "scores") == files
    assert all(old in (None, new["score"]) for old, new in zip(known, rows(cascaded, "rescores"), strict=True))
    assert min(row["score"] for row in rows(cascaded, "justifications")) >= 0.8


def test_old_labels_stand_until_the_swap_and_whoever_comes_next_finishes_it(run, cli, monkeypatch):
    before, move = rows(run, "justifications"), Location.move_to

    def interrupted(*_, **__):
        raise OSError("interrupted")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="interrupted"):
        patch.setattr(sequence, "swap", interrupted)
        cli("relabel", run, "--threshold", 0.9)
    assert rows(run, "justifications") == before
    assert Justifier.load(run).justify("u001", ["cafe01"])[0].text

    moves = iter([move, move])
    with monkeypatch.context() as patch, pytest.raises(OSError, match="interrupted"):
        patch.setattr(Location, "move_to", lambda *files: next(moves, interrupted)(*files))
        cli("relabel", run, "--threshold", 0.8)
    assert Justifier.load(run).justify("u001", ["cafe01"])[0].text
    cli("relabel", run, "--threshold", 0.8)
    assert rows(run, "justifications") == [row for row in before if row["score"] >= 0.8]
    assert not (run / ".pending").exists()


def test_files_are_added_edited_and_removed_one_by_one(cli, demo_reviews, jsonl, tmp_path):
    run, first = tmp_path / "run", jsonl(tmp_path / "a.jsonl", demo_reviews[:40])
    cli("label", first, "--out", run)
    alone, files = spans(run), written(run, "reviews", "segments", "scores")
    second = jsonl(tmp_path / "b.jsonl", [{"review_id": "new", "text": "The soup is rich and very tasty."}])
    cli("label", first, second, "--out", run)
    assert files.items() < written(run, "reviews", "segments", "scores").items()
    assert spans(run) == alone | {("new", 0)}

    # The same size and the same date, as some copying tools leave them.
    stat = second.stat()
    second.write_text(second.read_text().replace("rich and very tasty", "cold and very stale"))
    os.utime(second, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    cli("label", second, "--out", run, "--replace")
    assert [row["text"] for row in rows(run, "reviews")] == ["The soup is cold and very stale."]
    assert spans(run) == set()


def test_forgetting_leaves_no_trace_and_survives_a_rerun(run, cli, demo, demo_job, jsonl, tmp_path):
    secrets = [{"review_id": f"s{n}", "user_id": "shy-person", "item_id": "stall", "text": SECRET * n} for n in (1, 2)]
    copies = [{"review_id": f"c{n}", "user_id": "u001", "item_id": f"cafe0{n}", "text": "Wombat pie!"} for n in (1, 2)]
    stays = {"review_id": "stays", "user_id": "u002", "item_id": "cafe01", "text": "The soup is rich and very tasty."}
    broken = {"user_id": "shy-person", "text": ["armadillo"]}
    more = jsonl(tmp_path / "more.jsonl", [*secrets, broken, *copies, stays])
    label = ["label", demo / "reviews.jsonl", more, "--out", run, *demo_job[3][:2], *demo_job[3][-2:]]
    cli(*label)
    assert "armadillo" in Justifier.load(run).justify(None, ["stall"], aspect="armadillo stew")[0].evidence[0].text
    kept = [row for row in rows(run, "justifications") if row["user_id"] != "shy-person"]

    with pytest.raises(JustirecError, match="no user 'nobody'"):
        cli("forget", run, "--user", "nobody", "--review", "stays")
    printed = cli("forget", run, "--user", "shy-person", "--review", "c1")
    assert "Forgot 4 reviews" in printed
    for _ in range(2):
        assert not any(trace in everything(run).lower() for trace in ("armadillo", "shy-person", "wombat"))
        assert rows(run, "justifications") == kept
        more.touch()
        files = written(run, "segments", "scores")
        cli(*label)
        assert written(run, "segments", "scores") == files
    assert not (run / "dataset").exists()


def test_a_replacing_labelling_leaves_nothing_of_what_it_removes(run, cli, demo, demo_reviews, jsonl, tmp_path):
    fewer = jsonl(tmp_path / "fewer.jsonl", [row for row in demo_reviews if row["user_id"] != "u078"])
    assert "u078" in everything(run / "dataset")
    cli("label", fewer, "--out", run, "--replace")
    assert not any("u078" in everything(run / folder) for folder in ("reviews", "tastes", "dataset", "datasets"))
    # Its words may live on in the weights, so it can still be forgotten.
    cli("forget", run, "--user", "u078")
    assert "u078" not in everything(run)
