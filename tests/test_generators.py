from collections import Counter
from itertools import product

import pyarrow as pa
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from justirec.evaluation.metrics import text_metrics
from justirec.generators.decoding import beam_search
from justirec.generators.generator import Generator
from justirec.generators.ref2seq import Ref2Seq, Ref2SeqSettings
from justirec.text.vocabulary import END, PAD, START, UNKNOWN, Vocabulary, count_spellings

WORDS, LONGEST = [4, 5, 6], 3


def toy(seed):
    """Logits that depend on the example and on all the words so far, which the state spells in base 7."""
    table = 2 * torch.randn(3, 7 ** (LONGEST + 1), 7, generator=torch.Generator().manual_seed(seed))

    def step(rows, tokens, state):
        state = 7 * state + tokens
        return table[rows[:, None], state % table.shape[1]], state

    return step


def log_probabilities(step, row, words):
    state = torch.zeros(1, 1, dtype=torch.long)
    for word in [START, *words]:
        logits, state = step(torch.tensor([row]), torch.tensor([[word]]), state)
        yield logits[0, 0].log_softmax(0)


def search(step, width, prefixes=((), (), ())):
    return beam_search(step, torch.zeros(3, dtype=torch.long), prefixes, width, LONGEST)


@given(st.integers(0, 1000))
def test_a_beam_of_one_is_greedy(seed):
    step = toy(seed)
    for row, (found,) in enumerate(search(step, 1)):
        words = []
        while len(words) < LONGEST:
            *_, gains = log_probabilities(step, row, words)
            if (word := max(WORDS + [END] * bool(words), key=lambda word: gains[word])) == END:
                break
            words.append(word)
        assert found == words


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_is_exhaustive(seed):
    step, prefixes = toy(seed), [[], [5], [6, 4]]
    for row, beam in enumerate(search(step, 50, prefixes)):

        def mean(words, row=row):
            pairs = zip(log_probabilities(step, row, words), [*words, END], strict=True)
            return sum(gains[word] for gains, word in pairs) / (len(words) + 1)

        every = [list(words) for length in range(1, LONGEST + 1) for words in product(WORDS, repeat=length)]
        assert beam == sorted((w for w in every if w[: len(prefixes[row])] == prefixes[row]), key=mean, reverse=True)
        assert not {PAD, START, END, UNKNOWN} & {word for words in beam for word in words}


EXAMPLES = pa.table(
    {
        "text": ["The BBQ ribs are tender.", "Great wood-fired pizza, too!", "and the tea is strong"],
        "user_references": [["The ribs are great", "Great tea"], [], ["The tea is great"] * 7],
        "item_references": [["BBQ"], ["The pizza is great and the tea is strong too", "pizza"], []],
    }
)


@pytest.fixture
def model():
    torch.manual_seed(0)
    vocabulary = Vocabulary.build(count_spellings(EXAMPLES["text"].to_pylist()), 1, 100)
    return Ref2Seq(Ref2SeqSettings(width=32), vocabulary).eval()


def test_padding_and_batch_order_change_no_score(model):
    def loss(rows):
        return model(**model.inputs(EXAMPLES.take(rows)))[0].item()

    assert loss([2, 0, 1]) == pytest.approx(loss([0]) + loss([1]) + loss([2]), rel=1e-5)
    generator = Generator(model)
    assert generator.candidates(EXAMPLES) == [generator.candidates(EXAMPLES.take([row]))[0] for row in range(3)]


def test_it_overfits_one_batch_and_writes_it_readably(model):
    optimiser = torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(60):
        optimiser.zero_grad()
        model(**model.inputs(EXAMPLES))[0].backward()
        optimiser.step()
    generator = Generator(model)
    best = [beam[0] for beam in generator.candidates(EXAMPLES)]
    assert best == ["The BBQ ribs are tender.", "Great wood-fired pizza, too.", "The tea is strong."]
    opened, unknown, _ = generator.candidates(EXAMPLES, ["the pizza", "the noodles", ""])
    assert all(sentence.startswith("The pizza") for sentence in opened)
    assert (len(opened), unknown) == (10, [])


def test_rare_words_are_unknown():
    vocabulary = Vocabulary.build(Counter({"soup": 4, "Soup": 2, "gruel": 5}), 6, 100)
    assert vocabulary.encode("SOUP gruel") == [4, UNKNOWN]


def test_metrics_against_a_worked_example():
    metrics = text_metrics(["The soup is very good.", "the soup"], ["the soup is very rich", "The soup is hot!"])
    brevity = torch.e ** (1 - 9 / 7)
    assert metrics == pytest.approx(
        {
            "bleu_3": 100 * brevity * (6 / 7 * 4 / 5 * 2 / 3) ** (1 / 3),
            "bleu_4": 100 * brevity * (6 / 7 * 4 / 5 * 2 / 3 * 1 / 2) ** (1 / 4),
            "distinct_1": 100 * 5 / 7,
            "distinct_2": 100 * 4 / 7,
        }
    )
