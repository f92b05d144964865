"""Beam search over any model that offers a step function."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from justirec.text.vocabulary import END, PAD, START, UNKNOWN

# step(rows [n], tokens [n, beams], state [n, beams, ...]) gives logits [n, beams, words] and the next state.
# `rows` says which of the batch's examples are still being decoded.
Step = Callable[[Tensor, Tensor, Tensor], tuple[Tensor, Tensor]]

_FREE = -1


def beam_search(
    step: Step, state: Tensor, prefixes: Sequence[Sequence[int]], width: int, max_length: int
) -> list[list[list[int]]]:
    """Per example, up to `width` sequences that start with its prefix, best mean log-probability first.

    `state` is [examples, ...]. Each sequence has at least one word, and at most `max_length`.
    """
    device, count = state.device, len(state)
    forced = torch.tensor([[*[*prefix, *[_FREE] * max_length][:max_length], END] for prefix in prefixes], device=device)
    rows = torch.arange(count, device=device)
    state, totals = state[:, None], torch.zeros(count, 1, device=device)
    tokens = torch.full((count, 1, 1), START, device=device)  # [examples, beams, length]
    results: list[list[list[int]]] = [[] for _ in prefixes]
    for position in range(max_length + 1):
        logits, state = step(rows, tokens[:, :, -1], state)
        gains, words = _best_words(logits, forced[rows, position], width, may_end=position > 0)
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
            results[row] = _ranked(beams, scores)
        rows, tokens, state, totals = rows[~done], tokens[~done], state[~done], totals[~done]
        if not len(rows):
            break
    return results


def _best_words(logits: Tensor, forced: Tensor, width: int, may_end: bool) -> tuple[Tensor, Tensor]:
    """Each beam's likeliest next words and their log-probabilities; only the forced word where there is one."""
    gains = logits.float().log_softmax(-1)
    forced = forced[:, None, None].expand(-1, gains.shape[1], 1)
    forced_gains = gains.gather(2, forced.clamp(min=0))
    gains[:, :, [PAD, START, UNKNOWN] + ([] if may_end else [END])] = -torch.inf
    best, words = gains.topk(min(width, gains.shape[2]))
    only = torch.nn.functional.pad(forced_gains, (0, best.shape[2] - 1), value=-torch.inf)
    return torch.where(forced == _FREE, best, only), torch.where(forced == _FREE, words, forced)


def _ranked(beams: list[list[int]], totals: list[float]) -> list[list[int]]:
    found = [
        (beam[1 : beam.index(END)], total) for beam, total in zip(beams, totals, strict=True) if total > -torch.inf
    ]
    return [words for words, total in sorted(found, key=lambda entry: -entry[1] / (len(entry[0]) + 1))]
