"""The users and reviews that a run must not hold. The manifest keeps digests of their ids, never the ids."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from justirec.store.fingerprints import fingerprint
from justirec.store.run_folder import RunFolder
from justirec.text.voices import letters

_BETWEEN_CELLS = re.compile(r"""["',;|\t\n]""")


@dataclass(frozen=True)
class Tombstones:
    digests: frozenset[str] = frozenset()

    @classmethod
    def of(cls, run: RunFolder) -> Self:
        return cls(frozenset(run.manifest().get("forgotten", ())))

    @classmethod
    def named(cls, users: Iterable[str] = (), reviews: Iterable[str] = ()) -> Self:
        return cls(frozenset([*(_user(user) for user in users), *(_review(review) for review in reviews)]))

    @classmethod
    def copies_of(cls, reviews: pa.Table) -> Self:
        """One author's repeats of these reviews, as on a product's variants, whatever their ids."""
        pairs = zip(reviews["user_id"].to_pylist(), reviews["text"].to_pylist(), strict=True)
        return cls(frozenset(_copy(user, text) for user, text in pairs if user))

    @classmethod
    def in_raw(cls, rows: Iterable[str]) -> Self:
        """A rejected row was never split into fields, so any part of it may be an id."""
        cells = {cell.strip(" :{}[]") for raw in rows for cell in _BETWEEN_CELLS.split(raw)}
        return cls.named(cells, cells)

    def __bool__(self) -> bool:
        return bool(self.digests)

    def __and__(self, other: Self) -> Self:
        return type(self)(self.digests & other.digests)

    def union(self, *others: Self) -> Self:
        return type(self)(self.digests.union(*(other.digests for other in others)))

    def stored(self) -> list[str]:
        return sorted(self.digests)

    def among(self, reviews: pa.Table) -> np.ndarray:
        """Per review, whether it is to be forgotten."""
        if not self:
            return np.zeros(len(reviews), bool)
        rows = zip(*(reviews[column].to_pylist() for column in ("review_id", "user_id", "text")), strict=True)
        keys = ((_review(review), _user(user), user and _copy(user, text)) for review, user, text in rows)
        return np.array([not self.digests.isdisjoint(some) for some in keys], bool)

    def scrubbed(self, rejects: pa.Table) -> pa.Table:
        """Without the text of the rows that name a forgotten id."""
        if not self:
            return rejects
        raws = [
            raw if self.digests.isdisjoint(self.in_raw([raw or ""]).digests) else None
            for raw in rejects["raw"].to_pylist()
        ]
        return rejects.set_column(rejects.schema.get_field_index("raw"), "raw", pa.array(raws, pa.string()))


def _user(user: str | None) -> str:
    return fingerprint("user", user)


def _review(review: str) -> str:
    return fingerprint("review", review)


def _copy(user: str, text: str) -> str:
    return fingerprint("copy", user, letters(text))
