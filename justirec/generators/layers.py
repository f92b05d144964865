"""Layers that the generators share."""

from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from justirec.generators.recurrent import run_gru
from justirec.text.vocabulary import PAD, START


class Memory(NamedTuple):
    """What attention looks at: [batch, positions, ...]."""

    keys: Tensor
    values: Tensor
    present: Tensor

    def of(self, rows: Tensor) -> Self:
        return type(self)(*(part.index_select(0, rows) for part in self))


class AdditiveAttention(nn.Module):
    """2019, equation 4, as v·tanh(W[e; h] + b): the printed outer tanh would bound every score."""

    def __init__(self, width: int, value_width: int | None = None) -> None:
        super().__init__()
        self.keys = nn.Linear(value_width or width, width // 2)
        self.queries = nn.Linear(width, width // 2, bias=False)
        self.scores = nn.Linear(width // 2, 1, bias=False)

    def remember(self, values: Tensor, lengths: Tensor) -> Memory:
        """The keys are computed once, for all steps. An empty sequence keeps one position to look at."""
        present = torch.arange(values.shape[1], device=values.device) < lengths[:, None].clamp(min=1)
        return Memory(2 * self.keys(values), values, present)

    def forward(self, states: Tensor, memory: Memory) -> Tensor:
        # tanh x is 2 sigmoid(2x) - 1, which is several times faster, and the softmax cancels the constant.
        mixed = (2 * self.queries(states)[:, :, None] + memory.keys[:, None]).sigmoid_()  # [batch, steps, positions, _]
        scores = 2 * self.scores(mixed).squeeze(-1).masked_fill(~memory.present[:, None], -torch.inf)
        weights = scores.softmax(-1)  # [batch, steps, positions]
        if weights.is_cuda and 1 in weights.shape[1:]:
            # torch gives a product of inner size 1, forward or backward, to Triton, which needs a C compiler.
            return (weights[..., None] * memory.values[:, None]).sum(2)
        return weights @ memory.values  # [batch, steps, value width]


def encode_both_ways(gru: nn.GRU, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """The two directions summed (2019, equation 1): states [batch, length, width], and last [batch, layers, width]."""
    states, last = run_gru(gru, vectors, lengths)
    return torch.add(*states.chunk(2, dim=2)), last.unflatten(1, (-1, 2)).sum(2)


def advance(gru: nn.GRU, vectors: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    """One decoding step: `vectors` is [rows, beams, width], and `state` [rows, beams, layers, width]."""
    features, hidden = gru(vectors.flatten(0, 1)[:, None], state.flatten(0, 1).transpose(0, 1).contiguous())
    return features.reshape(*vectors.shape[:2], -1), hidden.transpose(0, 1).reshape(state.shape)


class Skip(nn.Linear):
    """Adds what attention has read to the vector that predicts a word, as much of each context as the decoder wants.

    Where that vector is compared with the word vectors themselves, attending to a word raises its chance from the first
    step. Without this, reading a text pays nothing until three layers have learned to, and they shrink to zero first.
    """

    def __init__(self, width: int, contexts: int) -> None:
        super().__init__(width, contexts)
        nn.init.zeros_(self.weight)
        nn.init.constant_(self.bias, 0.5)

    def of(self, joined: Tensor) -> Tensor:
        """`joined` [..., inputs] opens with the decoder's state and then the contexts."""
        state, *contexts = joined.split(self.in_features, dim=-1)[: 1 + self.out_features]
        return (self(state)[..., None] * torch.stack(contexts, dim=-2)).sum(-2)


def word_predictor(inputs: int, width: int, dropout: float, words: int) -> nn.Sequential:
    """Equation 6 (2019) or 13 (2018), with a second linear layer: under a final tanh no word could be likely."""
    logits = nn.Linear(width, words)
    # The vocabulary is commonest first, so starting from Zipf's law saves the steps that would only learn that.
    logits.bias.data = -torch.arange(2.0, words + 2).log().index_fill(0, torch.tensor([PAD, START]), 12)
    return nn.Sequential(nn.Linear(inputs, width), nn.Tanh(), nn.Dropout(dropout), logits)
