"""Ref2Seq (2019, section 3.2): a GRU decoder that attends to the user's and the item's earlier justifications."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar

import pyarrow as pa
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from justirec.config import Preset, Schedule, Settings
from justirec.generators.decoding import Step
from justirec.generators.layers import AdditiveAttention
from justirec.text.vocabulary import END, PAD, START, Vocabulary

# So that the model learns what to do for a user it knows nothing of.
_UNKNOWN_USER_SHARE = 0.05

Memory = tuple[Tensor, Tensor, Tensor]  # attention keys, values, and which positions exist


class Ref2SeqSettings(Settings):
    width: int = 256
    layers: int = 2
    references: int = 5
    max_tokens: int = 20
    encoder_dropout: float = 0.5
    decoder_dropout: float = 0.2
    beam: int = 10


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
        self.attention = AdditiveAttention(width)

    def forward(self, vectors: Tensor, lengths: Tensor, chosen: Tensor) -> tuple[Memory, Tensor]:
        """Each distinct reference is encoded once; `chosen` [batch, references] picks each example's own."""
        packed = pack_padded_sequence(vectors, lengths.clamp(min=1).cpu(), batch_first=True, enforce_sorted=False)
        output, last = self.gru(packed)
        states = (
            pad_packed_sequence(output, batch_first=True)[0].unflatten(2, (2, -1)).sum(2)
        )  # [distinct, length, width]
        last = last.unflatten(0, (-1, 2)).sum(1).transpose(0, 1)  # [distinct, layers, width]
        weights = (self.mix * (lengths[chosen] > 0)).to(states.dtype)

        def project(encoded: Tensor) -> Tensor:
            mixed = F.embedding_bag(
                chosen, encoded.flatten(1).to(weights.dtype), per_sample_weights=weights, mode="sum"
            )
            return mixed.unflatten(1, encoded.shape[1:]) + self.bias

        values = project(states)  # [batch, length, width]
        present = torch.arange(values.shape[1], device=values.device) < lengths[chosen].amax(1, keepdim=True).clamp(
            min=1
        )
        return (self.attention.keys(values), values, present), project(last)


class Ref2Seq(nn.Module):
    Settings = Ref2SeqSettings
    columns: ClassVar = ["text", "user_references", "item_references"]
    presets: ClassVar[dict[Preset, tuple[Ref2SeqSettings, Schedule]]] = {
        "paper": (
            Ref2SeqSettings(),
            Schedule(epochs=20, batch_size=128, learning_rate=2e-4, weight_decay=0, anneal=False, patience=1),
        ),
        "small": (
            Ref2SeqSettings(width=96, encoder_dropout=0.2, decoder_dropout=0.1),
            Schedule(
                epochs=10, batch_size=128, learning_rate=5e-3, patience=3, example_budget=200_000, fewest_steps=120
            ),
        ),
    }

    def __init__(self, settings: Ref2SeqSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings, self.vocabulary = settings, vocabulary
        self._encode_text = lru_cache(65_536)(lambda text: vocabulary.encode(text)[: settings.max_tokens])
        width = settings.width
        self.embedding = nn.Embedding(len(vocabulary), width, padding_idx=PAD)
        self.user, self.item = ReferenceEncoder(settings), ReferenceEncoder(settings)
        self.decoder = nn.GRU(width, width, settings.layers, batch_first=True, dropout=settings.decoder_dropout)
        # Equation 6, with a second linear layer: under a final tanh, no word could ever be likely.
        self.output = nn.Sequential(
            nn.Linear(3 * width, width),
            nn.Tanh(),
            nn.Dropout(settings.decoder_dropout),
            nn.Linear(width, len(vocabulary)),
        )

    def inputs(self, rows: pa.Table) -> dict[str, Tensor]:
        """The arguments of `forward` or, for rows with no `text`, of `begin`."""
        users = rows["user_references"].to_pylist()
        if self.training:
            users = [
                texts if chance >= _UNKNOWN_USER_SHARE else []
                for texts, chance in zip(users, torch.rand(len(users)).tolist(), strict=True)
            ]
        batch = self._references("user", users) | self._references("item", rows["item_references"].to_pylist())
        if "text" in rows.column_names:
            batch["targets"] = _padded([[START, *self._encode_text(text), END] for text in rows["text"].to_pylist()])
        return batch

    def forward(self, targets: Tensor, **references: Tensor) -> tuple[Tensor, Tensor]:
        """The summed cross-entropy of the targets' words, and their number."""
        user, item, state = self._encode(**references)
        features, _ = self.decoder(self.embedding(targets[:, :-1]), state.transpose(0, 1).contiguous())
        real = targets[:, 1:] != PAD
        logits = self.output(self._attend(features, user, item)[real])
        return F.cross_entropy(logits.float(), targets[:, 1:][real], reduction="sum"), real.sum()

    def begin(self, **references: Tensor) -> tuple[Step, Tensor]:
        """A step function for decoding, and its first state."""
        user, item, first = self._encode(**references)

        def step(rows: Tensor, tokens: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
            hidden = state.flatten(0, 1).transpose(0, 1).contiguous()  # [layers, rows * beams, width]
            features, hidden = self.decoder(self.embedding(tokens.reshape(-1, 1)), hidden)
            memories = ((keys[rows], values[rows], present[rows]) for keys, values, present in (user, item))
            logits = self.output(self._attend(features.reshape(*tokens.shape, -1), *memories))
            return logits, hidden.transpose(0, 1).reshape(state.shape)

        return step, first

    def _encode(
        self, user_ids: Tensor, user_chosen: Tensor, item_ids: Tensor, item_chosen: Tensor
    ) -> tuple[Memory, Memory, Tensor]:
        user, user_last = self.user(self.embedding(user_ids), (user_ids != PAD).sum(1), user_chosen)
        item, item_last = self.item(self.embedding(item_ids), (item_ids != PAD).sum(1), item_chosen)
        return user, item, user_last + item_last  # equation 3

    def _attend(self, features: Tensor, user: Memory, item: Memory) -> Tensor:
        return torch.cat([features, self.user.attention(features, *user), self.item.attention(features, *item)], dim=2)

    def _references(self, side: str, references: Sequence[Sequence[str]]) -> dict[str, Tensor]:
        most, distinct = self.settings.references, {"": 0}
        chosen = [
            [distinct.setdefault(text, len(distinct)) for text in [*texts, *[""] * most][:most]] for texts in references
        ]
        return {
            f"{side}_ids": _padded([self._encode_text(text) for text in distinct]),
            f"{side}_chosen": torch.tensor(chosen),
        }


def _padded(sequences: list[list[int]]) -> Tensor:
    longest = max(1, *map(len, sequences))
    return torch.tensor([sequence + [PAD] * (longest - len(sequence)) for sequence in sequences])
