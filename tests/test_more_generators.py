"""The other datasets and generators, through the commands and a real Ray."""

import json
import shutil
from dataclasses import asdict

import pyarrow.parquet as pq
import pytest

from justirec import Expander, Justifier, JustirecError
from justirec.config import Compute
from justirec.evaluation.outputs import held_out_voices
from justirec.store.run_folder import RunFolder
from justirec.workflow.stages import Stages


def rows(run, table):
    return pq.read_table(run / table).to_pylist()


def test_training_goes_on_from_its_checkpoint_when_a_worker_dies(expanding_run):
    run = expanding_run
    record = json.loads((run / "models/expansionnet/training.json").read_text())
    assert record["resumed_at_step"] > 0
    assert [epoch["epoch"] for epoch in record["history"]][:4] == [1, 2, 3, 4]
    assert record["history"][-1]["perplexity"] < record["history"][0]["perplexity"]
    assert b"dev/perplexity" in (run / "models/expansionnet/events.out.tfevents.justirec").read_bytes()


def test_a_run_expands_with_no_training(demo_run, cli):
    draft = cli("expand", demo_run, "--phrase", "great recipes", "too many ads").strip()
    assert draft == Expander.load(demo_run).expand(["great recipes", "too many ads"], "u001", "cafe01")
    assert "recipes" in draft and draft.endswith("too many ads.")
    with pytest.raises(JustirecError, match="train expansionnet"):
        Expander.load(demo_run, "expansionnet")


def test_expansionnet_writes_a_draft_on_request(expanding_run, cli):
    run = expanding_run
    expander, phrases = Expander.load(run, "expansionnet"), ["--phrase", "warm soup", "friendly staff"]
    draft = cli("expand", run, *phrases, "--item", "cafe01", "--model", "expansionnet").strip()
    assert draft == expander.expand(["warm soup", "friendly staff"], item_id="cafe01")
    assert draft[0].isupper() and draft[-1] in ".!"
    assert len({expander.expand(["warm soup"], "nobody", "nowhere", seed=seed) for seed in (1, 2, 2)}) == 2
    with pytest.raises(JustirecError, match="phrase"):
        expander.expand([" "])


def test_both_papers_are_evaluated(expanding_run, cli, tmp_path):
    run = shutil.copytree(expanding_run, tmp_path / "run")
    kept = (run / "outputs/ref2seq.parquet").stat().st_mtime_ns
    assert "| expansionnet" in cli("evaluate", run)
    assert (run / "outputs/ref2seq.parquet").stat().st_mtime_ns == kept
    metrics = json.loads((run / "metrics.json").read_text())["models"]
    assert list(metrics) == ["lexrank", "ref2seq", "ref2seq:top-k", "ref2seq:personal", "expansionnet"]
    assert 0 < metrics["expansionnet"]["aspects_covered"] <= metrics["expansionnet"]["aspects_real"] <= 4
    assert metrics["ref2seq:top-k"]["distinct_2"] > metrics["ref2seq"]["distinct_2"]
    splits = [{row["voice"] for row in rows(run, f"datasets/2018/{split}")} for split in ("train", "dev", "test")]
    assert sum(map(len, splits)) == len(set.union(*splits)) > 700
    assert [len(split) / 720 for split in splits] == pytest.approx([0.8, 0.1, 0.1], abs=0.04)


def test_any_generator_can_answer_and_only_on_request_unchecked(expanding_run):
    justifier, items = Justifier.load(expanding_run), ["cafe01", "cafe02", "cafe03"]
    assert {answer.kind for answer in justifier.justify("u001", items, model="lexrank")} <= {"quote", "generated"}
    assert all(answer.checked and answer.evidence for answer in justifier.justify("u001", items, model="expansionnet"))
    raw = justifier.justify("u001", items, model="ref2seq:top-k", seed=3, unchecked=True)
    assert [(answer.checked, answer.evidence, answer.model) for answer in raw] == [(False, [], "ref2seq:top-k")] * 3


def test_whole_reviews_share_the_test_rows_and_hold_out_the_same_reviews(demo_run, cli, tmp_path):
    run = shutil.copytree(demo_run, tmp_path / "run")
    with Stages(folder := RunFolder.open(run, "dataset"), Compute()) as stages:
        stages.dataset(0, "dataset:review")
    held, texts = (
        set(held_out_voices(folder).to_pylist()),
        {row["review_id"]: row["text"] for row in rows(run, "reviews")},
    )
    train, test = rows(run, "datasets/review/train"), rows(run, "datasets/review/test")
    assert sorted(row["text"] for row in test) == sorted(row["text"] for row in rows(run, "dataset/test"))
    assert held.isdisjoint(row["voice"] for row in train)
    assert all(row["text"] == texts[row["review_id"]] for row in train)
    assert {text for row in test for text in row["item_references"]} <= {row["text"] for row in train}


def test_tips_come_from_their_file_and_none_is_on_a_held_out_item(demo_run, demo_reviews, jsonl, cli, tmp_path):
    run = shutil.copytree(demo_run, tmp_path / "run")
    tips = [review | {"text": f"Tip {review['review_id']}: {review['text'][:40].strip()}"} for review in demo_reviews]
    with Stages(RunFolder.open(run, "dataset"), Compute()) as stages:
        stages.to_train(None, [str(jsonl(tmp_path / "tips.jsonl", tips))])
        stages.dataset(0, "dataset:tip")
    train, held = rows(run, "datasets/tip/train"), rows(run, "dataset/dev") + rows(run, "dataset/test")
    assert len(train) > 100
    assert {row["text"] for row in train} <= {tip["text"] for tip in tips}
    assert not {(row["user_id"], row["item_id"]) for row in train} & {(row["user_id"], row["item_id"]) for row in held}


def test_pairs_in_bulk_get_their_slates_answers(demo_run, cli, tmp_path):
    pairs = [("u001", "cafe01"), ("007", "cafe02"), ("u001", "cafe01"), ("", "cafe03"), ("u001", "nowhere")]
    (tmp_path / "pairs.csv").write_text("user_id;item_id\n" + "".join(f"{user};{item}\n" for user, item in pairs))
    cli("justify", demo_run, "--pairs", tmp_path / "pairs.csv", "--out", tmp_path / "out")
    found, justifier = sorted(rows(tmp_path, "out"), key=lambda row: row["row"]), Justifier.load(demo_run)
    assert [(row.pop("user_id") or "", row["item_id"]) for row in found] == pairs
    for user, places in (("u001", [0, 2, 4]), ("007", [1]), (None, [3])):
        answers = justifier.justify(user, [pairs[place][1] for place in places])
        assert [found[place] for place in places] == [
            asdict(a) | {"row": p, "version": justifier.version} for a, p in zip(answers, places, strict=True)
        ]
    with pytest.raises(JustirecError, match="choose another --out"):
        cli("justify", demo_run, "--pairs", tmp_path / "pairs.csv", "--out", tmp_path)
