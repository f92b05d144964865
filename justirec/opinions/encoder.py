"""The accurate encoder: a pretrained BERT that reads each word at its first piece."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.nn.linear import ROUND_ROWS
from justirec.nn.packed_bert import PackedBert

_PIECES = "embeddings.word_embeddings.weight"
_SETTINGS = ("hidden_size", "num_attention_heads", "num_hidden_layers", "layer_norm_eps", "hidden_dropout_prob")


class BertEncoder(nn.Module):
    kind = "bert"
    # The most words in a window. At three pieces a word, they fit in 512 positions.
    window = 168

    def __init__(self, bert: dict[str, Any], markers: list[int], weights: Iterable[tuple[str, Tensor]]) -> None:
        super().__init__()
        # Dropout inside attention would rule out the fused kernel.
        self.bert = {name: bert[name] for name in _SETTINGS} | {"attention_probs_dropout_prob": 0}
        self.config = {"kind": self.kind, "bert": self.bert, "markers": markers}
        self.markers, self.width, self.piece_width = markers, bert["hidden_size"], bert["hidden_size"]
        # A parameter's name may hold no dot. Unused weights would make data-parallel training wait for gradients.
        self.weights = nn.ParameterDict(
            {name.replace(".", "-"): weight.float() for name, weight in weights if not name.startswith("pooler")}
        )
        # Left as they are, the words that the labels lack keep their place among those that they have.
        self.piece_vectors.requires_grad_(False)

    @property
    def piece_vectors(self) -> Tensor:
        return self.weights[_PIECES.replace(".", "-")]

    def forward(self, pieces: Tensor, extras: Tensor, lengths: Tensor) -> Tensor:
        """[words, width], from each word's pieces and a vector to add to them."""
        present = pieces > 0
        present[:, 0] = True
        counts = present.sum(1)  # [words]
        text = torch.repeat_interleave(lengths)  # [words]
        sizes = torch.full_like(lengths, 2).index_add_(0, text, counts)  # [texts], with the two markers
        ends = sizes.cumsum(0)
        ids = pieces.new_zeros(int(ends[-1]))
        inside = torch.ones_like(ids, dtype=torch.bool)
        for places, marker in zip((ends - sizes, ends - 1), self.markers, strict=True):
            ids[places], inside[places] = marker, False
        ids[inside] = pieces[present]
        vectors = F.embedding(ids, self.piece_vectors)
        vectors[inside] += extras.to(vectors.dtype).repeat_interleave(counts, 0)
        firsts = torch.zeros_like(inside)
        firsts[counts.cumsum(0) - counts + 2 * text + 1] = True
        size, count = sizes.unique_consecutive(return_counts=True)
        runs = list(zip(count.tolist(), size.tolist(), strict=True))
        if spare := -len(ids) % ROUND_ROWS:
            vectors, firsts, runs = F.pad(vectors, (0, 0, 0, spare)), F.pad(firsts, (0, spare)), [*runs, (1, spare)]
        weights = ((name.replace("-", "."), weight) for name, weight in self.weights.items())
        return PackedBert(self.bert, weights, self.training).encode(vectors, runs, firsts)
