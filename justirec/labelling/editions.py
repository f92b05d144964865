"""Which edition of each review stands, when one comes twice or has been edited.

Two rows are one review if they have one id, one item and one author. The one read later stands, unless it is dated
earlier. All of this is decided on digests, 45 bytes a review, so that no text need be held.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

import numpy as np
import orjson
import pyarrow as pa

from justirec.errors import JustirecError
from justirec.store.storage import Location
from justirec.text.ragged import owners
from justirec.text.voices import stable_hash

REPEATED, REPLACED = "repeats another row", "replaced by a later edition"
# Fewer coincidences than this do not show that ids are row numbers.
_FEWEST_CLASHES = 3


class _Edition(NamedTuple):
    """Digests, with 0 for what the review lacks."""

    review: int
    item: int
    user: int
    form: int
    time: int
    # Whether its id is a plain number, which another file may have used for another review.
    numbered: bool
    row: int
    batch: int


# The editions of one id, by item and then by author.
_Standing = dict[int, dict[int, _Edition]]
_SCHEMA = pa.schema(
    [*((name, pa.int64()) for name in _Edition._fields[:5]), ("numbered", pa.bool_()), ("row", pa.int32())]
)


@dataclass(frozen=True)
class Batch:
    """The editions of a shard or, with no `shard`, those that a file takes down."""

    shard: str | None
    editions: pa.Table
    is_stored: bool = False
    # From a file that the run has had before, which cannot hold a newer edition than the run's.
    is_stale: bool = False


@dataclass
class Verdict:
    # By batch and row, why an edition goes.
    dropped: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    # By batch, the stored rows whose reviews leave the run.
    lost: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    updated: int = 0


def editions_of(reviews: pa.Table) -> pa.Table:
    times = reviews["time"].cast(pa.int64()).fill_null(0)
    fields = {name: reviews[name].to_pylist() for name in reviews.column_names if name != "time"}
    ids = [digests(fields[name]) for name in ("review_id", "item_id", "user_id")]
    forms = [_form(values) for values in zip(*fields.values(), times.to_pylist(), strict=True)]
    numbered = [review.isdigit() and len(review) < 10 for review in fields["review_id"]]
    return pa.table([*ids, forms, times, numbered, np.arange(len(reviews))], schema=_SCHEMA)


def _form(values: tuple) -> int:
    """Several times as fast as `stable_hash` on a whole text."""
    return int.from_bytes(sha256(orjson.dumps(values)).digest()[:8], signed=True)


def editions_in(file: Location, only: np.ndarray | None = None) -> pa.Table:
    """With `only`, just the editions that have one of those `review` digests."""
    if only is None:
        return editions_of(file.read_table())
    rows = np.flatnonzero(np.isin(digests(file.read_table(["review_id"])["review_id"].to_pylist()), only))
    editions = editions_of(file.read_table().take(rows)) if len(rows) else _SCHEMA.empty_table()
    return editions.drop_columns("row").append_column("row", [rows.astype(np.int32)])


def digests(ids: Sequence[str | None]) -> np.ndarray:
    return np.array([0 if one is None else stable_hash(one) for one in ids], np.int64)


def settle(batches: Sequence[Batch], keeps_stored: bool, trusts_ids: bool) -> Verdict:
    """`batches` are in the order of reading. Unless `keeps_stored`, the others take the place of the stored ones."""
    rows = pa.concat_tables([_SCHEMA.empty_table(), *(batch.editions for batch in batches)])
    rows = rows.append_column("batch", [owners(np.array([len(batch.editions) for batch in batches], int))])
    _, group, sizes = np.unique(rows["review"].to_numpy(), return_inverse=True, return_counts=True)
    unstored = np.array([not keeps_stored and batch.is_stored for batch in batches], bool)[rows["batch"].to_numpy()]
    contested = np.flatnonzero((sizes[group] > 1) | unstored)
    verdict, numbered = Verdict(), Counter[str]()
    for editions in _groups(rows.take(contested[np.argsort(group[contested], kind="stable")])):
        stored = [one for one in editions if batches[one.batch].is_stored]
        standing = _standing(editions if keeps_stored else editions[len(stored) :], batches, verdict, numbered)
        for old in stored:
            new = _counterpart(standing, old)
            if new is None or batches[new.batch].shard is None:
                verdict.lost[old.batch].append(old.row)
            elif new.form != old.form and not batches[new.batch].is_stored:
                if keeps_stored or not (_is_older(new, old) or batches[new.batch].is_stale):
                    verdict.updated += 1
                else:
                    verdict.lost[old.batch].append(old.row)
    clashes = numbered["anonymous edits"] + numbered["other reviews"]
    if not trusts_ids and numbered["anonymous edits"] and clashes >= max(_FEWEST_CLASHES, numbered["repeats"]):
        raise JustirecError(
            f"{clashes:,} different reviews share a number as their id. If each file numbers its own rows, pass "
            "--column review_id= ; if they are edits, name the id's column with --column review_id=NAME"
        )
    return verdict


def _groups(rows: pa.Table) -> Iterator[list[_Edition]]:
    group: list[_Edition] = []
    for part in rows.to_batches(65_536):
        for edition in map(_Edition, *part.to_pydict().values(), strict=True):
            if group and group[0].review != edition.review:
                yield group
                group = []
            group.append(edition)
    yield group


def _standing(
    editions: list[_Edition], batches: Sequence[Batch], verdict: Verdict, numbered: Counter[str]
) -> _Standing:
    standing: _Standing = defaultdict(dict)
    for new in editions:
        old = _counterpart(standing, new)
        if old is None:
            numbered["other reviews"] += new.numbered and new is not editions[0]
        elif old.form == new.form and (batches[old.batch].shard is None) == (batches[new.batch].shard is None):
            numbered["repeats"] += new.numbered
            verdict.dropped[new.batch][new.row] = REPEATED
            continue
        else:
            numbered["anonymous edits"] += new.numbered and not new.user and old.form != new.form
            loser, new = (new, old) if _is_older(new, old) else (old, new)
            verdict.dropped[loser.batch][loser.row] = REPLACED
            del standing[old.item][old.user]
        standing[new.item][new.user] = new
    return standing


def _counterpart(standing: _Standing, edition: _Edition) -> _Edition | None:
    """The standing edition of the same review. If the id is more than a number, either may lack its author."""
    by_author = standing[edition.item]
    if edition.user in by_author or edition.numbered:
        return by_author.get(edition.user)
    return by_author.get(0) if edition.user else next(iter(by_author.values()), None)


def _is_older(new: _Edition, old: _Edition) -> bool:
    return bool(new.time and old.time) and new.time < old.time
