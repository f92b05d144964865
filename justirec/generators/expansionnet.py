"""ExpansionNet (2018, section 3): a GRU decoder that attends to short phrases, to attributes and to aspects.

Each encoder is optional. With none this is the paper's GRU-LM, and with only attributes its Attr2Seq.
"""

from typing import Any, ClassVar, Self

import pyarrow as pa
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.config import Schedule
from justirec.generators.decoding import Step
from justirec.generators.layers import AdditiveAttention, Memory, Skip, advance, encode_both_ways, word_predictor
from justirec.generators.neural import Facts
from justirec.generators.recurrent import run_gru
from justirec.generators.sequence import SequenceModel, SequenceSettings
from justirec.nn.recipe import padded
from justirec.text.inflection import singular
from justirec.text.vocabulary import PAD, Vocabulary
from justirec.text.voices import stable_hash

_LONGEST_PHRASE = 30
# So that the vector for a user or an item that the model has never seen is trained too.
_UNKNOWN_SHARE = 0.05


class ExpansionSettings(SequenceSettings):
    width: int = 512
    attribute_width: int = 64
    dropout: float = 0.1
    max_tokens: int = 100
    beam: int = 1
    summary: bool = False
    title: bool = False
    attributes: bool = False
    aspects: bool = False
    # Set from the training set.
    users: int = 0
    items: int = 0
    aspect_count: int = 0


class PairEncoder(nn.Module):
    """Equations 1 to 4: a vector for the user and one for the item, and their projection."""

    def __init__(self, settings: ExpansionSettings, width: int) -> None:
        super().__init__()
        self.user, self.item = nn.Embedding(settings.users + 1, width), nn.Embedding(settings.items + 1, width)
        self.projection = nn.Linear(2 * width, settings.width)
        # Most are met only a few times, and so stay near their start: it should say nothing.
        for table in (self.user, self.item):
            nn.init.normal_(table.weight, std=0.05)

    def forward(self, users: Tensor, items: Tensor) -> tuple[Tensor, Tensor]:
        factors = torch.stack([self.user(users), self.item(items)], dim=1)  # [batch, 2, width]
        return factors, self.projection(factors.flatten(1)).tanh()


