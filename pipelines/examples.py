"""A dataset's rows as training reads them."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc
from ray.data import Dataset

from justirec.pipelines.shuffles import keys
from justirec.pipelines.stages import on_tasks, read_tables
from justirec.store.storage import Location
from justirec.text.voices import stable_hash

# A vector that was fitted to one example is noise.
_FEWEST_EXAMPLES, _MOST_IDS = 2, 1_000_000


def read_split(dataset: Location, split: str, columns: list[str]) -> Dataset:
    """With what the loop batches by: a user's rows together have fewer references to encode, and others a `length`."""
    by_user = "user_references" in columns

    def marked(batch: pa.Table) -> pa.Table:
        if not by_user:
            return batch.select(columns).append_column("length", pc.utf8_length(batch["text"]))
        groups = pa.array([stable_hash(user) for user in keys(batch, "user_id")], pa.int64())
        return batch.append_column("group", groups).drop_columns("user_id")

    rows = read_tables((dataset / split).children(), list(dict.fromkeys([*columns, "user_id", "voice"])))
    rows = rows.map_batches(marked, batch_size=None, batch_format="pyarrow")
    return rows.sort(["group", "voice", "text"]) if by_user and split == "train" else rows


def common_ids(dataset: Location) -> dict[str, list[int]]:
    """Sorted digests of the `users` and `items` that get a vector of their own."""
    totals = {"user": Counter[int](), "item": Counter[int]()}

    def count(file: Location) -> dict[str, Counter[int]]:
        rows = file.read_table(["user_id", "item_id"])
        return {side: Counter(map(stable_hash, rows[f"{side}_id"].drop_null().to_pylist())) for side in totals}

    for counts in on_tasks((dataset / "train").children(), count):
        for side, total in totals.items():
            total.update(counts[side])
            # A huge corpus has more ids than the driver should hold, and the commonest survive this.
            if len(total) > 4 * _MOST_IDS:
                totals[side] = Counter(dict(total.most_common(2 * _MOST_IDS)))
    return {
        f"{side}s": sorted(digest for digest, examples in total.most_common(_MOST_IDS) if examples >= _FEWEST_EXAMPLES)
        for side, total in totals.items()
    }
