"""Review files to shards of `reviews/` and `rejects/`, one streaming task a file."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from justirec.label_plan import SHARDED, LabelPlan
from justirec.pipelines.stages import streamed_on_tasks
from justirec.progress import Stage
from justirec.run_folder import RunFolder, fingerprint
from justirec.text.readers import ReviewFile

# A small file still gives every actor work, and a huge one does not give a million files.
_SHARDS_A_FILE, _FEWEST_CHARS, _MOST_CHARS = 16, 200_000, 2_000_000


def ingest(plan: LabelPlan, run: RunFolder) -> Counter[str]:
    """Nothing in the run changes until every file has been read to its end."""
    incoming = RunFolder(run / ".incoming")
    incoming.root.remove()
    counts: Counter[str] = Counter()
    size = sum(file.location.info().size for file in plan.files)
    try:
        with Stage("read", "reviews") as stage:
            for shard in streamed_on_tasks(plan.files, partial(_read, incoming, plan.settings.shard_chars)):
                counts.update(shard)
                stage.advance(shard["reviews"], counts["bytes"] / size)
        run.begin("label")
        _move_in(incoming, run)
    finally:
        incoming.root.remove()
    del counts["bytes"]
    return counts


def _read(incoming: RunFolder, shard_chars: int | None, file: ReviewFile) -> Iterator[Counter[str]]:
    chars = shard_chars or min(max(file.location.info().size // _SHARDS_A_FILE, _FEWEST_CHARS), _MOST_CHARS)
    # Named after the file, not its place among the others, so that adding a file leaves their shards valid.
    prefix = "-".join([*re.findall("[A-Za-z0-9]+", file.location.name[:40]), fingerprint(str(file.location))[:8]])
    position = 0
    for number, chunk in enumerate(file.chunks(chars)):
        name = f"{prefix}-{number:06}"
        content = fingerprint(chunk.reviews["review_id"].to_pylist(), chunk.reviews["text"].to_pylist())
        incoming.shard("reviews", name).write_table(chunk.reviews, note=content)
        incoming.shard("rejects", name).write_table(chunk.rejects)
        counts = Counter(f"rejected: {reason}" for reason in chunk.rejects["reason"].to_pylist())
        counts.update({f"left blank: {cause}": count for cause, count in chunk.notes.items()})
        counts.update(reviews=len(chunk.reviews), bytes=chunk.bytes_read - position)
        position = chunk.bytes_read
        yield counts


def _move_in(incoming: RunFolder, run: RunFolder) -> None:
    current = {file.name for file in (incoming / "reviews").children()}
    for table in SHARDED:
        for file in (run / table).children():
            if file.name not in current:
                file.remove()
        for file in (incoming / table).children():
            file.move_to(run / table / file.name)
