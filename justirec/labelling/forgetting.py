"""`justirec forget`: finding what is to be forgotten, and recording it so that every later labelling obeys."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from justirec.errors import JustirecError
from justirec.labelling.draft import INCOMING
from justirec.labelling.editions import digests
from justirec.labelling.filing import PLACES, TASTES, Files
from justirec.labelling.tombstones import Tombstones
from justirec.nn.model_folder import WEIGHTS
from justirec.store.fingerprints import fingerprint
from justirec.store.run_folder import RunFolder
from justirec.store.swap import PENDING, remove_derived

_IDS = ["review_id", "user_id"]


def begin_forgetting(run: RunFolder, users: Sequence[str], reviews: Sequence[str], keeps_models: bool) -> None:
    """Removing the reviews from the shards is left to the labelling that must follow."""
    named = _named(users, reviews)
    earlier, asked, found = Tombstones.of(run), Tombstones.named(users, reviews), _holding(run, users, reviews)
    rows = [run.shard("reviews", shard).read_table([*_IDS, "text"]).filter(named) for shard in found]
    copies = [one.filter(pc.field("review_id").isin(pa.array(reviews, pa.string()))) for one in rows]
    authors = {user for one in copies for user in one["user_id"].drop_null().to_pylist()}
    with_rejects = run.shards if any(name.startswith("rejected") for name in run.labels()["counts"]) else []
    in_rejects = {shard: ids for shard in with_rejects if (ids := _in_rejects(run, shard, [*users, *reviews]) & asked)}
    learned = Tombstones().union(*map(_ids_of, rows)) & asked
    if asked.digests - learned.digests - earlier.digests:
        learned = learned.union(*(ids & asked for ids in _departed(run, named)))

    known = earlier.union(learned, *in_rejects.values())
    for kind, names in (("users", users), ("reviews", reviews)):
        for name in names:
            if not Tombstones.named(**{kind: [name]}) & known:
                raise JustirecError(f"{run.root} has no {kind[:-1]} {name!r}; nothing was forgotten")

    with_copies = _holding(run, sorted(authors), []) if authors else []
    if learned:
        remove_derived(run)
    for unfinished in (PENDING, INCOMING):
        (run / unfinished).remove()
    with run.editing() as manifest:
        manifest["forgotten"] = earlier.union(asked, *map(Tombstones.copies_of, copies)).stored()
        manifest["forgetting_from"] = sorted({*found, *with_copies, *in_rejects})
        for name, record in manifest["stages"].items() if learned else ():
            if (run.model(name) / WEIGHTS).exists() and name not in run.withheld_models():
                record.update(saw_forgotten=True, kept=keeps_models)


def shards_to_forget(run: RunFolder) -> list[str]:
    return run.manifest().get("forgetting_from", run.shards)


def note_departures(run: RunFolder, reviews: pa.Table) -> None:
    """Keeps digests of the ids of reviews that leave the run: a model may know them, so they can still be forgotten."""
    ids = _ids_of(reviews).stored()
    run.shard("departed", fingerprint(ids)).write_table(pa.table({"digest": ids}))


def _named(users: Sequence[str], reviews: Sequence[str]) -> pc.Expression:
    by_user = pc.field("user_id").isin(pa.array(users, pa.string()))
    return by_user | pc.field("review_id").isin(pa.array(reviews, pa.string()))


def _holding(run: RunFolder, users: Sequence[str], reviews: Sequence[str]) -> list[str]:
    if files := Files.of(run):
        return sorted(files.shards_with(TASTES, users) | files.shards_with(PLACES, digests(reviews).tolist()))
    wanted = _named(users, reviews)
    return [shard for shard in run.shards if len(run.shard("reviews", shard).read_table(_IDS).filter(wanted))]


def _ids_of(reviews: pa.Table) -> Tombstones:
    return Tombstones.named(*(reviews[name].drop_null().to_pylist() for name in ("user_id", "review_id")))


def _in_rejects(run: RunFolder, shard: str, ids: list[str]) -> Tombstones:
    raws = run.shard("rejects", shard).read_table(["raw"])["raw"].drop_null().to_pylist()
    return Tombstones.in_raw(raw for raw in raws if any(one in raw for one in ids))


def _departed(run: RunFolder, named: pc.Expression) -> Iterator[Tombstones]:
    """The ids that are no longer among the reviews, but were. A dataset may also hold those of tips."""
    for file in (run / "departed").children():
        yield Tombstones(frozenset(file.read_table()["digest"].to_pylist()))
    for dataset in (run / "dataset", *(run / "datasets").children()):
        for file in (file for split in dataset.children() if split.is_folder() for file in split.children()):
            yield _ids_of(file.read_table(_IDS).filter(named))
