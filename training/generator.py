"""Training a generator on a run's dataset."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
from ray.data import Dataset
from torch import nn

from justirec.config import Schedule, Settings, Workers
from justirec.generators.names import generator_class
from justirec.learning.recipe import Batch, Recipe, save_weights
from justirec.model_folder import CONFIG, VOCABULARY, WEIGHTS
from justirec.run_folder import RunFolder, fingerprint
from justirec.text.vocabulary import Vocabulary
from justirec.training.fit import fit


@dataclass
class GeneratorRecipe(Recipe):
    name: str
    settings: Settings
    schedule: Schedule
    vocabulary: Vocabulary

    def build(self) -> nn.Module:
        self._model = generator_class(self.name)(self.settings, self.vocabulary)
        return self._model

    def collate(self, rows: pa.Table, training: bool) -> Batch:
        return self._model.inputs(rows)

    def summarise(self, sums: list[float]) -> dict[str, float]:
        loss = super().summarise(sums)["loss"]
        return {"loss": loss, "perplexity": math.exp(loss)}

    def export(self, model: Any, folder: Path) -> None:
        (folder / CONFIG).write_text(json.dumps({"generator": self.name, "settings": self.settings.model_dump()}))
        (folder / VOCABULARY).write_text(json.dumps(self.vocabulary.spellings))
        save_weights(model, folder / WEIGHTS)


def train_generator(
    name: str, settings: Settings, schedule: Schedule, train: Dataset, dev: Dataset, run: RunFolder, workers: Workers
) -> dict[str, Any]:
    recipe = GeneratorRecipe(name, settings, schedule, Vocabulary((run / "dataset" / VOCABULARY).read_json()))
    return fit(
        recipe,
        train,
        dev,
        workers,
        run.model(name),
        fingerprint(run.require("dataset")["fingerprint"], settings.model_dump()),
    )
