"""`justirec dataset`: three shuffles, by review, by user and by item. No per-review data reaches the driver."""

import math
import pickle
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from ray.data import Dataset
from ray.data.context import ShuffleStrategy

from justirec import schemas
from justirec.config import DatasetSettings, Workers
from justirec.generators.examples import Row, add_history, hold_out, one_copy
from justirec.generators.requirements import refuse_too_small
from justirec.model_folder import VOCABULARY
from justirec.pipelines.stages import read_tables
from justirec.progress import Stage
from justirec.run_folder import RunFolder
from justirec.text.vocabulary import Vocabulary, count_spellings
from justirec.text.voices import stable_hash

SPLITS = ("train", "dev", "test")
_ROWS_A_BUCKET = 50_000
_COLUMNS = ["review_id", "user_id", "item_id", "voice", "start", "text", "aspects"]
_FIELDS = {field.name: field for field in (*schemas.JUSTIFICATIONS, *schemas.EXAMPLES, pa.field("split", pa.string()))}


def build_dataset(run: RunFolder, settings: DatasetSettings, digest: str, workers: Workers) -> None:
    labelled = run.require("label")["counts"]
    run.begin("dataset")
    (run / "dataset").remove()
    buckets = max(workers.count, math.ceil(labelled["justifications"] / _ROWS_A_BUCKET))
    counts, spellings = Counter[str](), Counter[str]()
    with Stage("dataset", "examples") as stage:
        rows = read_tables((run / "justifications").children(), _COLUMNS)
        # The default hash shuffle keeps CPUs for actors of its own, which a small cluster lacks.
        rows.context.shuffle_strategy = ShuffleStrategy.SORT_SHUFFLE_PULL_BASED
        rows = _regroup(rows, "voice", buckets, partial(_each_group, "voice", one_copy))
        rows = _regroup(rows, "user_id", buckets, partial(_each_group, "user_id", partial(_of_user, settings)))
        written = _regroup(rows, "item_id", buckets, partial(_finish, run, settings))
        for done, row in enumerate(written.iter_rows(), 1):
            sizes, words = pickle.loads(row["summary"])
            counts.update(sizes)
            spellings.update(words)
            stage.advance(sum(sizes.values()), done / buckets)
    vocabulary = Vocabulary.build(spellings, settings.min_word_count, settings.max_words)
    refuse_too_small(counts, vocabulary, settings)
    (run / "dataset" / VOCABULARY).write_json(vocabulary.spellings)
    run.finish(
        "dataset", digest, "label", settings=settings.model_dump(), counts=dict(counts) | {"words": len(vocabulary)}
    )


def _regroup(rows: Dataset, key: str, buckets: int, work: Callable[[pa.Table], pa.Table]) -> Dataset:
    """`work` on buckets that each hold all the rows of their keys. A bucket is far cheaper to Ray than a key."""

    def bucketed(batch: pa.Table) -> pa.Table:
        numbers = [stable_hash(value) % buckets for value in _keys(batch, key)]
        return batch.append_column("bucket", pa.array(numbers, pa.int64()))

    marked = rows.map_batches(bucketed, batch_size=None, batch_format="pyarrow")
    return marked.groupby("bucket").map_groups(lambda bucket: work(bucket), batch_format="pyarrow")


def _keys(rows: pa.Table, key: str) -> list[str | int]:
    """Rows that lack the key have nothing in common, so they go by review."""
    return [value or voice for value, voice in zip(rows[key].to_pylist(), rows["voice"].to_pylist(), strict=True)]


def _each_group(key: str, work: Callable[[list[Row]], list[Row]], bucket: pa.Table) -> pa.Table:
    groups = defaultdict(list)
    for value, row in zip(_keys(bucket, key), bucket.drop_columns("bucket").to_pylist(), strict=True):
        groups[value].append(row)
    rows = [row for group in groups.values() for row in work(group)]
    return pa.Table.from_pylist(rows, pa.schema([_FIELDS[name] for name in rows[0]]))


def _of_user(settings: DatasetSettings, rows: list[Row]) -> list[Row]:
    return add_history(hold_out(rows, settings), "user_references", "persona", bool(rows[0]["user_id"]), settings)


def _of_item(settings: DatasetSettings, rows: list[Row]) -> list[Row]:
    return add_history(rows, "item_references", "profile", bool(rows[0]["item_id"]), settings)


def _finish(run: RunFolder, settings: DatasetSettings, bucket: pa.Table) -> pa.Table:
    examples = _each_group("item_id", partial(_of_item, settings), bucket)
    examples = examples.sort_by([("voice", "ascending"), ("start", "ascending")])
    splits = {split: examples.filter(pc.field("split") == split).select(schemas.EXAMPLES.names) for split in SPLITS}
    for split, rows in splits.items():
        run.shard(f"dataset/{split}", f"part-{bucket['bucket'][0].as_py():06}").write_table(rows)
    summary = {split: len(rows) for split, rows in splits.items()}, count_spellings(splits["train"]["text"].to_pylist())
    return pa.table({"summary": [pickle.dumps(summary)]})


def read_split(run: RunFolder, split: str, columns: list[str]) -> Dataset:
    """Examples with a `group`, one for each user: a batch that keeps groups together has fewer references to encode."""

    def grouped(batch: pa.Table) -> pa.Table:
        groups = pa.array([stable_hash(user) for user in _keys(batch, "user_id")], pa.int64())
        return batch.append_column("group", groups).drop_columns("user_id")

    rows = read_tables((run / "dataset" / split).children(), [*columns, "user_id", "voice"])
    rows = rows.map_batches(grouped, batch_size=None, batch_format="pyarrow")
    return rows.sort(["group", "voice", "text"]) if split == "train" else rows
