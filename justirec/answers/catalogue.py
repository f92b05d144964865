"""One version of a run, read by key. It holds the background and a bounded cache: nothing that grows with the run."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from tempfile import TemporaryDirectory

import pyarrow as pa

from justirec.answers.matching import holds_phrase
from justirec.answers.tastes import Taste, taste_of
from justirec.generators.names import with_variants
from justirec.labelling.filing import POINTS, RECENT, TASTES, bucket_of, recent_keys
from justirec.labelling.migration import migrate, needs_migration, write_points
from justirec.labelling.passes import InPlace
from justirec.points.echoes import terms_of
from justirec.points.point import ItemPoints, Point, citations
from justirec.points.ranking import Rated, rated, telling
from justirec.results import Highlight
from justirec.store import schemas
from justirec.store.blocks import Blocks
from justirec.store.keyed import KeyedFile, bucket_name
from justirec.store.lease import Taken
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location

_ITEMS_CACHED, _USERS_CACHED, _FOOTERS_CACHED = 512, 2048, 64
# Praise of the item by its own name says nothing of it.
_OWN_NAME, _WORDS_OF_A_NAME = 0.3, 3


@dataclass(frozen=True)
class Item:
    stored: ItemPoints
    # The best first, and none that is blocked.
    pros: list[Rated]
    complaints: list[Point]
    # Its answers so far, with their points, by the ids of the two pros that each was begun from.
    composed: dict[tuple[int, int], tuple[list[Point], Highlight]] = field(default_factory=dict)

    @cached_property
    def cons(self) -> list[Point]:
        """By their voices and substance alone, so that a common one is never left out."""
        return sorted(self.complaints, key=lambda point: (-(point.weight**0.25) * point.substance, point.text))


class Catalogue:
    def __init__(self, run: RunFolder) -> None:
        self.run = run
        self._folder, self._buckets = self._with_points()
        with run.reading() as self.version:
            self.generators, self._blocks = with_variants(run.trained_generators()), Blocks.of(run.root)
            self._buckets = run.labels().get("buckets", self._buckets)
            self._recent = {table.name: recent_keys(self._folder, table) for table in (POINTS, TASTES)}
            shares = self._folder.shard("background", "background").read_table().to_pydict()
        self.background = {key: share / 1_000_000 for key, share in zip(*shares.values(), strict=True)}
        self.item, self.taste = lru_cache(_ITEMS_CACHED)(self._item), lru_cache(_USERS_CACHED)(self._taste)
        self._file = lru_cache(_FOOTERS_CACHED)(lambda folder, table, name, key: KeyedFile(folder(table, name), key))

    def title(self, item_id: str) -> str | None:
        return self._file(self._in_run, "items", "items", "item_id").value(item_id, "title")

    def item_ids(self) -> Iterator[str]:
        recent = self._recent["points"]
        for file in (self._folder / "points").children():
            yield from (one for one in file.read_table(["item_id"])["item_id"].to_pylist() if one not in recent)
        yield from sorted(recent)

    def statements_by(self, user_id: str | None) -> pa.Table:
        if user_id is None:
            return schemas.TASTES.empty_table()
        return self._rows("tastes", "user_id", user_id, schemas.TASTES.names)

    def _taste(self, user_id: str | None) -> Taste:
        return taste_of(self.statements_by(user_id), self.background)

    def _item(self, item_id: str) -> Item | None:
        if not len(rows := self._rows("points", "item_id", item_id, ["item_id", "points"])):
            return None
        stored, title = ItemPoints.from_json(rows["points"][0].as_py()), terms_of(self.title(item_id) or "")
        name = title[:_WORDS_OF_A_NAME]

        def rate(point: Point) -> Rated:
            found = rated(point, stored, self.background)
            if point.is_of_the_item or not _is_in(name, terms_of(point.aspect)):
                return found
            worth = found.worth * (1 if point.qualities else _OWN_NAME)
            return found._replace(merit=worth * telling(found.confirmed, 1, stored.reviewers), worth=worth, shared=1)

        shown = list(filter(None, map(self._unblocked, stored.points)))
        pros = sorted((rate(one) for one in shown if one.polarity > 0), key=lambda one: (-one.merit, one.point.text))
        return Item(stored, pros, [one for one in shown if one.polarity < 0])

    def _unblocked(self, point: Point) -> Point | None:
        blocks = self._blocks
        if not blocks.phrases and not blocks.reviews:
            return point
        evidence, years = point.cited()
        unblocked = [one for one in evidence if not blocks.has_review(one["review_id"])]
        kept = [one for one in unblocked if not self.is_blocked(one["text"])]
        if not kept or self.is_blocked(point.text):
            return None
        return replace(point, citations=citations(kept, years), people=point.people - len(evidence) + len(unblocked))

    def is_blocked(self, text: str) -> bool:
        return any(holds_phrase(text, phrase) for phrase in self._blocks.phrases)

    def _rows(self, table: str, key: str, value: str, columns: list[str]) -> pa.Table:
        """An item's recent points replace those in its bucket, and a user's recent statements come on top."""
        files = [(table, bucket_name(bucket_of(value, self._buckets)))]
        if value in self._recent[table]:
            files = [(RECENT, table)] if table == "points" else [*files, (RECENT, table)]
        return pa.concat_tables(self._file(self._in_index, *file, key).rows([value], columns) for file in files)

    def _in_run(self, table: str, name: str) -> Location:
        return self.run.shard(table, name)

    def _in_index(self, table: str, name: str) -> Location:
        return self._folder.shard(table, name)

    def _with_points(self) -> tuple[RunFolder, int]:
        """Where the points are, and their buckets. A run of an earlier release gets them here."""
        self.run.require("label")
        for _ in range(2):
            try:
                if needs_migration(self.run):
                    with self.run.writing():
                        migrate(self.run, InPlace())
                return self.run, self.run.labels()["buckets"]
            except Taken, OSError:
                continue
        # It is read-only, or has a writer, so this process keeps the points for itself.
        self._scratch = TemporaryDirectory(prefix="justirec-")
        folder = RunFolder(Location.of(self._scratch.name))
        return folder, write_points(self.run, folder, InPlace())


def _is_in(name: tuple[str, ...], terms: tuple[str, ...]) -> bool:
    """In any order, or with other spaces."""
    return bool(name and terms) and (
        set(terms) <= set(name) or (len(whole := "".join(terms)) > 3 and whole in "".join(name))
    )
