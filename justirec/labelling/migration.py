"""Format 1 to 2: a run from before there were points gets them, from the labels that it has. No model is needed."""

import re
from functools import partial

import pyarrow as pa

from justirec.labelling.draft import Draft
from justirec.labelling.indexing import index
from justirec.labelling.passes import Crew, Step, each
from justirec.points.statements import statements_of
from justirec.progress import Stage
from justirec.store.run_folder import RunFolder
from justirec.store.swap import FORMAT_VERSION
from justirec.text.segments import from_segments
from justirec.text.voices import voices

_REVIEWS_A_SECOND = 3_000
# Those releases linked an opinion to its aspect within about this many characters.
_REACH = 120


def needs_migration(run: RunFolder) -> bool:
    return "buckets" not in run.labels()


def migrate(run: RunFolder, crew: Crew) -> None:
    """For the run's writer. The labels, and so every dataset and model, stay as they are."""
    if needs_migration(run):
        buckets = write_points(run, run, crew)
        with run.editing() as manifest:
            manifest["stages"]["label"]["buckets"], manifest["format_version"] = buckets, FORMAT_VERSION


def write_points(run: RunFolder, folder: RunFolder, crew: Crew) -> int:
    """Into `folder`, which is another than the run's where that cannot be written. Gives the number of buckets."""
    draft, reviews = Draft(run, folder), run.labels()["counts"]["reviews"]
    with Stage("upgrade", "shards", len(run.shards)) as stage:
        for _ in each(crew, run.shards, [Step(partial(_write_statements, draft))], reviews / _REVIEWS_A_SECOND):
            stage.advance(1)
    return index(draft, run.shards, reviews, None, crew)[0]


def _write_statements(draft: Draft, shard: str) -> None:
    reviews, segments, mentions, justifications = (
        draft.run.shard(table, shard).read_table() for table in ("reviews", "segments", "mentions", "justifications")
    )
    reviews, texts = reviews.append_column("voice", voices(reviews)), reviews["text"].to_pylist()
    key = ["review_id", "item_id", "voice"]
    rows = {source: row for row, source in enumerate(zip(*reviews.select(key).to_pydict().values(), strict=True))}
    # They kept every edition of a review, of which only the last may speak.
    editions = {source[:2]: row for source, row in rows.items()}

    def placed(table: pa.Table) -> list[dict]:
        found = (one | {"row": rows[tuple(one[name] for name in key)]} for one in table.to_pylist())
        return [one for one in found if editions[one["review_id"], one["item_id"]] == one["row"]]

    judged = [
        one | span for one in placed(mentions) if one["polarity"] and (span := _opinion_span(one, texts[one["row"]]))
    ]
    spans = pa.schema(
        [(name, pa.int32()) for name in ("row", "start", "end", "opinion_start", "opinion_end", "polarity")]
    ).append(pa.field("confidence", pa.float32()))
    quoted = pa.Table.from_pylist(placed(justifications), pa.schema([("row", pa.int32()), ("text", pa.string())]))
    statements = statements_of(reviews, from_segments(segments, texts), pa.Table.from_pylist(judged, spans), quoted)
    draft.new("statements", shard).write_table(statements)


def _opinion_span(mention: dict, text: str) -> dict | None:
    """They stored an opinion's words but not its place, which is taken to be the nearest."""
    pattern = re.compile(rf"\b{re.escape(mention['opinion'])}\b", re.IGNORECASE)
    found = pattern.finditer(text, max(0, mention["start"] - _REACH), mention["end"] + _REACH)
    nearest = min(found, key=lambda one: max(one.start() - mention["end"], mention["start"] - one.end()), default=None)
    return {"opinion_start": nearest.start(), "opinion_end": nearest.end()} if nearest else None
