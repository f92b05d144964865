"""A worker's models and tokenizers, each loaded when it is first needed. torch is imported only then."""

from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Any

from justirec.labelling.plan import Method
from justirec.nn.model_folder import TOKENIZER, find_model, loading
from justirec.text.wordpieces import PieceEncoder

_CLASSES = {
    "segmenter": ("segmenter.segmenter", "Segmenter"),
    "opinions": ("opinions.reader", "OpinionReader"),
    "classifier": ("classifiers.classifier", "Classifier"),
    "student": ("classifiers.classifier", "Classifier"),
}


@dataclass(frozen=True)
class WorkerModels:
    """The `Models` of a method. `rescorer` is a cascade's second classifier."""

    method: Method

    segmenter = property(lambda self: self._loaded("segmenter"))
    reader = property(lambda self: self._loaded("reader"))
    scorer = property(lambda self: self._loaded("scorer"))
    rescorer = property(lambda self: self._loaded("rescorer"))

    def pieces(self, model: str) -> PieceEncoder:
        return _pieces(*self._named(model))

    def _loaded(self, model: str) -> Any:
        return _model(*self._named(model))

    def _named(self, model: str) -> tuple[str, str, str]:
        kind = {"reader": "opinions", "scorer": self.method.first_scorer, "rescorer": "classifier"}.get(model, model)
        return kind, getattr(self.method.settings, kind), self.method.models[kind]


# Ray reuses a task's process, so the fingerprint is part of each key.
@lru_cache(len(_CLASSES))
def _model(kind: str, name: str, digest: str) -> Any:
    module, model_class = _CLASSES[kind]
    return getattr(import_module(f"justirec.{module}"), model_class).load(name)


@lru_cache(len(_CLASSES))
def _pieces(kind: str, name: str, digest: str) -> PieceEncoder:
    with loading(name):
        return PieceEncoder.of((find_model(kind, name) / TOKENIZER).read_bytes())
