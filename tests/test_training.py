"""The commands that make the bundled models, at toy size, on Ray Train. The bundled student stands in for BERT."""

import json
import re

import numpy as np
import pyarrow.parquet as pq
import pytest

from justirec import Labeller
from justirec.nn.model_folder import BUNDLED

BASE = BUNDLED / "classifier"
# A rule that no bundled model knows, so that passing shows learning.
TOPIC = "pancakes"


@pytest.fixture(scope="module")
def sentences(demo_reviews):
    return sorted({s for review in demo_reviews for s in re.split(r"(?<=[.!]) ", review["text"])})


@pytest.fixture(scope="module")
def classifier(cli, sentences, tmp_path_factory):
    folder = tmp_path_factory.mktemp("classifier")
    (folder / "labels.tsv").write_text("".join(f"{text}\t{TOPIC in text}\n" for text in sentences))
    options = ["--base", BASE, "--learning-rate", 2e-3, "--epochs", 12, "--frozen", 0.5, "--folds", 2]
    printed = cli("train", "classifier", "--labels", folder / "labels.tsv", "--out", folder / "model", *options)
    assert float(re.search(r"f1 ([\d.]+)", printed)[1]) > 0.9
    return folder / "model"


@pytest.fixture(scope="module")
def labelled(classifier, cli, demo):
    cli("label", demo / "reviews.jsonl", "--out", classifier.parent / "run", "--classifier", classifier, "--workers", 1)
    return classifier.parent / "run"


def test_a_trained_classifier_labels_a_corpus(labelled):
    kept = pq.read_table(labelled / "justifications")["text"].to_pylist()
    assert len(kept) > 10
    assert all(TOPIC in text for text in kept)


def test_table_2(sentences, cli, demo_reviews, jsonl, tmp_path):
    reviews = jsonl(tmp_path / "reviews.jsonl", [*demo_reviews, *[{"text": "Awful.", "stars": 1}] * 10])
    files = []
    for number, part in enumerate(("labels", "dev", "test")):
        (tmp_path / part).write_text("".join(f"{text}\t{TOPIC in text}\n" for text in sentences[number::3]))
        files += [f"--{part}", tmp_path / part]
    options = ["--out", tmp_path / "out", "--seeds", 1, "--base", BASE, "--rated", 20, "--workers", 1]
    table = cli("compare", reviews, *files, *options, "--classifier", "mine=fast")
    f1 = {cells[1].strip(): float(cells[3]) for cells in (line.split("|") for line in table.splitlines()[2:])}
    assert list(f1) == ["bow-xgboost", "cnn", "lstm-maxpool", "bert", "bert-sa:1-epoch", "bert-sa:3-epochs", "mine"]
    assert f1["bow-xgboost"] > 0.8 > max(f1["bert-sa:3-epochs"], f1["mine"])


def test_a_student_follows_its_teacher(classifier, sentences, cli, labelled, tmp_path):
    options = ["--base", BASE, "--epochs", 5, "--batch-size", 16, "--workers", 1]
    cli("train", "student", labelled, "--teacher", classifier, "--out", tmp_path / "student", *options)
    student = Labeller.load(classifier=tmp_path / "student")
    kept = np.array(student.score(sentences)) >= student.threshold
    wanted = np.array([TOPIC in text for text in sentences])
    assert kept[wanted].mean() > 0.8
    assert kept[~wanted].mean() < 0.05


def test_a_segmenter_and_its_student_learn_where_to_cut(cli, demo, demo_reviews, jsonl, tmp_path):
    def starts(text):
        return [0, *(match.end() for match in re.finditer(r"[.!] | (?=and )", text))]

    texts = [review["text"] for review in demo_reviews]
    documents = [{"text": text, "edu_starts": starts(text), "sentence_starts": [0]} for text in texts]
    sentence = {"doc": "d", "text": "Nice soup.", "words": ["Nice", "soup", "."], "upos": ["ADJ", "NOUN", "PUNCT"]}
    data = ["--edus", jsonl(tmp_path / "train.jsonl", documents[:150]), "--workers", 1, "--batch-size", 8]
    data += [
        "--dev",
        jsonl(tmp_path / "dev.jsonl", documents[150:170]),
        "--syntax",
        jsonl(tmp_path / "pos.jsonl", [sentence]),
    ]
    cli("train", "segmenter", *data, "--base", BASE, "--learning-rate", 2e-3, "--out", tmp_path / "teacher")
    taught = ["--teacher", tmp_path / "teacher", "--reviews", demo / "reviews.jsonl", "--sample", 3000, "--epochs", 2]
    cli("train", "segmenter", *data, *taught, "--out", tmp_path / "student")
    unseen = [*texts[-20:], " ".join(texts[-60:])]
    for name in ("teacher", "student"):
        assert json.loads((tmp_path / name / "training.json").read_text())["best"]["f1"] > 0.95
        for text, spans in zip(unseen, Labeller.load(segmenter=tmp_path / name).segment(unseen), strict=True):
            assert len({span.start for span in spans} ^ set(starts(text))) <= 0.1 * len(spans) + 1
