"""Examples whose target is a whole review or tip: for Ref2Seq (2019, section 4.2) and the 2018 paper."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from justirec.config import DatasetSettings
from justirec.generators.examples import Row, add_history, one_copy
from justirec.store import schemas
from justirec.store.run_folder import RunFolder
from justirec.text.vocabulary import tokenize
from justirec.text.voices import stable_hash, voices

# What Ref2Seq's rows start as.
SOURCES = pa.schema([*list(schemas.EXAMPLES)[:6], ("start", pa.int32()), ("split", pa.string())])

_LONGEST_2018_REVIEW, _LONGEST_TIP, _CHARS_READ = 100, 30, 400
_PHRASES_A_SUMMARY = 3


def as_sources(reviews: pa.Table) -> pa.Table:
    """Only a text's start is ever read, and the shuffles need not carry the rest."""
    texts = pc.utf8_slice_codeunits(reviews["text"], 0, _CHARS_READ)
    ids = [reviews[name] for name in ("review_id", "user_id", "item_id")]
    size = len(reviews)
    return pa.table([*ids, voices(reviews), texts, [[]] * size, [0] * size, [None] * size], schema=SOURCES)


def tips_in(reviews: pa.Table) -> pa.Table:
    """A review's summary, or else the review itself if it is as short as a tip."""
    sources = as_sources(reviews)
    tips = pc.coalesce(reviews["summary"], sources["text"])
    short = [len(tokenize(tip)) <= _LONGEST_TIP for tip in tips.to_pylist()]
    return sources.set_column(SOURCES.get_field_index("text"), "text", tips).filter(pa.array(short, pa.bool_()))


def of_voice(rows: list[Row]) -> list[Row]:
    """A review that the justifications' dataset holds out stands here only as that held-out row."""
    return [row for row in rows if row["split"]] or one_copy(rows)


def of_user(settings: DatasetSettings, has_test_rows: bool, rows: list[Row]) -> list[Row]:
    # A tip on a held-out review's item would give that review away.
    held = {row["item_id"] for row in rows if row["split"]} - {None}
    texts = [row for row in rows if not row["split"] and row["item_id"] not in held]
    texts = [row | {"split": _split(settings, row, ("dev", "train" if has_test_rows else "test"), 20)} for row in texts]
    tests = [row for row in rows if row["split"] == "test"]
    return add_history([*texts, *tests], "user_references", "persona", bool(rows[0]["user_id"]), settings)


def short_reviews(run: RunFolder, shard: str) -> pa.Table:
    """A review with no summary gets its first opinions in place of one: "warm soup, friendly staff"."""
    reviews = run.shard("reviews", shard).read_table()
    opinions = defaultdict(list)
    if reviews["summary"].null_count:
        for mention in run.shard("mentions", shard).read_table(["voice", "opinion", "aspect"]).drop_null().to_pylist():
            opinions[mention["voice"]].append(f"{mention['opinion']} {mention['aspect']}")

    def rows() -> Iterator[Row]:
        for row, voice in zip(reviews.drop_columns("time").to_pylist(), voices(reviews).to_pylist(), strict=True):
            if 0 < len(tokenize(row["text"])) <= _LONGEST_2018_REVIEW:
                phrases = list(dict.fromkeys(opinions[voice]))[:_PHRASES_A_SUMMARY]
                yield row | {"voice": voice, "summary": row["summary"] or ", ".join(phrases), "start": 0}

    return pa.Table.from_pylist(list(rows()), schemas.EXPANSIONS.append(SOURCES.field("start")))


def expansion_of_voice(settings: DatasetSettings, rows: list[Row]) -> list[Row]:
    """80, 10 and 10 in a hundred."""
    return [row | {"split": _split(settings, row, ("dev", "test"), 10)} for row in one_copy(rows)]


def _split(settings: DatasetSettings, row: Row, rare: tuple[str, str], one_in: int) -> str:
    return (*rare, "train")[min(2, stable_hash("split", settings.seed, row["voice"]) % one_in)]
