"""The product of a linear layer, by the faster of torch's two libraries for a CPU."""

import torch
from torch import Tensor
from torch.nn import functional as F

from justirec.nn.hardware import HAS_ONEDNN

# oneDNN compiles a kernel for each shape, so it gets only those whose rows are a multiple of this.
ROUND_ROWS = 64


def linear(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """As `F.linear`, which takes MKL for fp32. That leaves AVX-512 unused on processors that are not Intel's."""
    is_plain = x.is_cpu and x.dtype == torch.float32 and torch.is_inference_mode_enabled()
    if HAS_ONEDNN and is_plain and len(x) % ROUND_ROWS == 0:
        return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
    return F.linear(x, weight, bias)
