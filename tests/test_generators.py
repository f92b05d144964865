"""Every generator, at toy size and with no Ray. The bundled classifier's encoder stands in for BERT."""

import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
import torch

from justirec.generators.decoding import pick
from justirec.generators.generator import Prompts, load_generator
from justirec.generators.lexrank import centrality
from justirec.generators.names import GENERATORS
from justirec.generators.neural import Facts
from justirec.generators.recurrent import run_gru, with_torch
from justirec.generators.ref2seq import names
from justirec.nn.model_folder import BUNDLED
from justirec.store.run_folder import RunFolder
from justirec.text.vocabulary import UNKNOWN, Vocabulary, count_spellings, lower_tokens
from justirec.text.voices import stable_hash

TEXTS = ["The BBQ ribs are tender.", "Great wood-fired pizza, too.", "The tea is strong. I like it."]
EXAMPLES = pa.table(
    {
        "text": TEXTS,
        "user_id": ["ann", "bob", None],
        "item_id": ["grill", "oven", "stranger"],
        "user_references": [["The ribs are great", "Great tea"], [], ["The tea is great"] * 7],
        "item_references": [["BBQ"], ["The pizza is great and the tea is strong too", "pizza"], []],
        "aspects": [["bbq rib"], ["pizza"], []],
        "persona": [["tea", "bbq rib"], [], ["tea"]],
        "profile": [["pizza", "bbq rib"], ["pizza"], []],
        "summary": ["tender ribs", "pizza", None],
        "title": ["BBQ", "wood-fired", "BBQ"],
    }
)
PLANNED = EXAMPLES.append_column("plan", [["bbq rib", "pizza", None]])
NEEDS_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
LEARNING = [name for name, kind in GENERATORS.items() if kind.learns and not kind.weights_of]


def new(name, preset="paper", texts=TEXTS):
    torch.manual_seed(0)
    kind = GENERATORS[name]
    size = {"base": str(BUNDLED / "classifier")} if name == "acmlm" else {"width": 32, "max_tokens": 12}
    users, items = (sorted(map(stable_hash, ids)) for ids in (["ann", "bob"], ["grill", "oven"]))
    facts = Facts(Vocabulary.build(count_spellings(texts), 1, 300), users, items, [["rib", "pizza"], ["tea"]])
    return kind.model_class.new(kind.model_class.presets[preset][0].but(**kind.changes | size), facts).eval()


def write(model, rows, texts=TEXTS, **options):
    return model.write(Prompts(rows, lambda row: texts, **options))


def overfit(model, batch, steps, rate):
    optimiser = torch.optim.Adam(model.parameters(), rate)
    for _ in range(steps):
        optimiser.zero_grad()
        loss, count = model(**batch)
        loss.backward()
        optimiser.step()
    # Distributed training hangs on a weight that gets no gradient.
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []
    return loss.item() / count.item()


@pytest.mark.parametrize("preset", ["paper", "small"])
@pytest.mark.parametrize("name", [name for name in LEARNING if name != "acmlm"])
def test_padding_and_batch_order_change_no_score(name, preset):
    model = new(name, preset)

    def loss(rows):
        return model(**model.inputs(EXAMPLES.take(rows)))[0].item()

    assert loss([2, 0, 1]) == pytest.approx(loss([0]) + loss([1]) + loss([2]), rel=1e-5)


@pytest.mark.parametrize("name", [name for name in LEARNING if name != "acmlm"])
def test_it_overfits_one_batch_and_writes_it_readably(name):
    # A language model has nothing to tell the rows apart by.
    model, rows = new(name), PLANNED.slice(2) if name == "gru-lm" else PLANNED
    assert overfit(model, model.inputs(rows), 70, 0.02) < 0.05
    assert [beam[0] for beam in write(model, rows)] == rows["text"].to_pylist()


