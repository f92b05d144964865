"""A worker's models and tokenizers, each loaded when it is first needed. torch is imported only then."""

from functools import lru_cache
from typing import TYPE_CHECKING

from justirec.labelling.plan import Method
from justirec.nn.model_folder import TOKENIZER, find_model, loading
from justirec.text.wordpieces import PieceEncoder

if TYPE_CHECKING:
    from justirec.classifiers.classifier import Classifier
    from justirec.segmenter.segmenter import Segmenter


def segmenter(method: Method) -> "Segmenter":
    return _segmenter(method.settings.segmenter, method.models["segmenter"])


def classifier(method: Method, kind: str) -> "Classifier":
    """`kind` is "classifier" or "student"."""
    return _classifier(getattr(method.settings, kind), method.models[kind])


def pieces(method: Method, kind: str) -> PieceEncoder:
    return _pieces(kind, getattr(method.settings, kind), method.models[kind])


# Ray reuses a task's process, so the fingerprint is part of each key.
@lru_cache(1)
def _segmenter(name: str, digest: str) -> "Segmenter":
    from justirec.segmenter.segmenter import Segmenter

    return Segmenter.load(name)


@lru_cache(2)
def _classifier(name: str, digest: str) -> "Classifier":
    from justirec.classifiers.classifier import Classifier

    return Classifier.load(name)


@lru_cache(3)
def _pieces(kind: str, name: str, digest: str) -> PieceEncoder:
    with loading(name):
        return PieceEncoder.of((find_model(kind, name) / TOKENIZER).read_bytes())
