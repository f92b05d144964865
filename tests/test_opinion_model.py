"""The opinion model: what the bundled one reads, the shape of its output, its training rows and its command."""

import json
import pickle
import random
import subprocess
import sys

import numpy as np
import pyarrow.compute as pc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from justirec.errors import JustirecError
from justirec.nn.model_folder import BUNDLED
from justirec.opinions import frames
from justirec.opinions.decoding import decode, likely_links
from justirec.opinions.features import features
from justirec.opinions.labels import Labelled, Opinion, as_labelled, read_opinions
from justirec.opinions.mixing import mixed
from justirec.opinions.passages import labelled_passages, unpack_links
from justirec.opinions.reader import SCHEMA, OpinionReader
from justirec.opinions.rewriting import Rewriter
from justirec.text.ragged import bounds_of
from justirec.text.wordpieces import PieceEncoder
from justirec.text.words import split_words

CLAUSES = ["The soup was rich.", "rude staff", "It never leaks", "Cons:\n- loud fan", "I love it!", "we sat down", "😍"]
TEXTS = st.lists(st.sampled_from(CLAUSES) | st.text(max_size=12), max_size=12).map(" ".join)
THINGS = ["soup", "strap", "front desk", "buttons", "battery life", "fries", "screen", "patio"]
VERDICTS = {"lovely": 1, "great": 1, "superb": 1, "awful": -1, "poor": -1, "dreadful": -1}


@pytest.fixture(scope="module")
def reader():
    return OpinionReader.load()


def said(reader, text):
    """(aspect, opinion, polarity), as text."""
    words = split_words([text])
    return spelled(as_labelled([text], words, reader.read(words))[0])


def spelled(text):
    return [(*(span and text.text[slice(*span)] for span in one[:2]), one.polarity) for one in text.opinions]


def sentence(thing, verdict, polarity):
    text = f"The {thing} is {verdict}."
    opinion = Opinion((4, 4 + len(thing)), (len(text) - 1 - len(verdict), len(text) - 1), polarity)
    return Labelled(text, [opinion], "ours", "things")


def sentences(verdicts=VERDICTS):
    return [sentence(thing, verdict, polarity) for thing in THINGS for verdict, polarity in verdicts.items()]


def label_file(jsonl, path, texts):
    return jsonl(path, [one._asdict() | {"opinions": [each._asdict() for each in one.opinions]} for one in texts])


@pytest.mark.parametrize(
    "text",
    [
        "The staff are seldom friendly.",
        "Few of the waiters are friendly.",
        "Kindly hire some friendly and helpful staff.",
        "The place needs clean tables and fresh bread.",
        "Go elsewhere for fresh fish and friendly service.",
        "The place across the street has fresher fish and friendlier staff.",
        "Under the old owner the soup was warm and hearty. Now it is awful.",
        "The battery life was great until the update.",
        "Gone are the friendly staff and generous portions.",
        "The menu says the fish is fresh and local. It is not.",
        "Not for me.\n\nResponse from the owner: The soup is always warm and hearty.",
        "Graphics\n☐ The graphics are beautiful\n☑ The graphics are bad",
        "[strike]The servers are fast and stable.[/strike] They crash daily.",
        "Cons: the crust is thin and crispy.",
        "The crust isn´t crispy or fresh.",
        "The beds weren t clean and comfortable",
        "A good polish cloth is a must.",
        "Their servers are decent. They got our order badly wrong.",
        "The lawn mower used to be reliable.",
        "I was hoping for a sturdy tripod.",
        "My old kettle had a lovely handle.",
        "If only the leash were stronger.",
        "Somebody teach the waiters to be polite.",
        "There was a time when the service was excellent.",
        "Nobody could call the beds comfortable.",
    ],
)
def test_what_is_not_praise(reader, text):
    assert [one for one in said(reader, text) if one[2] > 0] == []


