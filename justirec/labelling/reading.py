"""A review file to shards of `reviews/` and `rejects/`. `sources/` lists each file's shards once it is read whole."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa

from justirec.labelling.draft import Draft
from justirec.labelling.plan import Method, stamp
from justirec.readers import ReviewFile
from justirec.store.run_folder import fingerprint

# A small file still gives every actor work, and a huge one does not give a million files.
_SHARDS_A_FILE, _FEWEST_CHARS, _MOST_CHARS = 16, 200_000, 2_000_000


class Shard(NamedTuple):
    name: str
    # Its part of the work, for the progress bar.
    weight: int = 1


def source_name(file: ReviewFile) -> str:
    """After the file, not its place among the others, so that adding a file leaves their shards valid."""
    return "-".join([*re.findall("[A-Za-z0-9]+", file.location.name[:40]), fingerprint(str(file.location))[:8]])


def content_note(reviews: pa.Table) -> str:
    return fingerprint(reviews["review_id"].to_pylist(), reviews["text"].to_pylist())


def read_file(draft: Draft, method: Method, file: ReviewFile) -> Iterator[Shard]:
    """Each shard as soon as it is written. An unchanged file is not read again."""
    source, settings = source_name(file), method.settings
    read_as = fingerprint(
        method.version, stamp(file.location), settings.columns, settings.encoding, settings.shard_chars
    )
    if (draft.latest("sources", source).read_note() or {}).get("read_as") == read_as:
        shards, _ = shards_of(draft, source)
        if all(draft.latest(table, shard.name).exists() for shard in shards for table in ("reviews", "rejects")):
            yield from shards
            return

    # Marks the file's shards as a mixture of two readings, until this one ends.
    draft.new("sources", source).write_table(pa.table({}))
    size = file.location.info().size
    chars = settings.shard_chars or min(max(size // _SHARDS_A_FILE, _FEWEST_CHARS), _MOST_CHARS)
    shards, blanks, position = [], Counter[str](), 0
    for number, chunk in enumerate(file.chunks(chars)):
        shards.append(Shard(f"{source}-{number:06}", chunk.bytes_read - position))
        reviews = chunk.reviews.filter(~method.forgotten.among(chunk.reviews))
        draft.new("reviews", shards[-1].name).write_table(reviews, note=content_note(reviews))
        draft.new("rejects", shards[-1].name).write_table(method.forgotten.scrubbed(chunk.rejects))
        blanks.update({f"left blank: {cause}": count for cause, count in chunk.notes.items()})
        position = chunk.bytes_read
        yield shards[-1]
    listed = pa.Table.from_pylist([shard._asdict() for shard in shards])
    draft.new("sources", source).write_table(listed, note={"read_as": read_as, "counts": blanks})


def shards_of(draft: Draft, source: str) -> tuple[list[Shard], Counter[str]]:
    """A file's shards, and the counts of the values that were left blank. Nothing, if it was not read whole."""
    file = draft.latest("sources", source)
    if not (note := file.read_note()):
        return [], Counter()
    return [Shard(**row) for row in file.read_table().to_pylist()], Counter(note["counts"])
