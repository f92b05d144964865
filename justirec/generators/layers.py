"""Layers that the sequence generators share."""

import torch
from torch import Tensor, nn


class AdditiveAttention(nn.Module):
    """2019, equation 4, as v·tanh(W[e; h] + b): the printed outer tanh would bound every score."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.keys = nn.Linear(width, width // 2)
        self.queries = nn.Linear(width, width // 2, bias=False)
        self.scores = nn.Linear(width // 2, 1, bias=False)

    def forward(self, states: Tensor, keys: Tensor, values: Tensor, present: Tensor) -> Tensor:
        """`keys` is `self.keys(values)`, computed once for all steps."""
        mixed = (self.queries(states)[:, :, None] + keys[:, None]).tanh_()  # [batch, steps, positions, width / 2]
        scores = self.scores(mixed).squeeze(-1).masked_fill(~present[:, None], -torch.inf)
        return scores.softmax(-1) @ values  # [batch, steps, width]
