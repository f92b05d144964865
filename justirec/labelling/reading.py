"""Review files to shards of `reviews/` and `rejects/`. `sources/` describes each file once it is read whole.

One task unpacks a file and cuts it into parts, and any worker parses a part into a shard.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from justirec.labelling.draft import Draft
from justirec.labelling.editions import editions_of
from justirec.labelling.passes import SECONDS_TO_SCAN, Crew, Step, each
from justirec.labelling.plan import LabelPlan, Method, content_note, stamp
from justirec.labelling.tombstones import Tombstones
from justirec.progress import Stage
from justirec.readers import ReviewFile
from justirec.readers.reviews import Part, Reading
from justirec.store.fingerprints import file_fingerprint, fingerprint

# A small file still gives every actor work, and a huge one does not give a million files.
_SHARDS_A_FILE, _FEWEST_CHARS, _MOST_CHARS = 16, 200_000, 2_000_000
# Of a file as it is stored, which is often compressed.
_BYTES_READ_A_SECOND, _BYTES_DIGESTED_A_SECOND = 8_000_000, 500_000_000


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
    # The editions of the shards that were written just now.
    editions: dict[str, pa.Table]


class _Parsed(NamedTuple):
    source: str
    number: int
    # The shard's content note. None if the part had only blank lines.
    note: str | None
    blanks: Counter[str]
    editions: pa.Table
    withdrawn: pa.Table
    shown: Reading


@dataclass
class _Unread:
    """A file, from its part `first` on."""

    file: ReviewFile
    name: str
    read_as: str
    content: str
    chars: int
    reading: Reading
    first: int = 0


@dataclass
class _Progress:
    """Takes a file's parts in order. All those of one round are parsed with the columns known at its start."""

    rest: _Unread
    taken: list[_Parsed] = field(default_factory=list)

    def take(self, parts: list[_Parsed]) -> bool:
        """Whether the file is done. A column that first appears in a part bears on all later ones."""
        reading, layout = self.rest.reading, self.rest.reading.converter.layout
        for part in sorted(parts, key=lambda part: part.number):
            is_stale = reading.converter.layout != layout
            if is_stale or (part.number > self.rest.first and part.shown.converter.layout != layout):
                self.rest.first = part.number
                return False
            reading.extend(part.shown)
            self.taken.append(part)
        reading.check()
        return True


def source_name(file: ReviewFile, addition: int = 0) -> str:
    """After the file, not its place among the others, so that adding a file leaves their shards valid."""
    digest = fingerprint(str(file.location), *([addition] if addition else []))
    return "-".join([*re.findall("[A-Za-z0-9]+", file.location.name[:40]), digest[:8]])


def read_files(plan: LabelPlan, draft: Draft, crew: Crew) -> list[Source]:
    sizes = {source_name(file, plan.additions): file.location.info().size for file in plan.files}
    seconds = sum(sizes.values()) / _BYTES_DIGESTED_A_SECOND + SECONDS_TO_SCAN * len(sizes)
    with Stage("read", "reviews") as stage:
        step = Step(partial(_look_at, draft, plan.method, plan.additions))
        found = [one for _, one in each(crew, plan.files, [step], seconds)]
        sources = {one.name: one for one in found if isinstance(one, Source)}
        unread = {one.name: _Progress(one) for one in found if isinstance(one, _Unread)}
        stage.note = f"{len(sources):,} unchanged files" if sources else ""
        while unread:
            parts: dict[str, list[_Parsed]] = {name: [] for name in unread}
            seconds = sum(map(sizes.__getitem__, unread)) / _BYTES_READ_A_SECOND
            parse = partial(_parse, draft, plan.method.forgotten)
            for part in crew.spread([one.rest for one in unread.values()], _split, parse, seconds):
                parts[part.source].append(part)
                stage.advance(len(part.editions))
            for name, parsed in parts.items():
                if unread[name].take(parsed):
                    sources[name] = _finish(draft, unread.pop(name))
                else:
                    stage.advance(-sum(len(part.editions) for part in parsed if part.number >= unread[name].rest.first))
    return [sources[name] for name in sizes]


def _look_at(draft: Draft, method: Method, addition: int, file: ReviewFile) -> Source | _Unread:
    """An unchanged file is not read again, unless its shards have lost reviews since."""
    name = source_name(file, addition)
    note = draft.latest("sources", name).read_note() or {}
    read_as = fingerprint(method.version, stamp(file.location), file.options, method.settings.shard_chars)
    if note.get("read_as") == read_as and all(
        draft.latest("reviews", shard).read_note() == content and draft.latest("rejects", shard).exists()
        for shard, content in note["shards"].items()
    ):
        withdrawn = draft.latest("sources", name).read_table()
        return Source(name, note["content"], note["shards"], note["blanks"], withdrawn, {})

    # Marks the file's shards as a mixture of two readings, until this one ends.
    draft.new("sources", name).write_table(pa.table({}))
    chars = min(max(file.location.info().size // _SHARDS_A_FILE, _FEWEST_CHARS), _MOST_CHARS)
    content = fingerprint(method.version, file_fingerprint(file.location), file.options)
    return _Unread(file, name, read_as, content, method.settings.shard_chars or chars, file.begin())


def _split(rest: _Unread) -> Iterator[tuple[str, Reading, Part]]:
    return ((rest.name, rest.reading, part) for part in rest.file.parts(rest.chars) if part.number >= rest.first)


def _parse(draft: Draft, forgotten: Tombstones, piece: tuple[str, Reading, Part]) -> _Parsed:
    name, reading, part = piece
    chunk, shown = reading.convert(part.records.rows())
    reviews, note = chunk.reviews.filter(~forgotten.among(chunk.reviews)), None
    if len(chunk.reviews) or len(chunk.rejects):
        draft.new("reviews", _shard(name, part.number)).write_table(reviews, note := content_note(reviews))
        draft.new("rejects", _shard(name, part.number)).write_table(forgotten.scrubbed(chunk.rejects))
    return _Parsed(name, part.number, note, chunk.notes, editions_of(reviews), editions_of(chunk.withdrawn), shown)


def _finish(draft: Draft, progress: _Progress) -> Source:
    rest, blanks = progress.rest, Counter[str]()
    parts = {_shard(rest.name, part.number): part for part in progress.taken}
    for part in parts.values():
        blanks.update({f"left blank: {cause}": count for cause, count in part.blanks.items()})
    shards = {shard: part.note for shard, part in parts.items() if part.note}
    withdrawn = pa.concat_tables(part.withdrawn for part in parts.values())
    note = {"read_as": rest.read_as, "content": rest.content, "shards": shards, "blanks": blanks}
    draft.new("sources", rest.name).write_table(withdrawn, note)
    return Source(rest.name, rest.content, shards, blanks, withdrawn, {one: parts[one].editions for one in shards})


def _shard(source: str, number: int) -> str:
    return f"{source}-{number:06}"
