"""A review file to shards of `reviews/` and `rejects/`. `sources/` describes each file once it is read whole."""

import re
from collections import Counter
from typing import NamedTuple

import pyarrow as pa

from justirec.labelling.draft import Draft
from justirec.labelling.editions import editions_of
from justirec.labelling.plan import Method, content_note, stamp
from justirec.readers import ReviewFile
from justirec.store import schemas
from justirec.store.fingerprints import file_fingerprint, fingerprint

# A small file still gives every actor work, and a huge one does not give a million files.
_SHARDS_A_FILE, _FEWEST_CHARS, _MOST_CHARS = 16, 200_000, 2_000_000


class Source(NamedTuple):
    """A file as it was read."""

    name: str
    # Of its bytes and of how they were read, wherever it lay.
    content: str
    # Each shard's content note.
    shards: dict[str, str]
    # How many values were left blank, by cause.
    blanks: dict[str, int]
    # The editions that moderation has taken down.
    withdrawn: pa.Table


def source_name(file: ReviewFile, addition: int = 0) -> str:
    """After the file, not its place among the others, so that adding a file leaves their shards valid."""
    digest = fingerprint(str(file.location), *([addition] if addition else []))
    return "-".join([*re.findall("[A-Za-z0-9]+", file.location.name[:40]), digest[:8]])


def read_file(draft: Draft, method: Method, addition: int, file: ReviewFile) -> Source:
    """An unchanged file is not read again, unless its shards have lost reviews since."""
    name, shard_chars = source_name(file, addition), method.settings.shard_chars
    read_as = fingerprint(method.version, stamp(file.location), file.options, shard_chars)
    note = draft.latest("sources", name).read_note() or {}
    if note.get("read_as") == read_as and all(
        draft.latest("reviews", shard).read_note() == content and draft.latest("rejects", shard).exists()
        for shard, content in note["shards"].items()
    ):
        return Source(name, note["content"], note["shards"], note["blanks"], draft.latest("sources", name).read_table())

    # Marks the file's shards as a mixture of two readings, until this one ends.
    draft.new("sources", name).write_table(pa.table({}))
    chars = shard_chars or min(max(file.location.info().size // _SHARDS_A_FILE, _FEWEST_CHARS), _MOST_CHARS)
    shards, blanks, withdrawn = dict[str, str](), Counter[str](), [editions_of(schemas.REVIEWS.empty_table())]
    for number, chunk in enumerate(file.chunks(chars)):
        shard, reviews = f"{name}-{number:06}", chunk.reviews.filter(~method.forgotten.among(chunk.reviews))
        shards[shard] = content_note(reviews)
        draft.new("reviews", shard).write_table(reviews, note=shards[shard])
        draft.new("rejects", shard).write_table(method.forgotten.scrubbed(chunk.rejects))
        blanks.update({f"left blank: {cause}": count for cause, count in chunk.notes.items()})
        withdrawn.append(editions_of(chunk.withdrawn))
    content = fingerprint(method.version, file_fingerprint(file.location), file.options)
    source = Source(name, content, shards, blanks, pa.concat_tables(withdrawn))
    note = {"read_as": read_as, "content": content, "shards": shards, "blanks": blanks}
    draft.new("sources", name).write_table(source.withdrawn, note)
    return source
