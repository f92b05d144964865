"""What every generator offers. Kept free of torch, which the retrieval baselines do without."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa

from justirec.generators.names import choose_generator, kind_of, with_variants
from justirec.nn.model_folder import loading
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.text.voices import stable_hash


@dataclass(frozen=True)
class Prompts:
    """What to write about. A row has `user_id`, `item_id` and the columns that the generator names."""

    rows: pa.Table
    # Given a row's number, the texts that may be drawn on for it.
    texts_of: Callable[[int], Sequence[str]] = lambda row: ()
    # If not 0, sample from this many likeliest words, whatever the model's own way is.
    top_k: int = 0

    def seeds(self) -> list[int]:
        """One for each row, from nothing but the row, so that an output does not depend on its batch."""
        names = [name for name in ("seed", "user_id", "item_id") if name in self.rows.column_names]
        return [stable_hash(*row.values()) for row in self.rows.select(names).to_pylist()]


class Generator(ABC):
    @classmethod
    def load(cls, folder: Location, changes: dict[str, Any]) -> Self:
        return cls()

    @abstractmethod
    def write(self, prompts: Prompts) -> list[list[str]]:
        """Per row, its candidates, best first; none if there is nothing to write from."""


def load_generator(run: RunFolder, name: str) -> Generator:
    kind = kind_of(name)
    folder = run.model(kind.weights_of or name)
    with loading(folder):
        return kind.model_class.load(folder, kind.changes if kind.weights_of else {})


class TrainedGenerators:
    """Keeps each generator loaded until it is trained again, and gives none that learned from a forgotten review."""

    def __init__(self) -> None:
        self._loaded: dict[str, tuple[str, Generator]] = {}

    def get(self, run: RunFolder, name: str) -> Generator:
        choose_generator(name, with_variants(run.trained_generators()))
        digest = run.manifest()["stages"][kind_of(name).weights_of or name]["fingerprint"]
        if self._loaded.get(name, [None])[0] != digest:
            self._loaded[name] = digest, load_generator(run, name)
        return self._loaded[name][1]
