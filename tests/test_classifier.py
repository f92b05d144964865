"""The fast path gives what plain transformers code gives."""

import numpy as np
import pyarrow as pa
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from justirec import JustirecError
from justirec.classifiers.classifier import Classifier
from justirec.classifiers.encoding import MAX_PIECES
from justirec.nn.model_folder import BUNDLED, TOKENIZER

STUDENT = BUNDLED / "classifier"
EDUS = [
    "",
    "Fine.",
    "The soup is rich",
    "The soup is rich",
    "Unbelievably crunchy tempura, with 3 dips!",
    "ramen " * 300,
]
EDUS += [f"table {number} has a {'very ' * (number % 7)}nice view" for number in range(300)]
SIZES = {
    "vocab_size": 30522,
    "hidden_size": 32,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "intermediate_size": 48,
}
cuda = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))


def plain_scores(folder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(STUDENT)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32).eval()
    with torch.no_grad():
        batch = tokenizer(EDUS, padding=True, truncation=True, max_length=MAX_PIECES, return_tensors="pt")
        return model(**batch).logits.softmax(-1)[:, 1].numpy()


def random_model(folder, kind, **config):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **SIZES, initializer_range=0.3, **config)
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    (folder / TOKENIZER).write_bytes((STUDENT / TOKENIZER).read_bytes())
    return folder


@pytest.mark.parametrize("device", ["cpu", cuda])
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.05)])
def test_the_student(monkeypatch, device, dtype, tolerance):
    monkeypatch.setattr("justirec.classifiers.classifier.best_device", lambda: torch.device(device))
    assert Classifier.load(dtype=dtype).score(EDUS) == pytest.approx(plain_scores(STUDENT), abs=tolerance)


@pytest.mark.parametrize("kind", ["bert", "electra"])
def test_other_encoders(tmp_path, kind):
    expected = plain_scores(random_model(tmp_path, kind))
    assert expected.std() > 0.01
    assert Classifier.load(tmp_path).score(EDUS) == pytest.approx(expected, abs=1e-4)


def test_folders_that_hold_something_else(tmp_path):
    with pytest.raises(JustirecError, match="two-label"):
        Classifier.load(random_model(tmp_path, "bert", num_labels=5))
    with pytest.raises(JustirecError, match="not a classifier"):
        Classifier.load(BUNDLED / "segmenter")
    (random_model(tmp_path, "bert") / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(JustirecError, match="cannot load"):
        Classifier.load(tmp_path)


@given(
    st.lists(st.text(st.sampled_from("ab .,'é中\t\x00[]SEP") | st.characters(codec="utf-8"), max_size=30), max_size=5)
)
def test_pieces_equal_the_tokenizers(labeller, texts):
    encoder = labeller.scorer.pieces
    ids, lengths = encoder.texts(pa.array(texts, pa.string()), MAX_PIECES)
    expected = [encoding.ids for encoding in encoder.tokenizer.encode_batch(texts)]
    assert (ids.tolist(), lengths.tolist()) == ([n for row in expected for n in row], list(map(len, expected)))


def test_a_typed_marker_is_text(labeller):
    separator = Tokenizer.from_file(str(STUDENT / TOKENIZER)).token_to_id("[SEP]")
    assert np.count_nonzero(labeller.scorer.pieces.texts(pa.array(["a [SEP] b"]), MAX_PIECES)[0] == separator) == 1


@pytest.mark.parametrize(
    ("raw", "tokenised"),
    [
        ("You can’t beat what's on the menu!", "You ca n't beat what 's on the menu !"),
        ('You cannot miss the "big" bowl (really).', "You can not miss the `` big '' bowl ( really ) ."),
        ("It's gonna be tasty, too", "It 's gon na be   tasty , too"),
    ],
)
def test_raw_and_tokenised_spellings_score_alike(labeller, raw, tokenised):
    assert labeller.score([raw]) == labeller.score([tokenised])