class ExpansionNet(SequenceModel):
    Settings = ExpansionSettings
    presets: ClassVar = {
        "paper": (
            ExpansionSettings(),
            Schedule(epochs=20, batch_size=16, learning_rate=2e-4, weight_decay=0, anneal=False, patience=1),
        ),
        "small": (
            ExpansionSettings(width=96, attribute_width=32, word_scale=0.3, tied=True),
            Schedule(epochs=4, batch_size=16, learning_rate=1e-2, patience=2, example_budget=42_000),
        ),
    }
    # Sorted digests of the known ids, and which words each aspect has.
    user_digests: Tensor
    item_digests: Tensor
    aspect_words: Tensor

    def __init__(self, settings: ExpansionSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        width, layers, aspects = settings.width, settings.layers, settings.aspect_count
        self.phrases = _phrases(settings)
        words = nn.Embedding(len(vocabulary), width, PAD)
        words.weight.data *= settings.word_scale
        self.embedding = nn.Sequential(words, nn.Dropout(settings.dropout))
        self.dropout = nn.Dropout(settings.dropout)
        self.decoder = nn.GRU(width, width, layers, batch_first=True)
        self.attention: Any = nn.ModuleDict({name: AdditiveAttention(width) for name in self.phrases})
        self.register_buffer("user_digests", torch.zeros(settings.users, dtype=torch.int64))
        self.register_buffer("item_digests", torch.zeros(settings.items, dtype=torch.int64))
        if self.phrases:
            self.encoder = nn.GRU(width, width, layers, batch_first=True, bidirectional=True)
        if settings.attributes:
            self.attributes = PairEncoder(settings, settings.attribute_width)
            self.attention["attributes"] = AdditiveAttention(width, settings.attribute_width)
        if settings.aspects:
            self.aspects = PairEncoder(settings, aspects)
            self.importance, self.aspect_attention = (
                nn.Linear(2 * aspects, aspects),
                nn.Linear(aspects + 2 * width, aspects),
            )
            self.register_buffer("aspect_words", torch.zeros(len(vocabulary), aspects))
        contexts = width * len(self.phrases) + settings.attribute_width * settings.attributes
        self.output: Any = word_predictor(width + contexts, width, 0, len(vocabulary))
        if settings.tied:
            self.output[-1].weight = words.weight
        self.skip = Skip(width, len(self.phrases)) if settings.tied and self.phrases else None

    @classmethod
    def columns(cls, settings: Any) -> list[str]:
        return ["text", *_phrases(settings), *(["user_id", "item_id"] if settings.attributes else [])]

    @classmethod
    def new(cls, settings: Any, facts: Facts) -> Self:
        sizes = {"users": len(facts.users), "items": len(facts.items), "aspect_count": len(facts.aspects)}
        model = cls(settings.but(**sizes), facts.vocabulary)
        model.user_digests[:], model.item_digests[:] = (
            torch.tensor(ids, dtype=torch.int64) for ids in (facts.users, facts.items)
        )
        if settings.aspects:
            aspects = list(map(set, facts.aspects))
            words = map(singular, facts.vocabulary.spellings)
            model.aspect_words[:] = torch.tensor([[word in aspect for aspect in aspects] for word in words])
        return model

    def inputs(self, rows: pa.Table) -> dict[str, Tensor]:
        batch = self._targets(rows) | {"size": torch.tensor(len(rows))}
        if self.phrases:
            texts = [text for name in self.phrases for text in rows[name].to_pylist()]
            batch["phrases"] = padded([self._encode_text(text)[:_LONGEST_PHRASE] for text in texts])
        for side in ("user", "item") if self.settings.attributes else ():
            batch[side] = torch.tensor([stable_hash(name) for name in rows[f"{side}_id"].to_pylist()])
        return batch

    def forward(self, targets: Tensor, **inputs: Tensor) -> tuple[Tensor, Tensor]:
        memories, importance, state = self._encode(**inputs)
        vectors, real = self.embedding(targets[:, :-1]), targets[:, 1:] != PAD
        features, _ = run_gru(self.decoder, vectors, real.sum(1), state)
        logits = self._logits(vectors, self.dropout(features), memories, importance, real)
        return F.cross_entropy(logits.float(), targets[:, 1:][real], reduction="sum"), real.sum()

    def begin(self, **inputs: Tensor) -> tuple[Step, Tensor]:
        memories, importance, first = self._encode(**inputs)

        def step(rows: Tensor, tokens: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
            vectors = self.embedding(tokens)
            features, state = advance(self.decoder, vectors, state)
            own = {name: memory.of(rows) for name, memory in memories.items()}
            return self._logits(vectors, features, own, importance[rows], ...), state

        return step, first

    def _encode(self, size: Tensor, **inputs: Tensor) -> tuple[dict[str, Memory], Tensor, Tensor]:
        settings, memories = self.settings, {}
        state = torch.zeros(int(size), settings.layers, settings.width, device=self.device)
        importance = state.new_zeros(len(state), 0)
        if self.phrases:
            # Summaries and titles in one pass. A batch repeats titles, so each distinct phrase is encoded once.
            ids, every = inputs["phrases"].unique(dim=0, return_inverse=True)
            lengths = (ids != PAD).sum(1).clamp(min=1)
            states, last = encode_both_ways(self.encoder, vectors := self.embedding(ids), lengths)
            states = states + vectors if settings.tied else states
            for name, chosen in zip(self.phrases, every.chunk(len(self.phrases)), strict=True):
                own = states[:, : int(lengths[chosen].max())].index_select(0, chosen)
                memories[name] = self.attention[name].remember(self.dropout(own), lengths[chosen])
                state = state + last[chosen]
        if settings.attributes:
            pair = self._known(self.user_digests, inputs["user"]), self._known(self.item_digests, inputs["item"])
            factors, projected = self.attributes(*pair)
            memories["attributes"] = self.attention["attributes"].remember(factors, torch.full_like(pair[0], 2))
            state = state + projected[:, None]
            if settings.aspects:
                factors, projected = self.aspects(*pair)
                importance, state = self.importance(factors.flatten(1)), state + projected[:, None]  # equation 11
        return memories, importance, state  # equation 5

    def _known(self, digests: Tensor, wanted: Tensor) -> Tensor:
        """Each id's row in an embedding. The last row stands for all unknown ids."""
        places = torch.searchsorted(digests, wanted)
        found = F.pad(digests, (0, 1), value=-1)[places] == wanted
        if self.training:
            found &= torch.rand(len(found), device=found.device) >= _UNKNOWN_SHARE
        return torch.where(found, places, len(digests))

    def _logits(
        self, vectors: Tensor, features: Tensor, memories: dict[str, Memory], importance: Tensor, wanted: Any
    ) -> Tensor:
        """`wanted` picks from [batch, steps]: only real words reach the output layer, which is most of the work."""
        contexts = [self.attention[name](features, memory) for name, memory in memories.items()]  # equations 7 to 10
        joined, words = torch.cat([features, *contexts], dim=2)[wanted], self.output[-1]
        hidden = self.output[:-1](joined) + (self.skip.of(joined) if self.skip else 0)
        if not self.settings.aspects:
            return words(hidden)
        importance = importance[:, None].expand(-1, features.shape[1], -1)
        aspects = self.aspect_attention(torch.cat([importance, vectors, features], dim=2)[wanted]).tanh()  # equation 12
        # Equation 14 in the same product: each aspect's value is one more input, with weight 1 for its words.
        return F.linear(
            torch.cat([hidden, aspects], dim=-1), torch.cat([words.weight, self.aspect_words], dim=1), words.bias
        )


def _phrases(settings: ExpansionSettings) -> list[str]:
    return [name for name in ("summary", "title") if getattr(settings, name)]
