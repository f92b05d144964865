"""Ref2Seq (2019, section 3.2): a GRU decoder that attends to the user's and the item's earlier justifications."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar

import pyarrow as pa
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.config import Schedule
from justirec.generators.decoding import Step
from justirec.generators.layers import AdditiveAttention, Memory, Skip, advance, encode_both_ways, word_predictor
from justirec.generators.recurrent import run_gru
from justirec.generators.sequence import SequenceModel, SequenceSettings
from justirec.nn.recipe import padded
from justirec.text.inflection import singular
from justirec.text.vocabulary import PAD, Vocabulary, lower_tokens

# So that the model learns what to do for a user it knows nothing of.
_UNKNOWN_USER_SHARE = 0.05


class Ref2SeqSettings(SequenceSettings):
    references: int = 5
    encoder_dropout: float = 0.5
    decoder_dropout: float = 0.2


class ReferenceEncoder(nn.Module):
    """Equations 1 and 2."""

    def __init__(self, settings: Ref2SeqSettings) -> None:
        super().__init__()
        width = settings.width
        self.gru = nn.GRU(
            width, width, settings.layers, batch_first=True, dropout=settings.encoder_dropout, bidirectional=True
        )
        self.mix = nn.Parameter(torch.full((settings.references,), 1 / settings.references))
        self.bias = nn.Parameter(torch.zeros(()))
        self.attention, self.tied = AdditiveAttention(width), settings.tied

    def forward(self, vectors: Tensor, lengths: Tensor, chosen: Tensor) -> tuple[Memory, Tensor]:
        """Each distinct reference is encoded once; `chosen` [batch, references] picks each example's own."""
        states, last = encode_both_ways(self.gru, vectors, lengths)
        states = states + vectors if self.tied else states
        weights = (self.mix * (lengths[chosen] > 0)).to(states.dtype)

        def project(encoded: Tensor) -> Tensor:
            mixed = F.embedding_bag(
                chosen, encoded.flatten(1).to(weights.dtype), per_sample_weights=weights, mode="sum"
            )
            return mixed.unflatten(1, encoded.shape[1:]) + self.bias

        return self.attention.remember(project(states), lengths[chosen].amax(1)), project(last)


class Ref2Seq(SequenceModel):
    Settings = Ref2SeqSettings
    presets: ClassVar = {
        "paper": (
            Ref2SeqSettings(),
            Schedule(epochs=20, batch_size=128, learning_rate=2e-4, weight_decay=0, anneal=False, patience=1),
        ),
        "small": (
            Ref2SeqSettings(width=96, word_scale=0.3, tied=True, encoder_dropout=0.2, decoder_dropout=0.1),
            Schedule(
                epochs=10, batch_size=128, learning_rate=5e-3, patience=3, example_budget=260_000, fewest_steps=120
            ),
        ),
    }
    # How many attention vectors join the decoder's state.
    contexts = 2

    def __init__(self, settings: Ref2SeqSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        width = settings.width
        self.embedding = nn.Embedding(len(vocabulary), width, padding_idx=PAD)
        self.embedding.weight.data *= settings.word_scale
        self.user, self.item = ReferenceEncoder(settings), ReferenceEncoder(settings)
        self.decoder = nn.GRU(width, width, settings.layers, batch_first=True, dropout=settings.decoder_dropout)
        self.output = word_predictor((1 + self.contexts) * width, width, settings.decoder_dropout, len(vocabulary))
        self.skip = Skip(width, self.contexts) if settings.tied else None
        if settings.tied:
            self.output[-1].weight = self.embedding.weight

    @classmethod
    def columns(cls, settings: Any) -> list[str]:
        return ["text", "user_references", "item_references"]

    def inputs(self, rows: pa.Table) -> dict[str, Tensor]:
        users, items = rows["user_references"].to_pylist(), rows["item_references"].to_pylist()
        if self.training:
            known = (torch.rand(len(users)) >= _UNKNOWN_USER_SHARE).tolist()
            users = [texts if is_known else [] for texts, is_known in zip(users, known, strict=True)]
        return self._references("user", users) | self._references("item", items) | self._targets(rows)

    def forward(self, targets: Tensor, plan: Tensor | None = None, **references: Tensor) -> tuple[Tensor, Tensor]:
        memories, state = self._encode(**references)
        real = targets[:, 1:] != PAD
        features, _ = run_gru(self.decoder, self.embedding(targets[:, :-1]), real.sum(1), state)
        logits = self._logits(features, memories, real, plan)
        return F.cross_entropy(logits.float(), targets[:, 1:][real], reduction="sum"), real.sum()

    def begin(self, plan: Tensor | None = None, **references: Tensor) -> tuple[Step, Tensor]:
        memories, first = self._encode(**references)

        def step(rows: Tensor, tokens: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
            features, state = advance(self.decoder, self.embedding(tokens), state)
            own = [memory.of(rows) for memory in memories]
            return self._logits(features, own, ..., None if plan is None else plan[rows]), state

        return step, first

    def _encode(
        self, user_ids: Tensor, user_chosen: Tensor, item_ids: Tensor, item_chosen: Tensor
    ) -> tuple[list[Memory], Tensor]:
        user, user_last = self.user(self.embedding(user_ids), (user_ids != PAD).sum(1), user_chosen)
        item, item_last = self.item(self.embedding(item_ids), (item_ids != PAD).sum(1), item_chosen)
        return [user, item], user_last + item_last  # equation 3

    def _logits(self, features: Tensor, memories: list[Memory], wanted: Any, plan: Tensor | None) -> Tensor:
        """`wanted` picks from [batch, steps]: only real words reach the output layer."""
        return self._predict(self._attend(features, memories)[wanted])

    def _predict(self, joined: Tensor) -> Tensor:
        return self.output[-1](self.output[:-1](joined) + (self.skip.of(joined) if self.skip else 0))

    def _attend(self, features: Tensor, memories: list[Memory]) -> Tensor:
        user, item = memories
        return torch.cat([features, self.user.attention(features, user), self.item.attention(features, item)], dim=2)

    def _references(self, side: str, references: Sequence[Sequence[str]]) -> dict[str, Tensor]:
        most, distinct = self.settings.references, {"": 0}
        chosen = [
            [distinct.setdefault(text, len(distinct)) for text in [*texts, *[""] * most][:most]] for texts in references
        ]
        return {
            f"{side}_ids": padded([self._encode_text(text) for text in distinct]),
            f"{side}_chosen": torch.tensor(chosen),
        }


class ReviewRef2Seq(Ref2Seq):
    """For whole reviews, which are cut to their first 50 words."""

    presets: ClassVar = {
        preset: (settings.but(max_tokens=50), schedule.but(example_budget=schedule.example_budget and 20_000))
        for preset, (settings, schedule) in Ref2Seq.presets.items()
    }


def names(sentence: str, aspect: str) -> bool:
    """Whether the sentence has the aspect's words, in the singular or the plural."""
    return _spaced(aspect) in _spaced(sentence)


@lru_cache(4096)
def _spaced(text: str) -> str:
    return " ".join(["", *map(singular, lower_tokens(text)), ""])
