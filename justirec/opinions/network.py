"""The opinion network: an encoder, a head that tags each word, and a head that links aspects to opinions."""

import json
from pathlib import Path
from typing import Any, Self

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.nn.model_folder import CONFIG, WEIGHTS
from justirec.opinions.encoder import BertEncoder
from justirec.opinions.recurrent import RecurrentEncoder
from justirec.segmenter.features import STYLES

# Sets of labels draw spans differently, so the network is told whose convention to follow. 0 is nobody's in particular.
CONVENTIONS = 16
_DISTANCES = (0, 1, 2, 3, 4, 5, 7, 9, 12, 16, 22, 30)
_MOST_BETWEEN = 3
_BERT = "encoder.weights."


class OpinionNetwork(nn.Module):
    def __init__(self, encoder: BertEncoder | RecurrentEncoder, link_width: int, sources: list[str]) -> None:
        super().__init__()
        self.encoder, self.link_width, self.sources = encoder, link_width, sources
        self.styles = nn.Embedding(STYLES, encoder.piece_width)
        self.conventions = nn.Embedding(CONVENTIONS, encoder.piece_width)
        self.tags = nn.Linear(encoder.width, 9)
        self.aspects, self.opinions = (nn.Linear(encoder.width, 2 * link_width) for _ in range(2))
        self.distances = nn.Embedding(2 * (len(_DISTANCES) + 1), link_width)
        self.between = nn.Embedding(2 * (_MOST_BETWEEN + 1) ** 2, link_width)
        self.linked = nn.Linear(link_width, 1)
        for table, spread in (
            (self.styles, 0.005),
            (self.conventions, 0.005),
            (self.distances, 0.5),
            (self.between, 0.5),
        ):
            nn.init.normal_(table.weight, std=spread)

    @classmethod
    def load(cls, folder: Path) -> Self:
        config, weights = json.loads((folder / CONFIG).read_bytes()), load_file(folder / WEIGHTS)
        settings = config["opinion_encoder"]
        encoder: BertEncoder | RecurrentEncoder
        if settings.pop("kind") == "recurrent":
            encoder = RecurrentEncoder(**settings)
        else:
            own = [(name.removeprefix(_BERT), one) for name, one in weights.items() if name.startswith(_BERT)]
            encoder = BertEncoder(weights=own, **settings)
        network = cls(encoder, config["link_width"], config["sources"])
        network.load_state_dict(weights)
        return network

    @property
    def config(self) -> dict[str, Any]:
        return {"opinion_encoder": self.encoder.config, "link_width": self.link_width, "sources": self.sources}

    def extras(self) -> Tensor:
        """What is added to a word's vector, for each convention and each style within it."""
        return (self.conventions.weight[:, None] + self.styles.weight).flatten(0, 1)

    def forward(self, pieces: Tensor, styles: Tensor, lengths: Tensor, conventions: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's state [words, width] and logits [words, 3, 3]. Texts lie end to end, each with a convention."""
        extras = F.embedding(conventions.repeat_interleave(lengths) * STYLES + styles, self.extras())
        states = self.encoder(pieces, extras, lengths).float()
        with torch.autocast(states.device.type, enabled=False):
            return states, self.tags(states).view(-1, 3, 3)

    def link(self, states: Tensor, aspects: Tensor, opinions: Tensor, pairs: Tensor) -> Tensor:
        """[pairs]: the logit that the opinion judges the aspect. The arguments are those of `Links`."""
        with torch.autocast(states.device.type, enabled=False):
            of_aspects, of_opinions = self.aspects(_means(states, aspects)), self.opinions(_means(states, opinions))
            return self.link_spans(of_aspects, of_opinions, aspects, opinions, pairs)

    def link_spans(
        self, of_aspects: Tensor, of_opinions: Tensor, aspects: Tensor, opinions: Tensor, pairs: Tensor
    ) -> Tensor:
        """`link`, from the vector that the heads give each span."""
        aspect, query = F.embedding(pairs[:, 0], of_aspects).chunk(2, 1)
        opinion, key = F.embedding(pairs[:, 1], of_opinions).chunk(2, 1)
        one, other = aspects[pairs[:, 0]], opinions[pairs[:, 1]]  # [pairs, 2]
        after = one[:, 0] > other[:, 0]
        first, last = torch.minimum(one[:, 1], other[:, 1]), torch.maximum(one[:, 0], other[:, 0])
        distance = torch.bucketize(last - first, first.new_tensor(_DISTANCES))
        between = _count(aspects, first, last) * (_MOST_BETWEEN + 1) + _count(opinions, first, last)
        hidden = aspect + opinion + self.distances(2 * distance + after) + self.between(2 * between + after)
        return self.linked(hidden.relu())[:, 0] + (query * key).sum(1) / self.link_width**0.5


def _means(states: Tensor, spans: Tensor) -> Tensor:
    """[spans, width]"""
    lengths = spans[:, 1] - spans[:, 0]
    offsets = lengths.cumsum(0) - lengths
    words = (spans[:, 0] - offsets).repeat_interleave(lengths)
    return F.embedding_bag(words + torch.arange(len(words), device=words.device), states, offsets, mode="mean")


def _count(spans: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """How many spans start in each [first, last)."""
    starts = spans[:, 0].contiguous()
    return (torch.searchsorted(starts, last) - torch.searchsorted(starts, first)).clamp(0, _MOST_BETWEEN)
