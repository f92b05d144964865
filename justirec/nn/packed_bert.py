"""BERT's encoder without padding, on transformers' own weights.

All tokens of a batch form one matrix, so each linear layer is a single product. Only attention needs to know where
sequences end, and it sees each run of equally long ones as a view. The last layer computes the wanted tokens alone.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from justirec.nn.linear import ROUND_ROWS, linear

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
    def __init__(self, config: dict[str, Any], weights: Iterable[tuple[str, Tensor]], training: bool = False) -> None:
        self.heads: int = config["num_attention_heads"]
        self.depth: int = config["num_hidden_layers"]
        self.epsilon: float = config["layer_norm_eps"]
        self.dropout: float = config["hidden_dropout_prob"] if training else 0
        self.attention_dropout: float = config["attention_probs_dropout_prob"] if training else 0
        self.weights = {_short(name): weight for name, weight in weights}

    def classify(self, ids: Tensor, runs: Runs) -> Tensor:
        """[sequences, labels], from the weights of a model for sequence classification."""
        sequences = sum(count for count, _ in runs)
        if ids.is_cpu and torch.is_inference_mode_enabled() and (spare := -len(ids) % ROUND_ROWS):
            ids, runs = F.pad(ids, (0, spare)), [*runs, (1, spare)]
        w, firsts = self.weights, _positions(runs, ids.device) == 0
        x = self.encode(F.embedding(ids, w["embeddings.word_embeddings.weight"]), runs, firsts, one_each=True).float()
        # Rounding the last two products to bf16 would quantise the scores visibly.
        pooled = F.linear(x[:sequences], w["pooler.dense.weight"].float(), w["pooler.dense.bias"].float()).tanh_()
        return F.linear(pooled, w["classifier.weight"].float(), w["classifier.bias"].float())

    def encode(self, words: Tensor, runs: Runs, wanted: Tensor, one_each: bool = False) -> Tensor:
        """From word vectors [tokens, width], the states of the `wanted` tokens: with `one_each`, one a sequence."""
        w, longest = self.weights, max(length for _, length in runs)
        places = w["embeddings.position_embeddings.weight"][:longest] + w["embeddings.token_type_embeddings.weight"][0]
        x = F.embedding(_positions(runs, words.device), places).add_(words)
        x = F.dropout(self._norm(x, "embeddings.LayerNorm"), self.dropout)
        for layer in range(self.depth):
            last = layer == self.depth - 1
            keys = self._linear(x, f"{layer}.attention.self.key")
            values = self._linear(x, f"{layer}.attention.self.value")
            if last and one_each:
                x = x[wanted]
            mixed = self._attend(self._linear(x, f"{layer}.attention.self.query"), keys, values, runs)
            if last and not one_each:
                x, mixed = x[wanted], mixed[wanted]
            x = self._add_and_norm(x, mixed, f"{layer}.attention.output")
            x = self._add_and_norm(x, self._widen(x, f"{layer}.intermediate.dense"), f"{layer}.output")
        return x

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor, runs: Runs) -> Tensor:
        if queries.requires_grad and queries.is_cpu and queries.dtype != torch.float32:
            # On a CPU, the backward pass of attention is several times slower in bf16.
            with torch.autocast("cpu", enabled=False):
                return self._attend(queries.float(), keys.float(), values.float(), runs)
        tokens = [count * length for count, length in runs]
        asking = tokens if len(queries) == len(keys) else [count for count, _ in runs]
        mixed = []
        for (count, _), *run in zip(runs, queries.split(asking), keys.split(tokens), values.split(tokens), strict=True):
            q, k, v = (part.view(count, -1, self.heads, part.shape[1] // self.heads).transpose(1, 2) for part in run)
            attended = F.scaled_dot_product_attention(q, k, v, dropout_p=self.attention_dropout)
            mixed.append(attended.transpose(1, 2).reshape(run[0].shape))
        return torch.cat(mixed) if len(mixed) > 1 else mixed[0]

    def _linear(self, x: Tensor, name: str) -> Tensor:
        return linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _widen(self, x: Tensor, name: str) -> Tensor:
        inner = self._linear(x, name)
        return F.gelu(inner) if inner.requires_grad else torch.ops.aten.gelu_(inner)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        return F.layer_norm(x, x.shape[1:], self.weights[f"{name}.weight"], self.weights[f"{name}.bias"], self.epsilon)

    def _add_and_norm(self, residual: Tensor, x: Tensor, name: str) -> Tensor:
        x = F.dropout(self._linear(x, f"{name}.dense"), self.dropout)
        return self._norm(x.to(residual.dtype).add_(residual), f"{name}.LayerNorm")


def _positions(runs: Runs, device: torch.device) -> Tensor:
    return torch.cat([torch.arange(length).repeat(count) for count, length in runs]).to(device)
