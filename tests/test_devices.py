"""Every model's loss, gradients and decoding on a GPU: a real one, or else that of pretend_gpu.py."""

import copy

import numpy as np
import pyarrow as pa
import pytest
import torch
from pretend_gpu import GpuWouldFail, any_gpu, no_compiler, no_gpu, pretend_gpu
from test_generators import PLANNED, TEXTS, new, write

from justirec.answers.expander import prompt
from justirec.aspects.abae import AbaeRecipe
from justirec.classifiers import baselines
from justirec.classifiers.classifier import Classifier
from justirec.classifiers.fine_tuning import EncoderRecipe, target_rows
from justirec.config import Schedule
from justirec.generators.drafter import COPY, Drafter
from justirec.generators.names import GENERATORS
from justirec.generators.proposing import expand
from justirec.nn.batches import Rows
from justirec.nn.hardware import best_device
from justirec.nn.loop import learn
from justirec.nn.model_folder import BUNDLED
from justirec.opinions.reader import OpinionReader
from justirec.opinions.recipes import FastRecipe, PretrainedRecipe
from justirec.opinions.teaching import taught_passages
from justirec.segmenter.passages import predicted_passages
from justirec.segmenter.recipes import EncoderTaggerRecipe, FastTaggerRecipe
from justirec.segmenter.segmenter import Segmenter
from justirec.store.storage import Location
from justirec.text.words import split_words

BERT, ONE_STEP = str(BUNDLED / "classifier"), Schedule(epochs=1, batch_size=8, learning_rate=1e-4)
# Only a real one computes in bf16.
ROUNDING = 0.01 if torch.cuda.is_available() else 1e-4


@pytest.mark.parametrize(
    "mistake",
    [
        lambda there: there + torch.ones(2, 1, 1),
        lambda there: torch.ones(3)[there.long()],
        lambda there: torch.nn.Linear(1, 1)(there[:, 0].exp()),
        lambda there: torch.cat([there, torch.zeros(there.shape)]),
        lambda there: (2 * there).numpy(),
        lambda there: there @ there,
    ],
)
def test_the_pretence_catches_what_a_gpu_would(mistake):
    with pretend_gpu() as gpu, no_compiler(), pytest.raises(GpuWouldFail):
        mistake(torch.ones(2, 1, 1).to(gpu))


def test_attention_is_kept_from_cudnn_which_plans_anew_for_each_shape():
    torch.backends.cuda.enable_cudnn_sdp(True)
    best_device()
    assert not torch.backends.cuda.cudnn_sdp_enabled()


@pytest.mark.parametrize("preset", ["paper", "small"])
@pytest.mark.parametrize("name", [name for name, kind in GENERATORS.items() if kind.learns])
def test_a_generator_learns_and_decodes_there(name, preset):
    on_cpu = new(name, preset)
    model, loss = copy.deepcopy(on_cpu), on_cpu(**on_cpu.inputs(PLANNED))[0].item()
    # The second row has no references by its user, as for an unknown one.
    cases = [(PLANNED, 0), (PLANNED, 5), (PLANNED.slice(1, 1), 0)]
    expected = [[beam[0] for beam in write(on_cpu, rows, top_k=k)] for rows, k in cases]
    with any_gpu() as gpu:
        model.to(gpu)
        torch.manual_seed(0)
        batch = {key: tensor.to(gpu) for key, tensor in model.inputs(PLANNED).items()}
        with torch.autocast("cuda", torch.bfloat16):
            there, _ = model(**batch)
            model.train()(**batch)[0].backward()
        assert there.is_cuda and (name == "acmlm" or there.item() == pytest.approx(loss, rel=ROUNDING))
        assert [[beam[0] for beam in write(model.eval(), rows, top_k=k)] for rows, k in cases] == expected


