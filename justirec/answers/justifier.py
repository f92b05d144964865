"""Why an item suits a user, and what its reviewers like and dislike in it."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self

import pyarrow as pa
from pydantic import ValidationError

from justirec.answers import browsing, choosing, generated
from justirec.answers.catalogue import Catalogue
from justirec.answers.choosing import WRITER, Slate
from justirec.answers.request import Options
from justirec.answers.tastes import Taste, taste_of
from justirec.config import invalid
from justirec.errors import JustirecError
from justirec.generators.examples import Row
from justirec.generators.generator import TrainedGenerators
from justirec.generators.names import choose_generator
from justirec.generators.proposing import propose
from justirec.results import Answer, Highlights, Listing, Review, Tastes
from justirec.store import schemas
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location

if TYPE_CHECKING:
    from justirec.labelling.labeller import Labeller

# On an object store. On a disk, every call looks.
_SECONDS_BETWEEN_LOOKS = 2
_ATTEMPTS = 20


class Models(Protocol):
    """What a plain request never needs. A server has these in other deployments."""

    def statements(self, history: Sequence[str]) -> pa.Table: ...

    def propose(self, model: str, prompts: list[Row]) -> list[list[str]]: ...

    def score(self, sentences: list[str]) -> list[float]: ...


class Justifier:
    """It reads an item's points and a user's taste by key, and follows the run as that changes."""

    def __init__(self, where: str | Location, models: Models | None = None) -> None:
        self._where, self._looked = where, 0.0
        self._marks: tuple | None = None
        self.catalogue = Catalogue(RunFolder.open(where, needs="label"))
        self._models = models or _OwnModels(self)

    @classmethod
    def load(cls, run: str | PathLike[str] | Location) -> Self:
        """Any labelled run will do."""
        if isinstance(run, Location):
            return cls(run)
        # Not resolved: pointing a symbolic link at another run rolls that one in.
        return cls(where if "://" in (where := fspath(run)) else str(Path(where).expanduser().absolute()))

    @property
    def version(self) -> str:
        """The fingerprint of the run as it was for the last answer."""
        return self.catalogue.version

    def justify(
        self,
        user_id: str | None,
        item_ids: Iterable[str],
        history: Sequence[str] = (),
        aspect: str | None = None,
        model: str | None = None,
        seed: int = 0,
        unchecked: bool = False,
        *,
        need: str | None = None,
        avoid: str | Iterable[str] = (),
        max_chars: int | None = None,
        min_support: int = 1,
        alternatives: int = 0,
    ) -> list[Answer]:
        """One answer for each item, in order. `history` holds raw reviews by the user that the run lacks."""
        given = {name: value for name, value in locals().items() if name in Options.model_fields}
        items = None if isinstance(item_ids, str) else list(item_ids)
        if items is None or not all(isinstance(name, str) for name in [*items, "" if user_id is None else user_id]):
            raise JustirecError("ids are strings, and item_ids is a list of them")
        try:
            options = Options().but(**given | {"avoid": [avoid] if isinstance(avoid, str) else list(avoid or ())})
        except ValidationError as error:
            raise invalid(error) from None
        return self.justify_slates([(user_id, items, history)], options)[1][0]

    def highlights(self, item_id: str, count: int = 5) -> Highlights:
        """The item's leading pros and cons, at most `count` of each."""
        if not isinstance(item_id, str):
            raise JustirecError("give one item's id, as a string")
        return self.highlights_of([item_id], count)[1][0]

    def highlights_of(self, item_ids: Sequence[str], count: int) -> tuple[str, list[Highlights]]:
        """With the version of the run that they are from."""
        return self._read(lambda run: [choosing.highlights(one, run.item(one), count) for one in item_ids])

    def tastes(self, user_id: str | None, history: Sequence[str] = ()) -> Tastes:
        """What answers for this user go by."""
        statements = self._models.statements(history) if history else None
        return self._read(lambda run: _taste(run, user_id, statements).described())[1]

    def find_items(self, query: str, count: int = 10) -> list[Listing]:
        """The items whose title has every word of `query`, or else whose id holds it."""
        return self._read(lambda run: browsing.find_items(run, query, count))[1]

    def cited_review(self, item_id: str, review_id: str) -> Review | None:
        """The whole of a review that is evidence for one of the item's points."""
        return self._read(lambda run: browsing.whole_review(run, item_id, review_id))[1]

    def justify_slates(
        self, slates: Sequence[tuple[str | None, Sequence[str], Sequence[str]]], options: Options
    ) -> tuple[str, list[list[Answer]]]:
        """Each slate is a user, their items and their history. Gives the version of the run, and the answers."""
        histories = [self._models.statements(history) if history else None for _, _, history in slates]

        def answer(run: Catalogue) -> list[list[Answer]]:
            model = None if options.model == WRITER else options.model
            model = choose_generator(model, run.generators) if model or options.unchecked else None
            choices = []
            for (user_id, item_ids, _), history in zip(slates, histories, strict=True):
                slate, known = (
                    Slate(_taste(run, user_id, history), options),
                    None if user_id is None else run.taste(user_id).reviews > 0,
                )
                for item_id in item_ids:
                    answer, points = slate.answer(item_id, item := run.item(item_id))
                    choices.append(generated.Choice(replace(answer, known_user=known), user_id, slate, item, points))
            answers = iter(
                generated.rewritten(choices, model, self._models, run) if model else (one.answer for one in choices)
            )
            return [[next(answers) for _ in item_ids] for _, item_ids, _ in slates]

        return self._read(answer)

    def current(self) -> Catalogue:
        """The run as it is now or, while new labels are being swapped in, as it last was."""
        if self.catalogue.run.root.is_local or time.monotonic() > self._looked + _SECONDS_BETWEEN_LOOKS:
            self._looked = time.monotonic()
            with suppress(JustirecError, OSError):
                run = RunFolder(
                    Location.of(self._where) if self.catalogue.run.root.is_local else self.catalogue.run.root
                )
                if (marks := run.marks()) != self._marks:
                    if (
                        run.root != self.catalogue.run.root
                        or RunFolder.open(run.root, "label").version() != self.version
                    ):
                        self.catalogue = Catalogue(RunFolder.open(run.root, "label"))
                    self._marks = marks
        return self.catalogue

    def _read[Result](self, read: Callable[[Catalogue], Result]) -> tuple[str, Result]:
        """A writer may replace a file under a reader, which then looks again."""
        for _ in range(_ATTEMPTS):
            with suppress(OSError, pa.ArrowException):
                return (run := self.current()).version, read(run)
            self._looked, self._marks = 0, None
            time.sleep(0.1)
        return (run := self.current()).version, read(run)


