"""ABAE (He et al. 2017): coarse aspects such as food or staff, learned from sentences with no labels."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import torch
from safetensors.torch import load
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.config import Schedule
from justirec.errors import JustirecError
from justirec.nn.model_folder import ASPECT_WORDS, CONFIG, VOCABULARY, WEIGHTS, loading
from justirec.nn.recipe import Batch, Recipe, padded
from justirec.store.storage import Location
from justirec.text.inflection import singular
from justirec.text.word_vectors import WordVectors

ASPECTS, TOP_WORDS = 15, 100
# The paper's 15,000 steps of 50 sentences.
SCHEDULE = Schedule(epochs=20, batch_size=50, learning_rate=1e-3, weight_decay=0, anneal=False, example_budget=750_000)

_MOST_WORDS, _LONGEST_SENTENCE, _NEGATIVES, _ORTHOGONALITY = 9_000, 50, 20, 0.1
_WINDOW, _EMPHASIS = 10, 1
_WORD = re.compile(r"[^\W\d_]{2,}(?:['’]\w+)?")


@cache
def _stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS


def content_words(sentence: str) -> list[str]:
    words = (singular(word) for word in _WORD.findall(sentence) if word.lower() not in _stop_words())
    return [word for word in words if word.isalpha() and word not in _stop_words()][:_LONGEST_SENTENCE]


class Abae(nn.Module):
    vectors: Tensor

    def __init__(self, words: list[str], vectors: Tensor, aspects: Tensor) -> None:
        """`vectors` has a row of zeros, for padding, and then a row for each word."""
        super().__init__()
        self.words, self.ids = words, {word: number for number, word in enumerate(words, 1)}
        self.register_buffer("vectors", vectors)
        self.aspects = nn.Parameter(aspects)
        width = vectors.shape[1]
        self.relevance = nn.Linear(width, width, bias=False)
        self.weights = nn.Linear(width, len(aspects))

    @classmethod
    def load(cls, folder: Location) -> Self:
        with loading(folder):
            weights = load((folder / WEIGHTS).read_bytes())
            model = cls((folder / VOCABULARY).read_json(), weights["vectors"], weights["aspects"])
            model.load_state_dict(weights)
        return model.eval()

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        return [[self.ids[word] for word in words if word in self.ids] for words in sentences]

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """Equations 7 to 9. A sentence's negatives are its neighbours in the shuffled batch."""
        attended, means = self._attend(ids)
        rebuilt = F.normalize(self.weights(attended).softmax(1) @ self.aspects)
        places = torch.arange(len(ids), device=ids.device)
        others = (places[:, None] + places[1 : _NEGATIVES + 1]) % len(ids)
        right = (rebuilt * F.normalize(attended)).sum(1, keepdim=True)
        hinge = F.relu(1 - right + (rebuilt @ F.normalize(means).T).gather(1, others)).sum()
        unit = F.normalize(self.aspects)
        overlap = (unit @ unit.T - torch.eye(len(unit), device=ids.device)).square().sum()
        count = torch.ones_like(places).sum()
        return hinge + count * _ORTHOGONALITY * overlap, count

    @torch.no_grad()
    def shares(self, sentences: Sequence[str]) -> np.ndarray:
        """Per sentence, how much of it is about each aspect."""
        ids = padded(self.encode([content_words(sentence) for sentence in sentences]))
        return self.weights(self._attend(ids)[0]).softmax(1).numpy()

    def top_words(self) -> list[list[str]]:
        nearest = (F.normalize(self.aspects) @ self.vectors[1:].T).topk(min(TOP_WORDS, len(self.words))).indices
        return [[self.words[number] for number in row] for row in nearest.tolist()]

    def _attend(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        vectors, present = F.embedding(ids, self.vectors), ids != 0  # [sentences, words, width]
        means = vectors.sum(1) / present.sum(1, keepdim=True).clamp(min=1)
        scores = (vectors @ self.relevance(means)[:, :, None]).squeeze(2).tanh().masked_fill(~present, -1e4)
        return (scores.softmax(1)[:, None] @ vectors).squeeze(1), means


@dataclass
class AbaeRecipe(Recipe):
    """Rows have the `ids` of a sentence's words."""

    words: list[str]
    vectors: Tensor
    centres: Tensor
    schedule: Schedule
    name = "abae"

    @classmethod
    def prepare(cls, sentences: list[list[str]], aspects: int, schedule: Schedule) -> tuple[Self, pa.Table]:
        """Word vectors and their k-means, which give the model its start; and the training rows."""
        from sklearn.cluster import KMeans

        size = sum(map(len, sentences))
        if len({word for words in sentences for word in words}) < 2 * aspects or len(sentences) < 100:
            raise JustirecError(f"{len(sentences)} sentences of {size} words are too little for {aspects} aspects")
        fewest = int(np.clip(size // 100_000, 1, 10))
        words, learned = WordVectors.learn(sentences, fewest, _MOST_WORDS, _WINDOW, _EMPHASIS, schedule.seed)
        # All words lie along the first direction, and the aspects would too.
        learned[:, 0] = 0
        vectors = F.normalize(torch.from_numpy(learned))
        centres = KMeans(aspects, n_init=4, random_state=schedule.seed).fit(vectors.numpy()).cluster_centers_
        recipe = cls(words, F.pad(vectors, (0, 0, 1, 0)), F.normalize(torch.from_numpy(centres)), schedule)
        return recipe, pa.table({"ids": list(filter(None, recipe.build().encode(sentences)))})

    def build(self) -> Abae:
        return Abae(self.words, self.vectors.clone(), self.centres.clone())

    def collate(self, rows: pa.Table, training: bool) -> Batch:
        return {"ids": padded(rows["ids"].to_pylist())}

    def export(self, model: Abae, folder: Path) -> None:
        (folder / CONFIG).write_text(json.dumps({"abae": {"aspects": len(self.centres)}}))
        (folder / VOCABULARY).write_text(json.dumps(self.words))
        (folder / ASPECT_WORDS).write_text(json.dumps(model.top_words()))
        super().export(model, folder)