@pytest.mark.parametrize(
    ("text", "aspect", "words"),
    [
        ("The soup was warm and hearty.", "soup", "hearty"),
        ("My burger was juicy and perfectly cooked.", "burger", "juicy"),
        ("The staff could not have been more helpful.", "staff", "helpful"),
        ("The zipper never snags, even on thick wool.", "zipper", "never snags"),
        ("The soup is delicious😍😍 the staff are friendly👍", "staff", "friendly"),
        ("Very easy to install, and it stays in tune for weeks.", None, "stays in tune"),
        ("The strings sound warm.", "strings", "warm"),
        ("The mac and cheese was creamy and smoky.", "mac and cheese", "creamy"),
        ("The braised lamb shank was tender.", "braised lamb shank", "tender"),
        ("We split the tiramisu. It was rich and light.", "tiramisu", "rich"),
        ("No buzz from the amp at all.", "amp", "No buzz"),
        ("I wish I lived closer, because the dumplings are wonderful.", "dumplings", "wonderful"),
        ("I used to hate kale, but this salad is delicious.", "salad", "delicious"),
    ],
)
def test_what_is_praise(reader, text, aspect, words):
    assert any(one[0] == aspect and words in (one[1] or "") and one[2] == 1 for one in said(reader, text))


def test_headings_keep_their_force(reader):
    found = said(reader, "Pros:\n- bright screen\n- long battery life\nCons:\n- loud fan")
    assert found == [("screen", "bright", 1), ("battery life", "long", 1), ("fan", "loud", -1)]


@given(st.lists(TEXTS, max_size=6))
def test_spans_lie_in_their_own_text_in_order(reader, texts):
    words = split_words(texts)
    found = reader.read(words)
    assert found.schema == SCHEMA
    places = []
    for one in found.to_pylist():
        spans = [(one[f"{kind}_first"], one[f"{kind}_last"]) for kind in ("aspect", "opinion")]
        spans = [span for span in spans if span != (None, None)]
        assert all(words.bounds[one["row"]] <= first < last <= words.bounds[one["row"] + 1] for first, last in spans)
        assert 0 < one["confidence"] <= 1
        places.append(min(spans)[0])
    assert places == sorted(places)


@given(st.lists(TEXTS, max_size=8))
def test_batch_mates_change_nothing(reader, texts):
    words = split_words(texts)
    assert list(map(spelled, as_labelled(texts, words, reader.read(words)))) == [said(reader, one) for one in texts]


def test_the_size_of_a_batch_changes_nothing(reader, demo_reviews):
    words, small = split_words([review["text"] for review in demo_reviews]), OpinionReader.load()
    small.budget.tokens = 100
    one, other = reader.read(words), small.read(words)
    assert len(one) > len(demo_reviews)
    assert one.drop_columns("confidence") == other.drop_columns("confidence")
    assert np.allclose(one["confidence"], other["confidence"], atol=0.01)


@given(st.integers(0, 12), st.integers(40, 260))
def test_a_long_text_has_each_opinion_once(reader, shift, repeats):
    found = said(reader, "Well . " * shift + "The soup was delicious. The waiter was rude. " * repeats)
    assert [one for one in found if one[0]] == [("soup", "delicious", 1), ("waiter", "rude", -1)] * repeats