def test_the_drafter_learns_and_decodes_there():
    prompts = [prompt(["warm soup", "no free wifi"], None, None, None, seed) for seed in (None, 1)]
    model = copy.deepcopy(Drafter.bundled()).cpu()
    expected = expand(model, prompts)
    rows = pa.table({"words": [["warm", "soup"], ["good"]], "actions": [[COPY, COPY + 1], [COPY]]})
    with any_gpu() as gpu:
        assert expand(model.to(gpu), prompts) == expected
        with torch.autocast("cuda", torch.bfloat16):
            model.train()(**{key: tensor.to(gpu) for key, tensor in model.inputs(rows).items()})[0].backward()


def bundled_outputs(**options):
    words = split_words(TEXTS)
    return (
        Segmenter.load(**options).parse(TEXTS).bounds.tolist(),
        OpinionReader.load(**options).read(words).drop_columns("confidence").to_pylist(),
    ), Classifier.load(**options).score(TEXTS)


def test_the_bundled_models_label_there():
    with no_gpu():
        expected, scores = bundled_outputs(dtype=torch.float32)
    with any_gpu():
        assert Segmenter.load().device.type == "cuda"
        found, own_scores = bundled_outputs()
    assert (found, own_scores) == (expected, pytest.approx(scores, abs=0.02))


def trained_there(recipe, rows, folder):
    """Through the real loop, with its autocast, optimiser and dev metrics."""
    model, record = learn(recipe, Rows.of(rows), Rows.of(rows), best_device())
    assert next(model.parameters()).is_cuda and np.isfinite(record["best"]["train_loss"])
    if folder:
        recipe.export(model, folder)
    return model


@pytest.mark.parametrize(
    "recipe",
    [
        EncoderTaggerRecipe(BERT, ONE_STEP),
        FastTaggerRecipe(Location.of(BUNDLED / "segmenter"), ONE_STEP),
    ],
)
def test_a_segmenter_learns_and_cuts_there(recipe, tmp_path):
    with any_gpu():
        trained_there(recipe, predicted_passages(Segmenter.load(), TEXTS), tmp_path)
        assert len(predicted_passages(Segmenter.load(tmp_path), TEXTS)) == len(TEXTS)


@pytest.mark.parametrize(
    "recipe",
    [PretrainedRecipe(ONE_STEP, [], [], BERT), FastRecipe(ONE_STEP, [], [], Location.of(BUNDLED / "opinions"))],
)
def test_an_opinion_model_learns_and_reads_there(recipe, tmp_path):
    with any_gpu():
        trained_there(recipe, taught_passages(OpinionReader.load(), TEXTS), tmp_path)
        assert len(taught_passages(OpinionReader.load(tmp_path), TEXTS)) == len(TEXTS)


JUDGED = target_rows(pa.chunked_array([TEXTS * 2]), pa.chunked_array([[1, 1, 0] * 2]))


@pytest.mark.parametrize("frozen", [0, 0.5])
def test_a_classifier_learns_and_scores_there(frozen, tmp_path):
    with any_gpu():
        recipe = EncoderRecipe("classifier", BERT, ONE_STEP, frozen=frozen).prepared(JUDGED)
        scores = recipe.scores(trained_there(recipe, JUDGED, tmp_path), JUDGED)
        assert Classifier.load(tmp_path).score(TEXTS * 2) == pytest.approx(scores, abs=0.02)


@pytest.mark.parametrize("network", [baselines._Cnn, baselines._Lstm])
def test_a_baseline_learns_and_scores_there(network):
    words = sorted({word for words in baselines._tokens(TEXTS) for word in words})
    ids = {word: number for number, word in enumerate(words, 1)}
    recipe = baselines._VectorRecipe(network, ids, torch.randn(len(ids) + 1, 8), ONE_STEP)
    with any_gpu():
        assert recipe.scores(trained_there(recipe, JUDGED, None), JUDGED).shape == (len(JUDGED),)


def test_abae_learns_there(tmp_path):
    recipe = AbaeRecipe(["rib", "tea", "pizza"], torch.randn(4, 8), torch.randn(2, 8), ONE_STEP)
    with any_gpu():
        model = trained_there(recipe, pa.table({"ids": [[1, 2], [3], [2, 3, 1]]}), tmp_path)
        assert sorted(model.top_words()[0]) == ["pizza", "rib", "tea"]
