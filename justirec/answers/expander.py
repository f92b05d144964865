"""A few phrases to a draft review, by the bundled drafter or an ExpansionNet (2018). Nothing checks that it is true."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from justirec.errors import JustirecError
from justirec.generators.examples import Row
from justirec.generators.generator import Generator, TrainedGenerators
from justirec.generators.names import DRAFTER, choose_expander
from justirec.generators.proposing import expand
from justirec.store.keyed import KeyedFile
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location


class Expander:
    def __init__(self, run: RunFolder, model: str | None = None) -> None:
        """`model` is "drafter", the default, or a form of ExpansionNet that the run has trained."""
        self.run, self._generators = run, TrainedGenerators()
        self.model = DRAFTER if model in (None, DRAFTER) else choose_expander(model, run.trained_generators())
        # Loads it now, so that a broken model fails here.
        _ = self.generator

    @property
    def generator(self) -> Generator:
        if self.model != DRAFTER:
            return self._generators.get(self.run, self.model)
        from justirec.generators.drafter import Drafter

        return Drafter.bundled()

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
        """With a `seed` the words are sampled, and without one they are the likeliest.

        Only ExpansionNet reads the user, the item and the `title`, which stands in for the item's own.
        """
        return self.expand_all([prompt(phrases, user_id, item_id, title, seed)])[0]

    def expand_all(self, prompts: Sequence[Row]) -> list[str]:
        return expand(self.generator, [one | {"title": one["title"] or self._title(one["item_id"])} for one in prompts])

    def _title(self, item_id: str | None) -> str | None:
        return item_id and KeyedFile(self.run.shard("items", "items"), "item_id").value(item_id, "title")


def prompt(
    phrases: Sequence[str], user_id: str | None, item_id: str | None, title: str | None, seed: int | None
) -> Row:
    if isinstance(phrases, str) or not any(map(str.strip, phrases)):
        raise JustirecError("give a list with at least one phrase")
    about = {"user_id": user_id, "item_id": item_id, "title": title}
    return {"phrases": list(phrases), "summary": ", ".join(phrases), "seed": seed, **about}