@pytest.mark.parametrize("name", ["expansionnet:summary", "ref2seq"])
def test_it_soon_learns_to_copy_from_its_input(name):
    chance, words = random.Random(0), [f"w{number}" for number in range(100)]
    model = new(name, "small", ["The is", *words])

    def rows(count):
        pairs = [chance.sample(words, 2) for _ in range(count)]
        phrases, texts = [" ".join(pair) for pair in pairs], [f"The {noun} is {quality}." for quality, noun in pairs]
        references = {"item_references": [[phrase] for phrase in phrases], "user_references": [["The"]] * count}
        return pa.table({"summary": phrases, "text": texts, **references})

    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(120):
        optimiser.zero_grad()
        model(**model.inputs(rows(16)))[0].backward()
        optimiser.step()
    unseen = rows(50)
    assert (
        sum(beam[0] == text for beam, text in zip(write(model, unseen), unseen["text"].to_pylist(), strict=True)) > 44
    )


def test_personal_decoding_differs_only_for_a_known_user_and_favours_the_items_aspects():
    plain, personal = new("ref2seq"), new("ref2seq:personal")
    plain.output[-1].bias.data.zero_()
    personal.load_state_dict(plain.state_dict())
    (known, unknown, _), (own_known, own_unknown, _) = (write(model, EXAMPLES) for model in (plain, personal))
    assert set(own_known) != set(known) and set(own_unknown) == set(unknown)
    aspect = next(word for text in unknown for word in lower_tokens(text) if not names(unknown[0], word))
    assert names(
        write(personal, EXAMPLES.drop_columns("profile").append_column("profile", [[[aspect]] * 3]))[1][0], aspect
    )


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_GPU)])
@pytest.mark.parametrize("name", ["ap-ref2seq", "expansionnet", "acmlm"])
def test_mixed_precision_gives_nearly_the_same_loss_and_the_device_can_decode(name, device):
    model = new(name).to(device)
    batch = {key: tensor.to(device) for key, tensor in model.inputs(PLANNED).items()}
    with torch.autocast(device, torch.bfloat16):
        rounded = model(**batch)[0].item()
        model.train()(**batch)[0].backward()
    assert rounded == pytest.approx(model.eval()(**batch)[0].item(), rel=0.03)
    assert all(write(model, PLANNED))


@NEEDS_GPU
@pytest.mark.parametrize("name", ["ref2seq", "ap-ref2seq", "expansionnet"])
def test_a_gpu_decodes_as_a_cpu_does(name):
    model = new(name)
    overfit(model, model.inputs(PLANNED), 70, 0.02)
    expected = [[beam[0] for beam in write(model, PLANNED, top_k=k)] for k in (0, 5)]
    assert [[beam[0] for beam in write(model.cuda(), PLANNED, top_k=k)] for k in (0, 5)] == expected


def test_acmlm_overfits_one_batch_whatever_the_padding():
    model = new("acmlm")
    batch = model.inputs(EXAMPLES)
    assert batch["masked"].any(1).all()
    alone = [{name: tensor[row, None] for name, tensor in batch.items()} for row in range(3)]
    alone = [one | {name: one[name][:, : one["ids"].count_nonzero()] for name in ("ids", "masked")} for one in alone]
    assert model(**batch)[0].item() == pytest.approx(sum(model(**one)[0].item() for one in alone), rel=1e-4)
    assert overfit(model, batch, 50, 0.003) < 0.2


def test_acmlm_masks_aspects_twice_as_often_and_writes_whole_words():
    model, long = new("acmlm"), {"text": "pizza " + "tea " * 24, "aspects": ["pizza"], "persona": [], "profile": []}
    rates = model.inputs(pa.Table.from_pylist([long] * 1500))["masked"].float().mean(0)
    assert (rates[1], rates[2:-1].mean(), rates[0] + rates[-1]) == pytest.approx((0.3, 0.15, 0), abs=0.03)
    for (text,) in write(model, EXAMPLES, ["The gorgonzolas are tender"]):
        assert "gorgonzolas" in text.lower()
        assert not any(mark in text for mark in ("##", "[MASK]", "[UNK]", "[unused"))
    assert write(model, EXAMPLES, []) == [[]] * 3