def _taste(run: Catalogue, user_id: str | None, history: pa.Table | None) -> Taste:
    if history is None:
        return run.taste(user_id)
    return taste_of(
        pa.concat_tables([run.statements_by(user_id), history.select(schemas.TASTES.names)]), run.background
    )


class _OwnModels:
    """Each is loaded when it is first needed, and torch only then."""

    def __init__(self, justifier: Justifier) -> None:
        self.justifier, self._generators = justifier, TrainedGenerators()
        self._labeller: tuple[Catalogue, Labeller] | None = None

    def statements(self, history: Sequence[str]) -> pa.Table:
        from justirec.labelling.labeller import Labeller

        if not self._labeller or self._labeller[0] is not self.justifier.catalogue:
            self._labeller = self.justifier.catalogue, Labeller.from_run(self.justifier.catalogue.run.root)
        return self._labeller[1].statements(history)

    def propose(self, model: str, prompts: list[Row]) -> list[list[str]]:
        return propose(self._generators.get(self.justifier.catalogue.run, model), prompts)

    def score(self, sentences: list[str]) -> list[float]:
        return self._ranker.score(sentences).tolist()

    @cached_property
    def _ranker(self) -> Any:
        """The bundled classifier, whatever labelled the run: it is fast, and it is always there."""
        from justirec.classifiers.classifier import Classifier

        return Classifier.load()
