"""A small BERT in int8, for a CPU. Every product's input is bounded by the layer norm that it comes from."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from justirec.nn.int8 import MOST_STEPS, ROUNDED_ZERO, Int8Linear, as_bytes, norm_steps
from justirec.nn.linear import ROUND_ROWS
from justirec.nn.packed_bert import PackedBert

# The bounds grow with the root of the width, and errors with the depth, so only a student's size will do.
_WIDEST, _DEEPEST = 128, 2
# GELU is never below -0.17, so nearly all bytes can go to what is above zero.
_LEAST_GELU = 0.17
_ROUNDED_ZERO = torch.tensor(ROUNDED_ZERO)


def is_small(config: dict[str, Any]) -> bool:
    return config["hidden_size"] <= _WIDEST and config["num_hidden_layers"] <= _DEEPEST


class Int8Bert(PackedBert):
    def __init__(self, config: dict[str, Any], weights: Iterable[tuple[str, Tensor]]) -> None:
        super().__init__(config, [(name, weight.float()) for name, weight in weights])
        self.layers: dict[str, Int8Linear] = {}
        self.steps: dict[str, Tensor] = {}
        self.widened: dict[str, tuple[float, int]] = {}
        norm = "embeddings.LayerNorm"
        for layer in range(self.depth):
            for part in ("query", "key", "value"):
                self._add(f"{layer}.attention.self.{part}", norm_steps(*self._of(norm)))
            # Attention takes means of the values.
            middle, reach = self._range(f"{layer}.attention.self.value", norm)
            self._add(f"{layer}.attention.output.dense", (middle.abs() + reach).clamp(min=1e-6) / MOST_STEPS)
            widening, norm = f"{layer}.intermediate.dense", f"{layer}.attention.output.LayerNorm"
            self._add(widening, norm_steps(*self._of(norm)))
            step = (max(float(torch.add(*self._range(widening, norm)).max()), 0) + _LEAST_GELU) / (2 * MOST_STEPS)
            self.widened[widening] = step, int(_LEAST_GELU / step) + 1
            self.layers[f"{layer}.output.dense"] = Int8Linear(
                *self._of(f"{layer}.output.dense"), *self.widened[widening]
            )
            norm = f"{layer}.output.LayerNorm"

    def _of(self, name: str) -> tuple[Tensor, Tensor]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def _add(self, name: str, steps: Tensor) -> None:
        self.layers[name], self.steps[name] = Int8Linear(*self._of(name), steps), 1 / steps

    def _range(self, name: str, norm: str) -> tuple[Tensor, Tensor]:
        """The middle of each output of a linear layer after a layer norm, and how far from it the output can be."""
        (weight, bias), (gain, shift) = self._of(name), self._of(norm)
        return (weight * shift).sum(1) + bias, (weight * gain).norm(dim=1) * len(gain) ** 0.5

    def _linear(self, x: Tensor, name: str, *output: Any) -> Tensor:
        rows = len(x)
        if x.is_floating_point():
            x = as_bytes(torch.addcmul(_ROUNDED_ZERO, x, self.steps[name]))
        if spare := -rows % ROUND_ROWS:
            x = F.pad(x, (0, 0, 0, spare))
        return self.layers[name](x, *output)[:rows]

    def _widen(self, x: Tensor, name: str) -> Tensor:
        return self._linear(x, name, "gelu", *self.widened[name])
