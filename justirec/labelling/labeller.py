"""Raw text to tagged justifications, in this process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from justirec.aspects.lexicon import read_lexicon
from justirec.aspects.tagger import AspectTagger
from justirec.classifiers.cascade import Cascade
from justirec.classifiers.classifier import Classifier
from justirec.config import LabelSettings
from justirec.errors import JustirecError
from justirec.labelling.extraction import aspects_by_edu, drop_reasons
from justirec.labelling.plan import settings_of
from justirec.nn.budget import Budget
from justirec.results import Edu, Span
from justirec.segmenter.segmenter import Segmenter
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.text.parse import Parse

_CHARS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Labeller:
    segmenter: Segmenter
    classifier: Classifier | Cascade
    tagger: AspectTagger
    threshold: float

    @classmethod
    def load(
        cls,
        classifier: str | Path = "fast",
        segmenter: str | Path = "fast",
        threshold: float | None = None,
        lexicon: str | Path | None = None,
    ) -> Self:
        """With no `lexicon`, such as a run's aspects.parquet, any noun that has an opinion on it is an aspect."""
        settings = LabelSettings(classifier=str(classifier), segmenter=str(segmenter), threshold=threshold)
        return cls._load(settings, read_lexicon(lexicon) if lexicon else None)

    @classmethod
    def from_run(cls, run: str | Path | Location) -> Self:
        """With the models, threshold and lexicon that labelled a run."""
        folder = RunFolder.open(run, needs="label")
        settings = settings_of(folder)
        labeller = cls._load(settings, (folder / "aspects.parquet").read_table())
        if not settings.cascade:
            return labeller
        band = tuple(folder.require("label")["cascade"]["band"])
        return replace(labeller, classifier=Cascade(Classifier.load(settings.student), labeller.classifier, band))

    @classmethod
    def _load(cls, settings: LabelSettings, lexicon: pa.Table | None) -> Self:
        classifier = Classifier.load(settings.classifier)
        threshold = classifier.threshold if settings.threshold is None else settings.threshold
        return cls(Segmenter.load(settings.segmenter), classifier, AspectTagger(lexicon), threshold)

    def segment(self, texts: Iterable[str]) -> list[list[Span]]:
        """Each text's EDUs."""
        texts = _strings(texts)
        results: list[list[Span]] = [[] for _ in texts]
        for _, owners, spans in self._parsed(texts):
            for owner, span in zip(owners, spans, strict=True):
                results[owner].append(span)
        return results

    def score(self, edus: Iterable[str]) -> list[float]:
        """The classifier's probabilities, to compare with `threshold`. No rule is applied."""
        return self.classifier.score(_strings(edus)).tolist()

    def label(self, texts: Iterable[str], all: bool = False) -> list[list[Edu]]:
        """Each text's justifications or, with `all`, every EDU."""
        texts = _strings(texts)
        results: list[list[Edu]] = [[] for _ in texts]
        for parse, owners, spans in self._parsed(texts):
            dropped = drop_reasons(parse).to_pylist()
            edus = np.flatnonzero([all or reason is None for reason in dropped])
            scores = self.classifier.score([spans[edu].text for edu in edus])
            aspects = aspects_by_edu(self.tagger.mentions(parse), edus)
            for edu, score, reached, found in zip(
                edus, scores.tolist(), scores >= self.threshold, aspects, strict=True
            ):
                span, reason = spans[edu], dropped[edu] or (None if reached else "low_score")
                if all or reason is None:
                    results[owners[edu]].append(Edu(span.start, span.end, span.text, score, found, reason))
        return results

    def _parsed(self, texts: list[str]) -> Iterator[tuple[Parse, list[int], list[Span]]]:
        """A part of the texts at a time: its parse and, per EDU, which text holds it and its span."""
        lengths = np.array([len(text) for text in texts], np.int64)
        for part, parse in Budget(_CHARS_AT_ONCE).spend(
            lengths, lambda part: (part, self.segmenter.parse(texts[part]))
        ):
            owners = (parse.text_of_edu + part.start).tolist()
            places = zip(owners, parse.start.tolist(), parse.end.tolist(), strict=True)
            yield parse, owners, [Span(start, end, texts[owner][start:end]) for owner, start, end in places]


def _strings(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise JustirecError("expected a list of texts, but got one string; put it in a list")
    texts = texts.to_pylist() if hasattr(texts, "to_pylist") else list(texts)
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise JustirecError(f"text {number} is not a string but {text!r:.40}")
    return texts
