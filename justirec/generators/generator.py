"""What every generator offers. Kept free of torch, which the retrieval baselines do without."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa

from justirec.generators.names import kind_of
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
    can_choose = False

    @classmethod
    def load(cls, folder: Location, changes: dict[str, Any]) -> Self:
        return cls()

    @abstractmethod
    def write(self, prompts: Prompts) -> list[list[str]]:
        """Per row, its candidates, best first; none if there is nothing to write from."""

    def choose(self, prompts: Prompts, allowed: Sequence[Sequence[Sequence[str]]]) -> list[list[str]]:
        """As `write`, but from each row's `allowed` word sequences alone."""
        raise NotImplementedError


def load_generator(run: RunFolder, name: str) -> Generator:
    kind = kind_of(name)
    folder = run.model(kind.weights_of or name)
    with loading(folder):
        return kind.model_class.load(folder, kind.changes if kind.weights_of else {})
