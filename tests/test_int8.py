"""The bundled models in int8 say what they say in fp32, and the same in any batch."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from justirec.classifiers.classifier import Classifier
from justirec.nn.hardware import scoring_dtype
from justirec.opinions.features import features
from justirec.opinions.int8 import Int8Network
from justirec.opinions.network import OpinionNetwork
from justirec.opinions.reader import OpinionReader
from justirec.opinions.recurrent import RecurrentEncoder
from justirec.segmenter.features import word_features
from justirec.segmenter.segmenter import Segmenter
from justirec.text.words import split_words

pytestmark = pytest.mark.skipif(
    torch.cuda.is_available() or scoring_dtype(torch.device("cpu"), 128, True) != torch.int8,
    reason="int8 is for a processor with AVX2 and no GPU",
)


@pytest.fixture(scope="module")
def texts(demo_reviews):
    return [review["text"] for review in demo_reviews[:150]] + ["\u200b", "Fine"]


def segmenter_logits(segmenter, texts):
    words = split_words(texts)
    return segmenter.logits(words.bounds, *word_features(segmenter.pieces, words.forms, words.form, words.gap))


def word_tags(reader, texts):
    return reader.believe(features(reader.pieces, split_words(texts))).tags


@pytest.mark.parametrize(
    ("model", "outputs", "tolerance"),
    [(Segmenter, segmenter_logits, 0.05), (OpinionReader, word_tags, 0.002), (Classifier, Classifier.score, 0.01)],
)
def test_near_fp32_and_alike_in_any_batch(texts, model, outputs, tolerance):
    rounded = model.load()
    together = outputs(rounded, texts)
    assert 0 < np.abs(together - outputs(model.load(dtype=torch.float32), texts)).mean() < tolerance
    apart = [outputs(rounded, part) for part in (texts[:1], texts[1:40], texts[40:])]
    assert np.allclose(np.concatenate(apart), together, atol=1e-5)


def test_links_and_more_layers(labeller, texts):
    torch.manual_seed(0)
    network = OpinionNetwork(RecurrentEncoder(30522, 16, [16, 32, 32]), 8, []).eval()
    torch.nn.init.normal_(network.encoder.piece_vectors)
    given = features(labeller.reader.pieces, split_words(texts[:5]))
    inputs = [*map(torch.from_numpy, (given.pieces, given.styles, np.diff(given.bounds))), torch.arange(5)]
    spans, pairs = torch.tensor([[0, 2], [3, 4], [5, 9]]), torch.tensor([[0, 1], [2, 0], [1, 1]])
    results = []
    with torch.inference_mode():
        for running in (network, Int8Network(network)):
            states, logits = running(*inputs)
            results.append((logits, running.link(states, spans, spans, pairs)))
    torch.testing.assert_close(*results, atol=0.02, rtol=0)


def test_sums_do_not_overflow_with_avx2_alone():
    script = """if True:
        import torch
        from justirec.nn.int8 import Int8Convolution, Int8Linear
        x, ones = torch.full((64, 128), 255, dtype=torch.uint8), torch.ones(128)
        assert Int8Linear(torch.ones(128, 128), 0 * ones, ones)(x).unique().tolist() == [127 * 128]
        assert Int8Convolution(torch.ones(128, 3, 128), 0 * ones, ones, 1)(x).unique().tolist() == [3 * 127 * 128]
    """
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"})
