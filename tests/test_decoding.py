"""Search and sampling, on a toy model small enough to enumerate."""

from collections import Counter
from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from justirec.generators.decoding import beam_search, sample
from justirec.text.vocabulary import END, START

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


def start():
    return torch.zeros(3, dtype=torch.long)


def ranked(step, row, sequences):
    def mean(words):
        pairs = zip(log_probabilities(step, row, words), [*words, END], strict=True)
        return sum(gains[word] for gains, word in pairs) / (len(words) + 1)

    return sorted(sequences, key=mean, reverse=True)


EVERY = [list(words) for length in range(1, LONGEST + 1) for words in product(WORDS, repeat=length)]


@given(st.integers(0, 1000))
def test_a_beam_of_one_is_greedy(seed):
    step = toy(seed)
    greedy = sample(step, start(), 1, torch.rand(3, LONGEST))
    for row, (found,) in enumerate(beam_search(step, start(), 1, LONGEST)):
        words = []
        while len(words) < LONGEST:
            *_, gains = log_probabilities(step, row, words)
            if (word := max(WORDS + [END] * bool(words), key=lambda word: gains[word])) == END:
                break
            words.append(word)
        assert found == greedy[row] == words


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_is_exhaustive(seed):
    step = toy(seed)
    assert beam_search(step, start(), 50, LONGEST) == [ranked(step, row, EVERY) for row in range(3)]


def test_top_k_draws_from_the_likeliest_words_by_their_probability():
    chances = torch.linspace(0, 0.9999, 1000)[:, None]

    def step(rows, tokens, state):
        return torch.tensor([9.0, 9, 9, 9, 3, 1, 0.5]).log().repeat(len(rows), 1, 1), state

    assert Counter(words[0] for words in sample(step, torch.zeros(1000), 2, chances)) == {4: 750, 5: 250}
