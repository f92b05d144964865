"""BERT for sequence classification, without padding. Inference only.

All tokens of a batch form one matrix, so each linear layer is a single product. Only attention needs to know where
sequences end, and it sees each run of equally long ones as a view. The last layer computes [CLS] alone.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

Runs = list[tuple[int, int]]  # (sequences, their length)


def supports(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") == "bert"
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


def _short(name: str) -> str:
    # Models that descend from Google's checkpoints keep its names for the layer norms.
    name = name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
    return name.removeprefix("bert.").removeprefix("encoder.layer.")


class PackedBert:
    def __init__(
        self, config: dict[str, Any], weights: dict[str, Tensor], device: torch.device, dtype: torch.dtype
    ) -> None:
        self.heads: int = config["num_attention_heads"]
        self.depth: int = config["num_hidden_layers"]
        self.epsilon: float = config["layer_norm_eps"]
        self.weights = {_short(name): weight.to(device, dtype) for name, weight in weights.items()}
        w = self.weights
        self.words = w["embeddings.word_embeddings.weight"]
        self.positions = w["embeddings.position_embeddings.weight"] + w["embeddings.token_type_embeddings.weight"][0]
        # Rounding the last two products to bf16 would quantise the scores visibly.
        for name in ("pooler.dense.weight", "pooler.dense.bias", "classifier.weight", "classifier.bias"):
            w[name] = w[name].float()

    def __call__(self, ids: Tensor, runs: Runs) -> Tensor:
        positions = torch.cat([torch.arange(length).repeat(count) for count, length in runs]).to(ids.device)
        x = F.embedding(ids, self.words).add_(F.embedding(positions, self.positions))  # [tokens, width]
        x = self._norm(x, "embeddings.LayerNorm")
        for layer in range(self.depth):
            last = layer == self.depth - 1
            keys = self._linear(x, f"{layer}.attention.self.key")
            values = self._linear(x, f"{layer}.attention.self.value")
            if last:
                x = x[positions == 0]  # [sequences, width]
            mixed = self._attend(self._linear(x, f"{layer}.attention.self.query"), keys, values, runs, last)
            x = self._add_and_norm(x, mixed, f"{layer}.attention.output")
            inner = torch.ops.aten.gelu_(self._linear(x, f"{layer}.intermediate.dense"))
            x = self._add_and_norm(x, inner, f"{layer}.output")
        return self._linear(self._linear(x.float(), "pooler.dense").tanh_(), "classifier")  # [sequences, 2]

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor, runs: Runs, first_only: bool) -> Tensor:
        tokens = [count * length for count, length in runs]
        asking = [count for count, _ in runs] if first_only else tokens
        mixed = []
        for (count, _), *run in zip(runs, queries.split(asking), keys.split(tokens), values.split(tokens), strict=True):
            q, k, v = (part.view(count, -1, self.heads, part.shape[1] // self.heads).transpose(1, 2) for part in run)
            mixed.append(F.scaled_dot_product_attention(q, k, v).transpose(1, 2).reshape(run[0].shape))
        return torch.cat(mixed) if len(mixed) > 1 else mixed[0]

    def _linear(self, x: Tensor, name: str) -> Tensor:
        return F.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _norm(self, x: Tensor, name: str) -> Tensor:
        return F.layer_norm(x, x.shape[1:], self.weights[f"{name}.weight"], self.weights[f"{name}.bias"], self.epsilon)

    def _add_and_norm(self, residual: Tensor, x: Tensor, name: str) -> Tensor:
        return self._norm(self._linear(x, f"{name}.dense").add_(residual), f"{name}.LayerNorm")
