"""How an opinion model is trained: from a pretrained BERT, from another opinion model, or as a fast student."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.config import Schedule
from justirec.errors import JustirecError
from justirec.nn import packed_bert
from justirec.nn.model_folder import CONFIG, TOKENIZER, loading, model_fingerprint
from justirec.nn.pretrained import load_pretrained
from justirec.nn.recipe import Batch, confusion
from justirec.nn.word_recipe import WordRecipe, students_piece_vectors
from justirec.opinions.encoder import BertEncoder
from justirec.opinions.features import encode_words
from justirec.opinions.network import CONVENTIONS, OpinionNetwork
from justirec.opinions.passages import unpack_links
from justirec.opinions.recurrent import RecurrentEncoder
from justirec.opinions.spans import ASPECT, OUTSIDE, POLARITY
from justirec.store.storage import Location
from justirec.text.ragged import bounds_of
from justirec.text.wordpieces import PieceEncoder

ENCODER = "intfloat/e5-small-v2"
ENCODER_SCHEDULE = Schedule(epochs=3, batch_size=32, learning_rate=2e-4)
FAST_SCHEDULE = Schedule(epochs=6, batch_size=48, learning_rate=4e-3)
# Gentler, so that a model keeps what it knows. By the kind of encoder.
TUNING_SCHEDULES = {
    "bert": Schedule(epochs=3, batch_size=16, learning_rate=5e-5),
    "recurrent": Schedule(epochs=5, batch_size=16, learning_rate=1e-3),
}

_PIECE_WIDTH, _WIDTHS, _LINK_WIDTH = 128, [192, 256], 64

# How often a passage is shown without its source, so that the model can read texts that have none.
_UNSOURCED_SHARE = 0.6


class _OpinionLoss(nn.Module):
    def __init__(self, network: OpinionNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, targets: Tensor, aspects: Tensor, opinions: Tensor, pairs: Tensor, linked: Tensor, **inputs: Tensor
    ) -> tuple[Tensor, Tensor]:
        states, logits = self.network(**inputs)
        # A word outside every span has no polarity: its target is all zeros.
        tags = -(targets * logits.log_softmax(2)).sum()
        links = self.network.link(states, aspects, opinions, pairs)
        return tags + F.binary_cross_entropy_with_logits(links, linked, reduction="sum"), inputs["lengths"].sum()


@dataclass
class OpinionRecipe(WordRecipe):
    schedule: Schedule
    # The sets of labels that have a convention of their own, and those of them that leave opinions out.
    sources: list[str]
    partial: list[str]
    # Whether the encoder pads its texts.
    pads: bool = field(default=False, kw_only=True)

    name = "opinions"

    def collate(self, rows: pa.Table, training: bool) -> Batch:
        words = pc.list_flatten(rows["words"]).combine_chunks().dictionary_encode()
        gaps, targets, linked = (pc.list_flatten(rows[name]).to_numpy() for name in ("gaps", "targets", "linked"))
        pieces, styles = encode_words(self.pieces, words.dictionary.to_pylist(), words.indices.to_numpy(), gaps)
        lengths = pc.list_value_length(rows["words"]).to_numpy().astype(np.int64)
        sourced = (torch.rand(len(rows)) > (_UNSOURCED_SHARE if training else 1)).tolist()
        conventions = [
            self.sources.index(source) + 1 if source in self.sources and (shown or source in self.partial) else 0
            for source, shown in zip(rows["source"].to_pylist(), sourced, strict=True)
        ]
        arrays = {
            "pieces": pieces,
            "styles": styles,
            "lengths": lengths,
            "conventions": np.array(conventions),
            "targets": targets.astype(np.float32).reshape(-1, 3, 3),
            "linked": linked.astype(np.float32),
            **unpack_links(rows, bounds_of(lengths))._asdict(),
        }
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    def measure(self, model: _OpinionLoss, batch: Batch) -> Tensor:
        """Counts the words of aspects, which are right if their polarity is too."""

        def aspect_words(tags: Tensor) -> Tensor:
            return (tags[:, ASPECT, OUTSIDE, None] < 0.5) & F.one_hot(tags[:, POLARITY].argmax(1), 3).bool()

        _, logits = model.network(*(batch[name] for name in ("pieces", "styles", "lengths", "conventions")))
        return confusion(aspect_words(logits.softmax(2)), aspect_words(batch["targets"]))

    def export(self, model: _OpinionLoss, folder: Path) -> None:
        self.write_folder(model.network, model.network.config, folder)


@dataclass
class PretrainedRecipe(OpinionRecipe):
    """An accurate model, from a pretrained BERT."""

    base: str

    @property
    def start(self) -> str:
        return self.base

    @cached_property
    def pieces(self) -> PieceEncoder:
        return PieceEncoder.of(load_pretrained("AutoTokenizer", self.base).backend_tokenizer.to_str().encode())

    def build(self) -> nn.Module:
        bert = load_pretrained("AutoModel", self.base, dtype=torch.float32)
        config = bert.config.to_dict()
        if not packed_bert.supports(config) or config["max_position_embeddings"] < 3 * BertEncoder.window + 2:
            raise JustirecError(
                f"an opinion model needs a --base that is a BERT with 512 positions, unlike {self.base}"
            )
        encoder = BertEncoder(config, self.pieces.markers, bert.named_parameters())
        return _OpinionLoss(OpinionNetwork(encoder, 128, self.sources))


@dataclass
class TunedRecipe(OpinionRecipe):
    """An opinion model of either kind, trained further."""

    model: Location

    @property
    def start(self) -> str:
        return model_fingerprint(self.model)

    @cached_property
    def pieces(self) -> PieceEncoder:
        return PieceEncoder.of((self.model / TOKENIZER).read_bytes())

    def build(self) -> nn.Module:
        with self.model.on_disk() as folder, loading(self.model):
            network = OpinionNetwork.load(folder)
        network.sources = self.sources
        return _OpinionLoss(network)


@dataclass
class FastRecipe(TunedRecipe):
    """A new fast model, with the vocabulary of `model`, its teacher."""

    def build(self) -> nn.Module:
        teacher = cast(_OpinionLoss, super().build()).network
        vectors = students_piece_vectors(teacher.encoder.piece_vectors, _PIECE_WIDTH)
        encoder = RecurrentEncoder(len(vectors), vectors.shape[1], _WIDTHS)
        encoder.piece_vectors.data.copy_(vectors)
        return _OpinionLoss(OpinionNetwork(encoder, _LINK_WIDTH, self.sources))


def recipe_for(
    tuned: Location | None, teacher: Location | None, base: str, sources: set[str], partial: list[str]
) -> OpinionRecipe:
    """Tunes a model if there is one, or else distils a teacher, or else starts from the pretrained `base`."""
    config = (tuned / CONFIG).read_json() if tuned else {"sources": []}
    # A tuned model keeps the numbers of its conventions. The partial sources come next, as they need one most.
    named = dict.fromkeys([*config["sources"], *sorted(sources, key=lambda source: (source not in partial, source))])
    known = [source for source in named if source][: CONVENTIONS - 1]
    if tuned:
        kind = config["opinion_encoder"]["kind"]
        return TunedRecipe(TUNING_SCHEDULES[kind], known, partial, tuned, pads=kind == RecurrentEncoder.kind)
    if teacher:
        return FastRecipe(FAST_SCHEDULE, known, partial, teacher, pads=True)
    return PretrainedRecipe(ENCODER_SCHEDULE, known, partial, base)