@pytest.mark.parametrize("name", GENERATORS)
def test_a_saved_generator_writes_the_same_in_any_batch(name, tmp_path):
    kind, run, top_k = GENERATORS[name], RunFolder.to_write(tmp_path), GENERATORS[name].changes.get("top_k", 0)
    if kind.learns:
        model, folder = new(name, "small"), tmp_path / "models" / (kind.weights_of or name)
        folder.mkdir(parents=True)
        model.save(name, folder)
    loaded = load_generator(run, name)
    together = write(loaded, PLANNED)
    assert together == [
        write(model if kind.learns else loaded, PLANNED.take([row]), top_k=top_k)[0] for row in range(3)
    ]
    assert all(candidates and "<" not in candidates[0][:1] for candidates in together)


@pytest.mark.parametrize("name", ["ref2seq:top-k", "acmlm"])
def test_the_seed_changes_a_sample(name):
    model = new(name)
    first, second = (write(model, EXAMPLES.append_column("seed", [[seed] * 3])) for seed in (1, 2))
    assert first != second


def test_lexrank_equals_its_definition():
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = ["hot soup", "hot rich soup", "rich cake", "hot tea", "odd"]
    vectors = TfidfVectorizer().fit_transform(texts).toarray()
    walk = (cosines := vectors @ vectors.T) / cosines.sum(1, keepdims=True)
    assert centrality(texts) == pytest.approx(np.linalg.solve(np.eye(5) - 0.85 * walk.T, np.full(5, 0.15)), abs=1e-3)
    assert centrality(texts).argmax() == 1


def test_rare_words_are_unknown():
    vocabulary = Vocabulary.build(Counter({"soup": 4, "Soup": 2, "gruel": 5}), 6, 100)
    assert vocabulary.encode("SOUP gruel") == [4, UNKNOWN]


@pytest.mark.parametrize("both_ways", [False, True])
def test_our_gru_has_torchs_states_and_gradients(both_ways):
    torch.manual_seed(0)
    gru, lengths = torch.nn.GRU(5, 7, 2, batch_first=True, bidirectional=both_ways), torch.tensor([2, 6, 1, 6, 4])
    vectors, first = torch.randn(5, 8, 5).requires_grad_(), torch.randn(5, 2 + 2 * both_ways, 7).requires_grad_()

    def results(run):
        states, last = run(gru, vectors, lengths, first)
        loss = (states.cumsum(1) ** 2).sum() + last.cumsum(0).sin().sum()
        return states, last, *torch.autograd.grad(loss, [vectors, first, *gru.parameters()])

    torch.testing.assert_close(results(run_gru), results(with_torch), rtol=1e-4, atol=1e-4)


def test_acmlm_equals_transformers_bert_with_no_step_skipped():
    model = new("acmlm")
    overfit(model, batch := model.inputs(EXAMPLES), 20, 0.003)
    ids, masked, conditions = batch.values()

    def logits(ids, wanted, conditions):
        states = model.bert(input_ids=ids.masked_fill(wanted, model.mask), attention_mask=ids != 0).last_hidden_state
        memory = model.remember(model.bert.embeddings.word_embeddings(conditions), conditions)
        return model.logits(states[wanted], memory.of(wanted.nonzero()[:, 0]))

    loss = torch.nn.functional.cross_entropy(logits(ids, masked, conditions), ids[masked], reduction="sum")
    assert model(**batch)[0].item() == pytest.approx(loss.item(), rel=1e-4)

    ids, places, chances = ids[:, :6].clone(), torch.randint(1, 5, (3, 40)), torch.rand(3, 40)
    with torch.no_grad():
        sampled = model.sample(ids.clone(), places, chances, conditions)
        for step in range(40):
            wanted = torch.nn.functional.one_hot(places[:, step], 6).bool()
            own = (logits(ids, wanted, conditions) / 0.5).masked_fill(~model.writable, -torch.inf)
            top, chance = own.topk(5), chances[:, step]
            ids[wanted] = pick(own, chance) if step < 4 else top.indices[range(3), pick(top.values, chance)]
    assert sampled.tolist() == ids.tolist()
