"""The generators' datasets, by shuffles on review, user and item. No per-review data reaches the driver."""

import math
import pickle
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from ray.data import Dataset

from justirec.config import DatasetSettings, Workers
from justirec.generators import whole_texts
from justirec.generators.examples import Row, add_history, hold_out, one_copy
from justirec.generators.names import EXPANSIONS, JUSTIFICATIONS, TIPS
from justirec.generators.requirements import refuse_too_small
from justirec.labelling.tombstones import Tombstones
from justirec.nn.model_folder import VOCABULARY
from justirec.pipelines.shuffles import each_group, regroup
from justirec.pipelines.stages import read_tables, tables_of
from justirec.progress import Stage
from justirec.readers import ReviewFile
from justirec.store import schemas
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.text.vocabulary import Vocabulary, count_spellings

SPLITS = ("train", "dev", "test")
_ROWS_A_BUCKET = 50_000
_COLUMNS = ["review_id", "user_id", "item_id", "voice", "start", "text", "aspects"]


def build_dataset(
    run: RunFolder,
    name: str,
    source: str,
    settings: DatasetSettings,
    tips: list[ReviewFile],
    digest: str,
    workers: Workers,
) -> None:
    """`source` is the stage that it is built from: the labels, or the dataset whose test rows it shares."""
    labelled, folder = run.require("label")["counts"], run.dataset(name)
    run.begin(name)
    folder.remove()
    size = labelled["justifications" if name == JUSTIFICATIONS else "reviews"]
    buckets = max(workers.count, math.ceil(size / _ROWS_A_BUCKET))
    if name == EXPANSIONS:
        rows = tables_of(run.shards, lambda shard: [whole_texts.short_reviews(run, shard)])
        written = regroup(rows, "voice", buckets, partial(_finish_expansions, run, settings))
    elif name == JUSTIFICATIONS:
        rows = read_tables((run / "justifications").children(), _COLUMNS)
        written = _with_references(rows, one_copy, partial(_of_user, settings), folder, settings, buckets)
    else:
        shared = source == JUSTIFICATIONS
        held = [file for split in SPLITS[1:] for file in (run.dataset(source) / split).children()] if shared else []
        rows = tables_of([*(tips or run.shards), *held], partial(_whole_texts, run, name))
        of_user = partial(whole_texts.of_user, settings, shared)
        written = _with_references(rows, whole_texts.of_voice, of_user, folder, settings, buckets)

    counts, spellings = Counter[str](), Counter[str]()
    with Stage(name, "examples") as stage:
        for done, row in enumerate(written.iter_rows(), 1):
            sizes, words = pickle.loads(row["summary"])
            counts.update(sizes)
            spellings.update(words)
            stage.advance(sum(sizes[split] for split in SPLITS), done / buckets)
    vocabulary = Vocabulary.build(spellings, settings.min_word_count, settings.max_words)
    refuse_too_small(name, counts, vocabulary, settings)
    (folder / VOCABULARY).write_json(vocabulary.spellings)
    run.finish(name, digest, source, settings=settings.model_dump(), counts=dict(counts) | {"words": len(vocabulary)})


Grouped = Callable[[list[Row]], list[Row]]


def _with_references(
    rows: Dataset, of_voice: Grouped, of_user: Grouped, folder: Location, settings: DatasetSettings, buckets: int
) -> Dataset:
    def of_item(rows: list[Row]) -> list[Row]:
        return add_history(rows, "item_references", "profile", bool(rows[0]["item_id"]), settings)

    rows = regroup(rows, "voice", buckets, partial(each_group, "voice", of_voice))
    rows = regroup(rows, "user_id", buckets, partial(each_group, "user_id", of_user))
    return regroup(
        rows, "item_id", buckets, lambda b: _write(folder, b, each_group("item_id", of_item, b), schemas.EXAMPLES)
    )


def _of_user(settings: DatasetSettings, rows: list[Row]) -> list[Row]:
    return add_history(hold_out(rows, settings), "user_references", "persona", bool(rows[0]["user_id"]), settings)


def _whole_texts(run: RunFolder, name: str, piece: str | ReviewFile | Location) -> Iterator[pa.Table]:
    """A piece is a shard of the run, a file of tips, or a file of held-out justifications."""
    if isinstance(piece, str):
        yield (whole_texts.tips_in if name == TIPS else whole_texts.as_sources)(
            run.shard("reviews", piece).read_table()
        )
    elif isinstance(piece, ReviewFile):
        forgotten = Tombstones.of(run)
        yield from (
            whole_texts.as_sources(part.reviews.filter(~forgotten.among(part.reviews))) for part in piece.chunks()
        )
    else:
        held = [row | {"start": 0, "split": piece.parent.name} for row in piece.read_table().to_pylist()]
        yield pa.Table.from_pylist(held, whole_texts.SOURCES)


def _finish_expansions(run: RunFolder, settings: DatasetSettings, bucket: pa.Table) -> pa.Table:
    examples, items = (
        each_group("voice", partial(whole_texts.expansion_of_voice, settings), bucket),
        (run / "items").read_table(),
    )
    titles = items["title"].take(pc.index_in(examples["item_id"], items["item_id"]))
    return _write(
        run.dataset(EXPANSIONS),
        bucket,
        examples.drop_columns("title").append_column("title", titles),
        schemas.EXPANSIONS,
    )


def _write(folder: Location, bucket: pa.Table, examples: pa.Table, schema: pa.Schema) -> pa.Table:
    examples = examples.sort_by([("voice", "ascending"), ("start", "ascending")])
    splits = {split: examples.filter(pc.field("split") == split).select(schema.names) for split in SPLITS}
    for split, rows in splits.items():
        (folder / split / f"part-{bucket['bucket'][0].as_py():06}.parquet").write_table(rows)
    train, counts = splits["train"], {split: len(rows) for split, rows in splits.items()}
    if "title" in schema.names:
        counts |= {"with_title": pc.count(train["title"]).as_py()}
    return pa.table({"summary": [pickle.dumps((counts, count_spellings(train["text"].to_pylist())))]})
