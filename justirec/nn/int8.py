"""Layers that multiply in int8, through oneDNN.

An input is a byte, `ZERO` plus so many steps. The steps follow from the weights alone, and sums of integers are exact,
so no result depends on its batch.
"""

from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

ZERO, MOST_STEPS = 128, 127
# A cast drops the fraction, so this is what to add to a number of steps before it.
ROUNDED_ZERO = ZERO + 0.5


class Int8Linear:
    def __init__(self, weight: Tensor, bias: Tensor, steps: Tensor | float, zero: int = ZERO) -> None:
        """`steps` is the size of a step of each input, and `zero` the byte that stands for none."""
        whole, self.scales, self.bias = _rounded(weight * steps, bias, zero, _largest_weight())
        self.packed, self.offsets = torch.ops.onednn.qlinear_prepack(whole, None), torch.zeros_like(bias).long()

    def __call__(self, x: Tensor, then: str = "none", step: float | None = None, zero: int = 0) -> Tensor:
        """`then` may be "gelu", in the same pass. The result is in fp32 or, with a `step`, in bytes again."""
        output = (step, zero, None) if step else (1.0, 0, torch.float32)
        return torch.ops.onednn.qlinear_pointwise.default(
            x, 1.0, 0, self.packed, self.scales, self.offsets, self.bias, *output, then, [], "none"
        )


class Int8Convolution:
    """A dilated convolution along the rows, and a ReLU. It adds no padding."""

    def __init__(self, weight: Tensor, bias: Tensor, steps: Tensor, dilation: int) -> None:
        """`weight` is [outputs, taps, inputs]."""
        whole, self.scales, self.bias = _rounded((weight * steps).flatten(1), bias, ZERO, _largest_weight())
        self.layout, self.offsets = ([1, 1], [0, 0], [1, dilation], 1), torch.zeros_like(bias).long()
        whole = whole.view(weight.shape).transpose(1, 2)[:, :, None].contiguous()
        self.packed = torch.ops.onednn.qconv_prepack(whole, self.scales, 1.0, 0, *self.layout, None)

    def __call__(self, x: Tensor) -> Tensor:
        image = x[None, None].permute(0, 3, 1, 2)
        weights = self.packed, self.scales, self.offsets, self.bias
        output = torch.ops.onednn.qconv_pointwise.default(
            image, 1.0, 0, *weights, *self.layout, 1.0, 0, torch.float32, "relu", [], ""
        )
        return output[0, :, 0].T


class WordVectors:
    """The mean of a word's piece vectors plus that of its style, in one pass."""

    def __init__(self, pieces: Tensor, styles: Tensor) -> None:
        self.table, self.first_style = torch.cat([pieces, styles]), len(pieces)

    def __call__(self, pieces: np.ndarray, styles: np.ndarray) -> Tensor:
        rows = np.column_stack([pieces, styles + self.first_style])
        is_used = rows > 0
        counts = sum(is_used.T.view(np.uint8))
        ends = np.cumsum(counts, dtype=rows.dtype)
        shares = np.repeat(np.float32(1) / np.maximum(counts - 1, 1), counts)
        shares[ends - 1] = 1
        used, firsts, weights = map(torch.from_numpy, (rows[is_used], ends - counts, shares))
        return F.embedding_bag(used, self.table, firsts, mode="sum", per_sample_weights=weights)


def as_bytes(x: Tensor) -> Tensor:
    """Of numbers from 0 to 256. torch's own cast takes four times as long."""
    return torch.from_numpy(x.numpy().astype(np.uint8))


def norm_steps(weight: Tensor, bias: Tensor) -> Tensor:
    """Steps that no output of this layer norm can overflow: a normalised vector is as long as the root of its width."""
    return (weight.abs() * len(weight) ** 0.5 + bias.abs()).clamp(min=1e-6) / MOST_STEPS


def _rounded(weight: Tensor, bias: Tensor, zero: int, largest: int) -> tuple[Tensor, Tensor, Tensor]:
    """Whole weights, a scale for each output, and a bias that takes the inputs' `zero` away."""
    scales = weight.abs().amax(1).clamp(min=1e-12) / largest
    whole = (weight / scales[:, None]).round()
    return whole.to(torch.int8), scales, bias - zero * whole.sum(1) * scales


@cache
def _largest_weight() -> int:
    """Without VNNI, oneDNN adds pairs of products in 16 bits, which full-sized weights would overflow."""
    packed = torch.ops.onednn.qlinear_prepack(torch.full((64, 64), 127, dtype=torch.int8), None)
    x, scales, offsets = torch.full((64, 64), 255, dtype=torch.uint8), torch.ones(64), torch.zeros(64).long()
    sums = torch.ops.onednn.qlinear_pointwise(
        x, 1.0, 0, packed, scales, offsets, None, 1.0, 0, torch.float32, "none", [], ""
    )
    return 127 if bool((sums == 64 * 127 * 255).all()) else 64
