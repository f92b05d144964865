"""A few phrases to a draft review (2018). Nothing checks a draft against any review."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from justirec.errors import JustirecError
from justirec.generators.examples import Row
from justirec.generators.generator import Generator, TrainedGenerators
from justirec.generators.names import choose_expander
from justirec.generators.proposing import expand
from justirec.store.keyed import KeyedFile
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location


class Expander:
    def __init__(self, run: RunFolder, model: str | None = None) -> None:
        self.run, self.model = run, choose_expander(model, run.trained_generators())
        self._generators = TrainedGenerators()
        self._generators.get(run, self.model)

    @property
    def generator(self) -> Generator:
        return self._generators.get(self.run, self.model)

    @classmethod
    def load(cls, run: str | Path | Location, model: str | None = None) -> Self:
        return cls(RunFolder.open(run, needs="label"), model)

    def expand(
        self,
        phrases: Sequence[str],
        user_id: str | None = None,
        item_id: str | None = None,
        title: str | None = None,
        seed: int | None = None,
    ) -> str:
        """`title` stands in for the item's own. With a `seed` the words are sampled, and without one the likeliest."""
        return self.expand_all([prompt(phrases, user_id, item_id, title, seed)])[0]

    def expand_all(self, prompts: Sequence[Row]) -> list[str]:
        return expand(self.generator, [one | {"title": one["title"] or self._title(one["item_id"])} for one in prompts])

    def _title(self, item_id: str | None) -> str | None:
        titles = KeyedFile(self.run.shard("items", "items"), "item_id").rows(item_id)["title"] if item_id else []
        return titles[0].as_py() if len(titles) else None


def prompt(
    phrases: Sequence[str], user_id: str | None, item_id: str | None, title: str | None, seed: int | None
) -> Row:
    if isinstance(phrases, str) or not any(map(str.strip, phrases)):
        raise JustirecError("give a list with at least one phrase")
    return {"summary": ", ".join(phrases), "user_id": user_id, "item_id": item_id, "title": title, "seed": seed}
