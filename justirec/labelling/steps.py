"""Raw texts to EDUs, opinions and scores: what the models do, for a shard of a run and for `Labeller` alike.

The steps alternate between text work and model work, so that the second kind can have a GPU to itself. Each leaves out
what the analysis already holds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.classifiers.encoding import encode
from justirec.labelling.rules import drop_reasons
from justirec.labelling.stance import standing_opinions
from justirec.opinions.features import features as opinion_features
from justirec.segmenter.features import word_features
from justirec.text.parse import Parse
from justirec.text.segments import from_segments, span_texts, to_segments
from justirec.text.wordpieces import PieceEncoder
from justirec.text.words import split_words

if TYPE_CHECKING:
    from justirec.classifiers.classifier import Classifier
    from justirec.opinions.reader import OpinionReader
    from justirec.segmenter.segmenter import Segmenter


class Models(Protocol):
    @property
    def segmenter(self) -> Segmenter: ...

    @property
    def reader(self) -> OpinionReader: ...

    @property
    def scorer(self) -> Classifier: ...

    def pieces(self, model: str) -> PieceEncoder:
        """The tokenizer of one of the three above."""


@dataclass
class Analysis:
    """What is known so far of some texts. The tables are those of a run, less `review_id`."""

    texts: list[str]
    # Also the EDUs that a rule has dropped.
    scores_every_edu: bool = False
    segments: pa.Table | None = None
    opinions: pa.Table | None = None
    # One for each of `scored`.
    scores: np.ndarray | None = None
    # What a step has made ready for the next.
    passing: Any = None

    @cached_property
    def parse(self) -> Parse:
        return from_segments(self.segments, self.texts)

    @property
    def scored(self) -> np.ndarray:
        """The numbers of the EDUs that the classifier sees."""
        assert self.segments is not None
        return np.flatnonzero(pc.is_null(self.segments["dropped"]).to_numpy() | self.scores_every_edu)


def split(models: Models, analysis: Analysis) -> None:
    if analysis.segments is None:
        words = split_words(analysis.texts)
        for_segmenter = word_features(models.pieces("segmenter"), words.forms, words.form, words.gap)
        analysis.passing = words, for_segmenter, opinion_features(models.pieces("reader"), words)


def read(models: Models, analysis: Analysis) -> None:
    if analysis.segments is None:
        words, for_segmenter, for_reader = analysis.passing
        decisions = models.segmenter.decide(words.bounds, *for_segmenter)
        analysis.passing = words, decisions, models.reader.read_features(for_reader)


def screen(models: Models, analysis: Analysis) -> None:
    if analysis.segments is None:
        words, decisions, found = analysis.passing
        parse = analysis.parse = decisions.parse(words)
        analysis.opinions = standing_opinions(parse, found)
        analysis.segments = to_segments(parse, drop_reasons(parse, analysis.opinions))
    if analysis.scores is None:
        edus = span_texts(analysis.segments.take(analysis.scored), analysis.texts)
        analysis.passing = encode(models.pieces("scorer"), edus)


def score(models: Models, analysis: Analysis) -> None:
    if analysis.scores is None:
        analysis.scores = models.scorer.score_encoded(analysis.passing)
    analysis.passing = None


# In order, each with whether it runs a model.
STEPS: dict[Callable[[Models, Analysis], None], bool] = {split: False, read: True, screen: False, score: True}
