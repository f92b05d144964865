"""A second opinion for free: logistic regression on the mean state of an encoder's highest frozen layer.

With a thousand labels it errs in other places than the fine-tuned layers above it, and their mean beats both.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor

_REGULARISATION = 1 / 0.003


def mean_states(output: Any, layer: int, mask: Tensor) -> Tensor:
    return (output.hidden_states[layer].float() * mask[:, :, None]).sum(1) / mask.sum(1, keepdim=True)


def fit_probe(layer: int, states: np.ndarray, good: np.ndarray) -> dict[str, Any]:
    """As it is stored in the model's config."""
    from sklearn.linear_model import LogisticRegression

    mean, spread = states.mean(0), states.std(0) + 1e-8
    fitted = LogisticRegression(alpha=_REGULARISATION, max_iter=300).fit((states - mean) / spread, good)
    weights = fitted.coef_[0] / spread
    return {"layer": layer, "weights": weights.tolist(), "bias": float(fitted.intercept_[0] - weights @ mean)}


def margins(encoder: Any, ids: Tensor, mask: Tensor, probe: dict[str, Any] | None) -> Tensor:
    """The log-odds that each EDU is good."""
    output = encoder(input_ids=ids, attention_mask=mask, output_hidden_states=bool(probe))
    own = output.logits[:, 1].float() - output.logits[:, 0].float()
    if not probe:
        return own
    probed = mean_states(output, probe["layer"], mask) @ own.new_tensor(probe["weights"]) + probe["bias"]
    return torch.logit((own.sigmoid() + probed.sigmoid()) / 2, eps=1e-7)
