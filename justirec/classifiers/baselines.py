"""The classifiers that the 2019 paper compares BERT with (Table 2). Each trains on labels and scores the test rows."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from justirec.classifiers.fine_tuning import BERT_SCHEDULE, BinaryModel, BinaryRecipe, EncoderRecipe
from justirec.config import Schedule
from justirec.nn.batches import Rows
from justirec.nn.hardware import best_device
from justirec.nn.loop import learn
from justirec.nn.recipe import Batch, padded
from justirec.text.spelling import respell
from justirec.text.word_vectors import WordVectors

_SMALL_SCHEDULE = Schedule(epochs=15, batch_size=32, learning_rate=1e-3)
_WIDTH, _DROPOUT = 100, 0.5
_FEWEST_USES, _MOST_WORDS, _WINDOW, _EMPHASIS = 5, 50_000, 2, 0.5
_TOKEN = re.compile(r"\w+(?:'\w+)?|\S")


@dataclass(frozen=True)
class Study:
    """The tables have a `text` and a `target`."""

    train: pa.Table
    dev: pa.Table
    test: pa.Table
    # Reviews whose target says whether they were rated high.
    rated: pa.Table
    reviews: list[str]
    bert: str

    @cached_property
    def vectors(self) -> tuple[dict[str, int], Tensor]:
        """The labelled words' ids and vectors. Row 0 is padding."""
        learned = WordVectors.learn(
            _tokens(self.reviews), min(_FEWEST_USES, len(self.reviews)), _MOST_WORDS, _WINDOW, _EMPHASIS, 0
        )
        texts = [text for table in (self.train, self.dev, self.test) for text in table["text"].to_pylist()]
        words = sorted({word for tokens in _tokens(texts) for word in tokens})
        vectors = torch.from_numpy(np.pad(learned.of(words), ((1, 0), (0, 0))))
        return {word: number for number, word in enumerate(words, 1)}, vectors / vectors.std()


def _tokens(texts: list[str]) -> list[list[str]]:
    return [_TOKEN.findall(text.lower()) for text in respell(texts).to_pylist()]


def _xgboost(study: Study, seed: int) -> np.ndarray:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.metrics import f1_score
    from xgboost import XGBClassifier

    bags = CountVectorizer(analyzer=list).fit(_tokens(study.train["text"].to_pylist()))
    train, dev, test = (bags.transform(_tokens(t["text"].to_pylist())) for t in (study.train, study.dev, study.test))
    good = study.train["target"].to_numpy()
    options = {"learning_rate": 0.1, "subsample": 0.8, "scale_pos_weight": 1 / good.mean() - 1, "n_jobs": 1}
    models = [XGBClassifier(n_estimators=trees, random_state=seed, **options).fit(train, good) for trees in (100, 300)]
    best = max(models, key=lambda model: f1_score(study.dev["target"].to_numpy(), model.predict(dev)))
    return best.predict_proba(test)[:, 1]


class _Cnn(BinaryModel):
    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(vectors)
        self.filters = nn.ModuleList(nn.Conv1d(vectors.shape[1], _WIDTH, size, padding=size // 2) for size in (1, 3, 5))
        self.output = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(3 * _WIDTH, 1))

    def margins(self, ids: Tensor, mask: Tensor) -> Tensor:
        words = self.embedding(ids).transpose(1, 2)
        pooled = [(layer(words).relu() * mask[:, None]).amax(2) for layer in self.filters]
        return self.output(torch.cat(pooled, dim=1)).squeeze(1)


class _Lstm(BinaryModel):
    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(vectors)
        self.lstm = nn.LSTM(vectors.shape[1], _WIDTH, batch_first=True, bidirectional=True)
        self.output = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(2 * _WIDTH, 1))

    def margins(self, ids: Tensor, mask: Tensor) -> Tensor:
        packed = pack_padded_sequence(self.embedding(ids), mask.sum(1).cpu(), batch_first=True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True, padding_value=-1)
        return self.output(states.amax(1)).squeeze(1)


@dataclass
class _VectorRecipe(BinaryRecipe):
    network: Callable[[Tensor], BinaryModel]
    ids: dict[str, int]
    vectors: Tensor
    schedule: Schedule
    name = "baseline"

    def build(self) -> nn.Module:
        return self.network(self.vectors)

    def collate(self, rows: pa.Table, training: bool) -> Batch:
        ids = padded([[self.ids[word] for word in words] for words in _tokens(rows["text"].to_pylist())])
        return {"ids": ids, "mask": ids != 0, "targets": torch.tensor(rows["target"].to_pylist())}


def _learned(recipe: BinaryRecipe, train: pa.Table, dev: pa.Table | None, test: pa.Table) -> np.ndarray:
    model, _ = learn(recipe, Rows.of(train), Rows.of(dev) if dev else None, best_device())
    return recipe.scores(model, test)


def _on_vectors(network: Callable[[Tensor], BinaryModel], study: Study, seed: int) -> np.ndarray:
    recipe = _VectorRecipe(network, *study.vectors, _SMALL_SCHEDULE.but(seed=seed))
    return _learned(recipe, study.train, study.dev, study.test)


def _bert(study: Study, seed: int) -> np.ndarray:
    return _learned(EncoderRecipe("bert", study.bert, BERT_SCHEDULE.but(seed=seed)), study.train, study.dev, study.test)


def _sentiment(epochs: int, study: Study, seed: int) -> np.ndarray:
    recipe = EncoderRecipe("bert-sa", study.bert, BERT_SCHEDULE.but(epochs=epochs, seed=seed))
    return _learned(recipe, study.rated, None, study.test)


# Name -> the method, and the paper's F1, recall and precision.
METHODS: dict[str, tuple[Callable[[Study, int], np.ndarray], tuple[float, float, float]]] = {
    "bow-xgboost": (_xgboost, (0.559, 0.679, 0.475)),
    "cnn": (partial(_on_vectors, _Cnn), (0.644, 0.596, 0.700)),
    "lstm-maxpool": (partial(_on_vectors, _Lstm), (0.675, 0.703, 0.650)),
    "bert": (_bert, (0.747, 0.700, 0.800)),
    "bert-sa:1-epoch": (partial(_sentiment, 1), (0.481, 0.975, 0.320)),
    "bert-sa:3-epochs": (partial(_sentiment, 3), (0.491, 1.000, 0.325)),
}
