"""`justirec forget`: what has to go before the labelling is repeated without the forgotten reviews."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from justirec.errors import JustirecError
from justirec.labelling.draft import abandon
from justirec.labelling.tombstones import Tombstones
from justirec.nn.model_folder import WEIGHTS
from justirec.store.run_folder import RunFolder

# These quote reviews, and can be built again.
_DERIVED = ("dataset", "datasets", "outputs", "outputs.parquet", "outputs-2018.parquet", "report.html")


def begin_forgetting(run: RunFolder, users: Sequence[str], reviews: Sequence[str]) -> None:
    """Record the request, so that every later labelling obeys it."""
    earlier, found = Tombstones.of(run), _reviews_of(run, users, reviews)
    forgotten = Tombstones.named(users, reviews)
    known = earlier | Tombstones.named(found["user_id"].drop_null().to_pylist(), found["review_id"].to_pylist())
    for shard in run.shards if not forgotten.digests <= known.digests else ():
        raws = run.shard("rejects", shard).read_table(["raw"])["raw"].drop_null().to_pylist()
        known |= Tombstones(Tombstones.in_raw(raws).digests & forgotten.digests)
    for kind, names in (("users", users), ("reviews", reviews)):
        for name in names:
            if not Tombstones.named(**{kind: [name]}).digests <= known.digests:
                raise JustirecError(f"{run.root} has no {kind[:-1]} {name!r}; nothing was forgotten")

    forgotten |= Tombstones.copies_of(found.filter(pc.is_in(found["review_id"], pa.array(reviews, pa.string()))))
    with run.editing() as manifest:
        manifest["forgotten"] = (earlier | forgotten).stored()
        for name, record in manifest["stages"].items() if len(found) else ():
            if (run.model(name) / WEIGHTS).exists():
                record["saw_forgotten"] = True
    if len(found):
        unfinished = [folder for folder in (run / "models").children(hidden=True) if folder.name.startswith(".")]
        for location in (*(run / name for name in _DERIVED), *unfinished):
            location.remove()
    abandon(run)


def models_that_saw(run: RunFolder) -> list[str]:
    """Those trained before a review was forgotten. Training one again takes it off this list."""
    return [name for name, record in run.manifest()["stages"].items() if record.get("saw_forgotten")]


def _reviews_of(run: RunFolder, users: Sequence[str], reviews: Sequence[str]) -> pa.Table:
    named = pc.field("user_id").isin(pa.array(users, pa.string()))
    named |= pc.field("review_id").isin(pa.array(reviews, pa.string()))
    files, ids = [run.shard("reviews", shard) for shard in run.shards], ["review_id", "user_id"]
    holding = [file for file in files if len(file.read_table(ids).filter(named))] or files[:1]
    return pa.concat_tables(file.read_table([*ids, "text"]).filter(named) for file in holding)
