"""How the accurate tagger learns from gold EDUs and tags, and the fast one from it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.config import Schedule
from justirec.errors import JustirecError
from justirec.nn.model_folder import TOKENIZER, model_fingerprint
from justirec.nn.pretrained import load_pretrained
from justirec.nn.recipe import Batch, confusion
from justirec.nn.word_recipe import WordRecipe, students_piece_vectors
from justirec.segmenter.convolutional import ConvolutionalTagger
from justirec.segmenter.encoder import EncoderTagger
from justirec.segmenter.features import EDU_START, SENTENCE_START, TAGS, word_features
from justirec.segmenter.passages import unpack
from justirec.segmenter.segmenter import Segmenter, Tagger
from justirec.store.storage import Location
from justirec.text.ragged import owners
from justirec.text.wordpieces import PieceEncoder
from justirec.text.words import Gap

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
ENCODER_SCHEDULE = Schedule(epochs=4, batch_size=8, learning_rate=2e-4)
FAST_SCHEDULE = Schedule(epochs=6, batch_size=32, learning_rate=3e-3)

_WIDTH, _DILATIONS = 128, [1, 1, 2, 4, 1, 2]
# Boundaries are the job; tags are a side line.
_TAG_WEIGHT = 0.25
# How often each habit of careless typing is applied to a training passage.
_CARELESS_SHARE = 0.12


class _TaggerLoss(nn.Module):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, pieces: Tensor, styles: Tensor, lengths: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        logits = self.tagger(pieces, styles, lengths).float()
        starts, known = [EDU_START, SENTENCE_START], targets.nan_to_num()
        boundaries = F.binary_cross_entropy_with_logits(logits[:, starts], known[:, starts], reduction="none")
        tags = F.cross_entropy(logits[:, TAGS], known[:, TAGS], reduction="sum")
        return boundaries[~targets[:, starts].isnan()].sum() + _TAG_WEIGHT * tags, lengths.sum()


class TaggerRecipe(WordRecipe):
    name = "segmenter"

    def collate(self, rows: pa.Table, training: bool) -> Batch:
        words, gaps, targets = unpack(rows)
        passage = owners(rows["length"].to_numpy())
        kept = np.ones(len(words), bool)
        if training:
            words, gaps, kept = _type_carelessly(words, gaps, targets[:, SENTENCE_START] > 0.5, passage)
        spelled = pa.array(words).dictionary_encode()
        pieces, styles = word_features(
            self.pieces, spelled.dictionary.to_pylist(), spelled.indices.to_numpy()[kept], gaps[kept]
        )
        arrays = {"pieces": pieces, "styles": styles, "lengths": np.bincount(passage[kept]), "targets": targets[kept]}
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    def measure(self, model: _TaggerLoss, batch: Batch) -> Tensor:
        logits = model.tagger(batch["pieces"], batch["styles"], batch["lengths"])
        return confusion((logits[:, [EDU_START, SENTENCE_START]] > 0).any(1), batch["targets"][:, EDU_START] > 0.5)

    def export(self, model: _TaggerLoss, folder: Path) -> None:
        self.write_folder(model.tagger, model.tagger.config, folder)


@dataclass
class EncoderTaggerRecipe(TaggerRecipe):
    base: str
    schedule: Schedule

    @property
    def start(self) -> str:
        return self.base

    @cached_property
    def pieces(self) -> PieceEncoder:
        tokenizer = load_pretrained("AutoTokenizer", self.base)
        pieces = PieceEncoder.of(tokenizer.backend_tokenizer.to_str().encode())
        if not pieces.splits_at_spaces or tokenizer.pad_token_id != 0:
            raise JustirecError(f"the segmenter needs a --base with BERT's kind of tokenizer, which {self.base} lacks")
        return pieces

    def build(self) -> nn.Module:
        return _TaggerLoss(
            EncoderTagger(load_pretrained("AutoModel", self.base, dtype=torch.float32), self.pieces.markers)
        )


@dataclass
class FastTaggerRecipe(TaggerRecipe):
    teacher: Location
    schedule: Schedule

    @property
    def start(self) -> str:
        return model_fingerprint(self.teacher)

    @cached_property
    def pieces(self) -> PieceEncoder:
        return PieceEncoder.of((self.teacher / TOKENIZER).read_bytes())

    def build(self) -> nn.Module:
        vectors = students_piece_vectors(Segmenter.load(self.teacher).tagger.piece_vectors, _WIDTH)
        tagger = ConvolutionalTagger(len(vectors), vectors.shape[1], _DILATIONS)
        tagger.piece_vectors.data.copy_(vectors)
        return _TaggerLoss(tagger)


def _type_carelessly(
    words: list[str], gaps: np.ndarray, opens_sentence: np.ndarray, passage: np.ndarray
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Gold text is tidy and reviews are not: drop capitals, full stops, spaces and line breaks from some passages."""
    lowered, unstopped, glued, unbroken = (torch.rand(4, int(passage[-1]) + 1) < _CARELESS_SHARE).numpy()[:, passage]
    ends_sentence = np.append(opens_sentence[1:] & (np.diff(passage) == 0), False)
    dropped = unstopped & ends_sentence & np.array([word == "." for word in words])
    gaps[unbroken & (gaps == Gap.NEWLINE)] = Gap.SPACE
    gaps[glued & opens_sentence] = Gap.NONE
    return [word.lower() if lower else word for word, lower in zip(words, lowered, strict=True)], gaps, ~dropped