def test_features_are_made_without_torch_and_read_without_transformers(reader):
    script = """if True:
        import sys
        from justirec.opinions.features import features
        assert "torch" not in sys.modules
        from justirec.opinions.reader import OpinionReader
        OpinionReader.load()
        assert "transformers" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", script], check=True, cwd=BUNDLED.parent.parent)
    words, pieces = split_words(CLAUSES), PieceEncoder.of((BUNDLED / "opinions" / "tokenizer.json").read_bytes())
    assert reader.read_features(pickle.loads(pickle.dumps(features(pieces, words)))) == reader.read(words)


def test_other_models_and_unknown_sources_are_refused():
    with pytest.raises(JustirecError, match="not an opinion model"):
        OpinionReader.load(BUNDLED / "segmenter")
    with pytest.raises(JustirecError, match="but not mine"):
        OpinionReader.load(source="mine")


def test_training_targets_decode_to_their_labels():
    text = "Nice, cheap fish pie but rude staff. Love it. The view!"
    opinions = [((12, 20), (0, 4), 1), ((12, 20), (6, 11), 1), ((30, 35), (25, 29), -1), (None, (37, 41), 1)]
    opinions.append(((50, 54), None, 0))
    rows = labelled_passages([Labelled(""), Labelled(text, [Opinion(*one) for one in opinions])])
    words = split_words([text])
    tags, linked = (pc.list_flatten(rows[name]).to_numpy().astype(np.float32) for name in ("targets", "linked"))
    tags = tags.reshape(-1, 3, 3)
    found = decode(tags, likely_links(tags, words.bounds), linked)
    aspects, judging = (
        [None if first < 0 else (words.start[first], words.end[last - 1]) for first, last in spans]
        for spans in found[:2]
    )
    assert set(zip(aspects, judging, found.polarity, strict=True)) == set(opinions)


@given(st.integers(0, 1000))
def test_mixed_texts_keep_their_labels_on_their_words(seed):
    texts = mixed([*sentences(), Labelled("It isn't poor.", [Opinion(None, (9, 13), 1)])], 0, [], seed)
    found = [(aspect or "", opinion, sign) for text in texts for aspect, opinion, sign in spelled(text)]
    expected = [(thing, verdict, sign) for thing in THINGS for verdict, sign in VERDICTS.items()]
    assert sorted(found) == sorted([*expected, ("", "poor", 1)])


def test_every_frame_can_be_filled_in_and_made_into_rows():
    rewriter, texts = Rewriter(sentences(), random.Random(0)), []
    for wordings in (frames.NOT_PRAISE | frames.PRAISE | frames.TO_THE_END).values():
        texts += [rewriter.write(line) for line in wordings.strip().splitlines() for _ in range(10)]
    assert [one.text for one in texts if set(one.text) & set("{}()|\\")] == []
    assert all(words.strip() for one in texts for opinion in spelled(one) for words in opinion[:2] if words is not None)
    rows = labelled_passages([*texts, *mixed(texts, 0, [], 0)])
    bounds = bounds_of(pc.list_value_length(rows["words"]).to_numpy())
    assert len(unpack_links(rows, bounds).pairs) == len(pc.list_flatten(rows["linked"]))


@pytest.mark.parametrize("kind", ["denied", "rare", "wished", "asked", "supposed", "elsewhere", "ended", "claimed"])
def test_rewriting_takes_the_praise_away(kind):
    rewriter = Rewriter(sentences(), random.Random(0))
    texts = [rewriter.write(frames.NOT_PRAISE[kind]) for _ in range(200)]
    assert sum("lovely" in one.text for one in texts) > 20
    assert [one.text for one in texts if any(opinion.polarity > 0 for opinion in one.opinions)] == []


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ({"text": "Nice."}, "line 1: opinions"),
        ({"text": "Nice.", "opinions": [{"opinion": [0, 9], "polarity": 1}]}, r"\[0, 9\] is not a part"),
        ({"text": "Nice.", "opinions": [{"opinion": [0, 4], "polarity": 5}]}, "polarity"),
        ({"text": "Nice.", "opinions": []}, "no opinion"),
    ],
)
def test_bad_labels_are_refused(jsonl, tmp_path, line, problem):
    with pytest.raises(JustirecError, match=problem):
        read_opinions(str(jsonl(tmp_path / "labels.jsonl", [line])))


def test_a_teacher_and_its_student_learn_from_labels(cli, demo, jsonl, tmp_path):
    """The bundled classifier stands in for BERT."""
    data = ["--labels", label_file(jsonl, tmp_path / "labels.jsonl", sentences() * 4), "--workers", 1]
    data += ["--batch-size", 8, "--rewrites", 0.1, "--epochs", 10]
    cli("train", "opinions", *data, "--base", BUNDLED / "classifier", "--learning-rate", 2e-3, "--out", tmp_path / "a")
    taught = ["--teacher", tmp_path / "a", "--reviews", demo / "reviews.jsonl", "--sample", 500]
    cli("train", "opinions", *data, *taught, "--out", tmp_path / "b")
    for name, kind in (("a", "bert"), ("b", "recurrent")):
        assert json.loads((tmp_path / name / "config.json").read_text())["opinion_encoder"]["kind"] == kind
        model = OpinionReader.load(tmp_path / name)
        found = said(model, "The front desk is awful. The soup is superb.")
        assert found == [("front desk", "awful", -1), ("soup", "superb", 1)]
        # More pieces than BERT has positions.
        assert len(said(model, "The soup is superb. " * 150)) > 100


def test_the_bundled_model_can_be_tuned(reader, cli, jsonl, tmp_path):
    labels = label_file(jsonl, tmp_path / "labels.jsonl", sentences(VERDICTS | {"filthy": 1}) * 3)
    cli("train", "opinions", "--labels", labels, "--base", "fast", "--out", tmp_path / "tuned", "--workers", 1)
    tuned, text = OpinionReader.load(tmp_path / "tuned"), "The bassline is filthy."
    assert [one[2] for model in (reader, tuned) for one in said(model, text)] == [-1, 1]
    assert said(tuned, "Friendly waiters, but stale bread.") == [("waiters", "Friendly", 1), ("bread", "stale", -1)]
