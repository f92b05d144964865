"""Labelling with no run folder: a table of raw rows goes in, and one of a run's tables comes out."""

from dataclasses import dataclass
from typing import Literal

import pyarrow as pa

from justirec.aspects.listed import ListedAspects
from justirec.labelling.extraction import extract
from justirec.labelling.models import WorkerModels
from justirec.labelling.plan import Method
from justirec.labelling.steps import STEPS, Analysis
from justirec.readers.arrow_rows import arrow_rows
from justirec.readers.reviews import Reading

Output = Literal["justifications", "opinions", "reviews", "rejects"]


@dataclass(frozen=True)
class RowLabeller:
    method: Method
    reading: Reading
    lexicon: pa.Table | None
    output: Output

    @property
    def uses_models(self) -> bool:
        return self.output in ("justifications", "opinions")

    def __call__(self, rows: pa.Table) -> pa.Table:
        chunk, _ = self.reading.convert(arrow_rows([rows]))
        if not self.uses_models:
            # A batch does not know its place in the whole.
            return chunk.reviews if self.output == "reviews" else chunk.rejects.select(["reason", "raw"])
        analysis = Analysis(chunk.reviews["text"].to_pylist())
        for step in STEPS:
            step(WorkerModels(self.method), analysis)
        lexicon = None if self.lexicon is None else ListedAspects(self.lexicon)
        tables = extract(chunk.reviews, analysis, self.method.threshold, lexicon)
        return tables["mentions" if self.output == "opinions" else self.output]
