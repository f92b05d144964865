"""A generator, as the training loop sees it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from justirec.config import Preset, Schedule, Settings
from justirec.generators.names import kind_of
from justirec.generators.neural import Facts, Neural
from justirec.nn.model_folder import ASPECT_WORDS, VOCABULARY
from justirec.nn.recipe import Batch, Recipe
from justirec.progress import console
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.text.vocabulary import Vocabulary


@dataclass
class GeneratorRecipe(Recipe):
    name: str
    settings: Settings
    schedule: Schedule
    facts: Facts

    @classmethod
    def for_run(
        cls,
        run: RunFolder,
        name: str,
        preset: Preset,
        base: str | None,
        changes: dict[str, Any],
        common_ids: Callable[[Location], dict[str, list[int]]],
    ) -> Self:
        """`changes` are to the preset's schedule. `common_ids` gives a dataset's `users` and `items` of `Facts`."""
        kind = kind_of(name)
        settings, schedule = kind.model_class.presets[preset]
        settings, dataset = settings.but(**kind.changes, base=base), run.dataset(kind.dataset)
        if kind.changes.get("title") and not run.require(kind.dataset)["counts"]["with_title"]:
            console.print(f"{name}: no item has a title (see --items), so it learns without them")
            settings = settings.but(title=False)
        facts = Facts(
            Vocabulary((dataset / VOCABULARY).read_json()),
            aspects=(run.model("abae") / ASPECT_WORDS).read_json() if kind.needs_abae else [],
            **common_ids(dataset) if "user_id" in kind.model_class.columns(settings) else {},
        )
        return cls(name, settings, schedule.but(**changes, fewest_steps=1 if "batch_size" in changes else None), facts)

    @property
    def columns(self) -> list[str]:
        return kind_of(self.name).model_class.columns(self.settings)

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
