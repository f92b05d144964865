"""Beam search, top-k sampling and greedy decoding, batched, over any model that offers a step function."""

from collections.abc import Callable

import torch
from torch import Tensor

from justirec.text.vocabulary import END, PAD, START, UNKNOWN

# step(rows [n], tokens [n, beams], state [n, beams, ...]) gives logits [n, beams, words] and the next state.
# `rows` says which of the batch's examples are still being decoded.
Step = Callable[[Tensor, Tensor, Tensor], tuple[Tensor, Tensor]]


def beam_search(step: Step, state: Tensor, width: int, max_length: int) -> list[list[list[int]]]:
    """Per example, up to `width` sequences, best mean log-probability first.

    `state` is [examples, ...]. Each sequence has at least one word, and at most `max_length`.
    """
    device, count = state.device, len(state)
    rows = torch.arange(count, device=device)
    state, totals = state[:, None], torch.zeros(count, 1, device=device)
    tokens = torch.full((count, 1, 1), START, device=device)  # [examples, beams, length]
    results: list[list[list[int]]] = [[] for _ in range(count)]
    for position in range(max_length + 1):
        logits, state = step(rows, tokens[:, :, -1], state)
        gains, words = _best_words(logits.float().log_softmax(-1), width, position, max_length)
        # An ended sequence stays in the beam, once, at its own score.
        ended = (tokens[:, :, -1] == END)[:, :, None]
        once = torch.where(torch.arange(words.shape[2], device=device) == 0, 0, -torch.inf)
        extended = (totals[:, :, None] + torch.where(ended, once, gains)).flatten(1)
        totals, chosen = extended.topk(min(width, extended.shape[1]))
        origin = torch.arange(len(rows), device=device)[:, None], chosen // words.shape[2]
        words = words.masked_fill(ended, END).flatten(1).gather(1, chosen).masked_fill(totals == -torch.inf, END)
        tokens, state = torch.cat([tokens[origin], words[:, :, None]], dim=2), state[origin]

        done = (words == END).all(1)
        for row, beams, scores in zip(rows[done].tolist(), tokens[done].tolist(), totals[done].tolist(), strict=True):
            results[row] = _ranked([beam[1 : beam.index(END)] for beam in beams], scores)
        rows, tokens, state, totals = rows[~done], tokens[~done], state[~done], totals[~done]
        if not len(rows):
            break
    return results


def sample(step: Step, state: Tensor, k: int, chances: Tensor) -> list[list[int]]:
    """Per example, a sequence drawn from each step's `k` likeliest words; with 1, the greedy one.

    `chances` [examples, max_length] holds the random numbers, so an example's batch has no say in its words.
    """
    device, max_length, chances = state.device, chances.shape[1], chances.to(state.device)
    tokens = torch.full((len(state), max_length + 1), END, device=device)
    rows, state = torch.arange(len(state), device=device), state[:, None]
    last = torch.full((len(state), 1), START, device=device)
    for position in range(max_length):
        logits, state = step(rows, last, state)
        gains, words = _best_words(logits.float(), k, position, max_length)
        last = words[:, 0].gather(1, pick(gains[:, 0], chances[rows, position])[:, None])
        tokens[rows, position] = last[:, 0]
        going = last[:, 0] != END
        if not going.all():
            rows, state, last = rows[going], state[going], last[going]
            if not len(rows):
                break
    return [words[: words.index(END)] for words in tokens.tolist()]


def pick(logits: Tensor, chances: Tensor) -> Tensor:
    """Per row, the place of one of its logits, by its probability and a number from 0 to 1."""
    running = logits.double().softmax(1).cumsum(1)
    return (running <= chances[:, None] * running[:, -1:]).sum(1)


def _best_words(gains: Tensor, count: int, position: int, max_length: int) -> tuple[Tensor, Tensor]:
    """Each beam's likeliest next words, and their gains. A sequence may not end at once, and must at its limit."""
    if position == max_length:
        return gains[:, :, END, None], torch.full((*gains.shape[:2], 1), END, device=gains.device)
    gains.index_fill_(2, torch.tensor([PAD, START, UNKNOWN, PAD if position else END], device=gains.device), -torch.inf)
    return gains.topk(min(count, gains.shape[2]))


def _ranked(sequences: list[list[int]], totals: list[float]) -> list[list[int]]:
    found = [(words, total) for words, total in zip(sequences, totals, strict=True) if total > -torch.inf]
    return [words for words, total in sorted(found, key=lambda entry: -entry[1] / (len(entry[0]) + 1))]
