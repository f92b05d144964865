"""Putting new labels in place of the old. Once it has begun, whoever opens the run next finishes it."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from justirec.store.storage import Location

if TYPE_CHECKING:
    from justirec.store.run_folder import RunFolder

FORMAT_VERSION = 2
PENDING, ASPECTS = ".pending", "aspects.parquet"
# The tables that every labelled run has, with one file a shard.
SHARDED = ("reviews", "rejects", "segments", "scores", "justifications", "mentions")
_OTHER = ("opinions", "statements", "rescores", "candidates", "items", "sources", "calibration")
# What lets `add` and `forget` leave most of a run unread.
_FOR_CHANGES = ("item_statements", "places", "recent", "wordings")
_INDEX = ("points", "tastes", "shares", "background")
# These quote reviews, and can be built again.
_DERIVED = ("dataset", "datasets", "outputs", "outputs.parquet", "outputs-2018.parquet", "report.html")
_KEPT = "kept.json"
_MOVES_AT_ONCE = 32


def swap(run: RunFolder, kept: dict[str, Iterable[str]], record: dict[str, Any], removes_reviews: bool) -> None:
    """`kept` names each table's files, which are in the run or pending. `record` is the new `label` stage."""
    (run / PENDING / _KEPT).write_json({table: list(names) for table, names in kept.items()})
    with run.editing() as manifest:
        manifest["stages"].pop("label", None)
        manifest.update(swap=record, swap_removes_reviews=removes_reviews)
        if "buckets" in record:
            manifest["format_version"] = FORMAT_VERSION
    finish_swap(run)


def finish_swap(run: RunFolder) -> None:
    """Safe to interrupt and repeat."""
    if "swap" not in run.manifest():
        return
    pending = run / PENDING
    kept = (pending / _KEPT).read_json()
    for table in (*SHARDED, *_OTHER, *_INDEX, *_FOR_CHANGES):
        names = {f"{name}.parquet" for name in kept.get(table, ())}
        new = [file for file in (pending / table).children() if file.name in names]
        # On an object store each is a copy.
        with ThreadPoolExecutor(_MOVES_AT_ONCE) as pool:
            list(pool.map(Location.move_to, new, [run / table / file.name for file in new]))
        # Hidden ones too: a killed writer leaves its half-written file.
        for file in (run / table).children(hidden=True) if names else [run / table]:
            if file.name not in names:
                file.remove()
    if (pending / ASPECTS).exists():
        (pending / ASPECTS).move_to(run / ASPECTS)
    with run.editing() as manifest:
        manifest.pop("forgetting_from", None)
        if manifest.pop("swap_removes_reviews", False):
            remove_derived(run)
        manifest["stages"]["label"] = manifest.pop("swap")
    pending.remove()


def remove_derived(run: RunFolder) -> None:
    """Deletes the datasets, the test outputs, the report and the checkpoints of unfinished trainings."""
    unfinished = [folder for folder in (run / "models").children(hidden=True) if folder.name.startswith(".")]
    for location in (*(run / name for name in _DERIVED), *unfinished):
        location.remove()


def is_whole(run: RunFolder) -> bool:
    """Whether no file of the finished labels has been deleted since."""
    shards = run.labels()["counts"]["shards"]
    needed = (ASPECTS, *(_INDEX if "buckets" in run.labels() else ()))
    return all((run / name).exists() for name in needed) and all(
        len((run / table).children()) == shards for table in SHARDED
    )
