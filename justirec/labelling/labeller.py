"""Raw text to tagged justifications and opinions, in this process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from justirec.aspects.lexicon import read_lexicon
from justirec.aspects.listed import ListedAspects
from justirec.classifiers.cascade import Cascade
from justirec.classifiers.classifier import Classifier
from justirec.config import LabelSettings
from justirec.errors import JustirecError
from justirec.labelling import steps
from justirec.labelling.extraction import aspects_by_edu, extract, mentions_of
from justirec.labelling.plan import settings_of
from justirec.labelling.steps import Analysis
from justirec.nn.budget import Budget
from justirec.opinions.reader import OpinionReader
from justirec.results import Edu, Opinion, Span
from justirec.segmenter.segmenter import Segmenter
from justirec.store import schemas
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.store.swap import ASPECTS
from justirec.text.cleaning import clean
from justirec.text.segments import span_texts
from justirec.text.wordpieces import PieceEncoder

_CHARS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Labeller:
    segmenter: Segmenter
    reader: OpinionReader
    # It scores every EDU, and a cascade's slower model then some of them.
    scorer: Classifier
    threshold: float
    lexicon: ListedAspects | None = None
    cascade: Cascade | None = None

    @classmethod
    def load(
        cls,
        classifier: str | Path = "fast",
        segmenter: str | Path = "fast",
        threshold: float | None = None,
        lexicon: str | Path | None = None,
        opinions: str | Path = "fast",
    ) -> Self:
        """Each model is "fast", the bundled one, or a folder. A `lexicon` names the aspects to tag."""
        names = {"classifier": str(classifier), "segmenter": str(segmenter), "opinions": str(opinions)}
        return cls._load(LabelSettings().but(**names, threshold=threshold), read_lexicon(lexicon) if lexicon else None)

    @classmethod
    def from_run(cls, run: str | Path | Location) -> Self:
        """With the models, threshold and lexicon that labelled a run."""
        folder = RunFolder.open(run, needs="label")
        settings = settings_of(folder)
        labeller = cls._load(settings, (folder / ASPECTS).read_table() if settings.lexicon else None)
        if not settings.cascade:
            return labeller
        cascade = Cascade(labeller.scorer, tuple(folder.require("label")["cascade"]["band"]))
        return replace(labeller, scorer=Classifier.load(settings.student), cascade=cascade)

    @classmethod
    def _load(cls, settings: LabelSettings, lexicon: pa.Table | None) -> Self:
        scorer = Classifier.load(settings.classifier)
        return cls(
            Segmenter.load(settings.segmenter),
            OpinionReader.load(settings.opinions),
            scorer,
            scorer.threshold if settings.threshold is None else settings.threshold,
            None if lexicon is None else ListedAspects(lexicon),
        )

    def segment(self, texts: Iterable[str]) -> list[list[Span]]:
        """Each text's EDUs."""
        results = []
        for part in _parts(texts):
            parse, found = self.segmenter.parse(part), [list[Span]() for _ in part]
            for row, start, end in zip(
                parse.text_of_edu.tolist(), parse.start.tolist(), parse.end.tolist(), strict=True
            ):
                found[row].append(Span(start, end, part[row][start:end]))
            results += found
        return results

    def score(self, edus: Iterable[str]) -> list[float]:
        """The classifier's probabilities, to compare with `threshold`. No rule is applied."""
        edus = _strings(edus)
        return self._rescored(edus, self.scorer.score(edus)).tolist()

    def label(self, texts: Iterable[str], all: bool = False) -> list[list[Edu]]:
        """Each text's justifications or, with `all`, every EDU."""
        return [edus for edus, _ in self.read(texts, all)]

    def opinions(self, texts: Iterable[str]) -> list[list[Opinion]]:
        """Each text's judgements, in its order."""
        return [opinions for _, opinions in self.read(texts)]

    def read(self, texts: Iterable[str], all: bool = False) -> list[tuple[list[Edu], list[Opinion]]]:
        """`label` and `opinions` from one pass."""
        results: list[tuple[list[Edu], list[Opinion]]] = []
        for analysis in self._analysed(texts, all):
            mentions = mentions_of(analysis, self.lexicon)
            results += zip(self._edus(analysis, mentions), _opinions(analysis.texts, mentions), strict=True)
        return results

    def statements(self, texts: Iterable[str]) -> pa.Table:
        """As a run would store them for these reviews, from which a taste is made."""
        tables = [schemas.STATEMENTS.empty_table()]
        for analysis in self._analysed(map(clean, _strings(texts)), False):
            rows = [{"review_id": "history", "text": text} for text in analysis.texts]
            reviews = pa.Table.from_pylist(rows, schemas.REVIEWS)
            tables.append(extract(reviews, analysis, self.threshold, self.lexicon)["statements"])
        return pa.concat_tables(tables)

    def pieces(self, model: str) -> PieceEncoder:
        return getattr(self, model).pieces

    def _analysed(self, texts: Iterable[str], scores_every_edu: bool) -> Iterator[Analysis]:
        for part in _parts(texts):
            analysis = Analysis(part, scores_every_edu)
            for step in steps.STEPS:
                step(self, analysis)
            yield analysis

    def _edus(self, analysis: Analysis, mentions: pa.Table) -> list[list[Edu]]:
        assert analysis.segments is not None and analysis.scores is not None
        spans, found = analysis.segments.take(analysis.scored), [list[Edu]() for _ in analysis.texts]
        texts = span_texts(spans, analysis.texts)
        scores = self._rescored(texts, analysis.scores)
        aspects = aspects_by_edu(mentions, analysis.scored)
        for edu, text, score, named in zip(spans.to_pylist(), texts, scores, aspects, strict=True):
            reason = edu["dropped"] or (None if score >= self.threshold else "low_score")
            if analysis.scores_every_edu or reason is None:
                found[edu["row"]].append(Edu(edu["start"], edu["end"], text, float(score), named, reason))
        return found

    def _rescored(self, edus: list[str], scores: np.ndarray) -> np.ndarray:
        return self.cascade.rescored(edus, scores) if self.cascade else scores


def _opinions(texts: list[str], mentions: pa.Table) -> list[list[Opinion]]:
    found = [list[Opinion]() for _ in texts]
    for one in mentions.to_pylist():
        places = (one["start"], one["end"]), (one["opinion_start"], one["opinion_end"])
        aspect, opinion = (None if a is None else Span(a, b, texts[one["row"]][a:b]) for a, b in places)
        found[one["row"]].append(Opinion(aspect, opinion, one["polarity"]))
    return found


def _parts(texts: Iterable[str]) -> Iterator[list[str]]:
    texts = _strings(texts)
    return Budget(_CHARS_AT_ONCE).spend(np.array([len(text) for text in texts], np.int64), texts.__getitem__)


def _strings(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise JustirecError("expected a list of texts, but got one string; put it in a list")
    texts = texts.to_pylist() if hasattr(texts, "to_pylist") else list(texts)
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise JustirecError(f"text {number} is not a string but {text!r:.40}")
    return texts
