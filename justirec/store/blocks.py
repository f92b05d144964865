"""What a shop has said must not be shown. It stands apart from the labels, so it takes no time and is easily undone."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from justirec.store.fingerprints import fingerprint
from justirec.store.lease import sole_writer
from justirec.store.storage import Location

_FOLDER, _FILE = "blocked", "blocked.json"
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Blocks:
    phrases: tuple[str, ...] = ()
    # Digests of their ids, which a later `forget` then need not find.
    reviews: tuple[str, ...] = ()

    @classmethod
    def of(cls, run: Location) -> Self:
        with suppress(FileNotFoundError):
            return cls(**{name: tuple(values) for name, values in (run / _FOLDER / _FILE).read_json().items()})
        return cls()

    def has_review(self, review_id: str) -> bool:
        return bool(self.reviews) and fingerprint(review_id) in self.reviews


def change_blocks(run: Location, phrases: Sequence[str], reviews: Sequence[str], undo: bool) -> Blocks:
    """It has a lock of its own, so it need not wait for a labelling or a training."""
    given = {
        "phrases": {" ".join(_WORD.findall(phrase.lower())) for phrase in phrases},
        "reviews": set(map(fingerprint, reviews)),
    }
    with sole_writer(run / _FOLDER):
        before = vars(Blocks.of(run))
        after = {
            name: sorted(set(before[name]) - new if undo else set(before[name]) | new) for name, new in given.items()
        }
        (run / _FOLDER / _FILE).write_json(after)
    return Blocks.of(run)
