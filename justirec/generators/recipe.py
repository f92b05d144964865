"""A generator, as the training loop sees it."""

import math
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from justirec.config import Schedule, Settings
from justirec.generators.names import kind_of
from justirec.generators.neural import Facts, Neural
from justirec.learning.recipe import Batch, Recipe


@dataclass
class GeneratorRecipe(Recipe):
    name: str
    settings: Settings
    schedule: Schedule
    facts: Facts

    def build(self) -> Neural:
        self._model = kind_of(self.name).model_class.new(self.settings, self.facts)
        return self._model

    def collate(self, rows: pa.Table, training: bool) -> Batch:
        return self._model.inputs(rows)

    def summarise(self, sums: list[float]) -> dict[str, float]:
        loss = super().summarise(sums)["loss"]
        return {"loss": loss, "perplexity": math.exp(loss)}

    def export(self, model: Neural, folder: Path) -> None:
        model.save(self.name, folder)
