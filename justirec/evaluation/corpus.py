"""A run less its held-out reviews, by item and by user: what a generator may plan from and draw on in a test."""

from bisect import bisect_left
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.config import DatasetSettings
from justirec.generators.examples import commonest
from justirec.points.votes import WORST_RATING_TO_PRAISE
from justirec.results import Support
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.text.ragged import bounds_of

_CACHED = 1024
_SAID = ["voice", "aspect", "polarity"]
_MENTIONS = ["user_id", "item_id", *_SAID]
_SHARDS_AT_ONCE = 4


class _Index:
    def __init__(self, table: pa.Table, keys: pa.ChunkedArray) -> None:
        """`keys` has one for each row."""
        coded = pc.dictionary_encode(keys).combine_chunks()
        ranks = np.append(pc.rank(coded.dictionary).to_numpy().astype(int) - 1, len(coded.dictionary)).astype(np.int32)
        numbers = ranks[coded.indices.fill_null(len(coded.dictionary)).to_numpy()]
        self.table, self.values = table, coded.dictionary.sort()
        self.order = np.argsort(numbers, kind="stable").astype(np.min_scalar_type(len(numbers)))
        self.bounds = bounds_of(np.bincount(numbers))

    def __getitem__(self, value: str | None) -> pa.Table:
        number = len(self.values) if value is None else bisect_left(self.values, value, key=lambda one: one.as_py())
        if number == len(self.values) or self.values[number].as_py() != value:
            return self.table.slice(0, 0)
        return self.table.take(self.order[self.bounds[number] : self.bounds[number + 1]])


@dataclass(frozen=True)
class User:
    # In how many reviews the user mentions each aspect, kindly or not.
    interests: Counter[str]

    @cached_property
    def persona(self) -> list[str]:
        return commonest(self.interests)[: DatasetSettings().persona_aspects]


class Item:
    def __init__(self, justifications: pa.Table, mentions: pa.Table) -> None:
        praise, complaints = (_voices_by_aspect(mentions.filter(pc.equal(mentions["polarity"], s))) for s in (1, -1))
        self.support = {aspect: Support(praise[aspect], complaints[aspect]) for aspect in praise | complaints}
        self.texts = justifications["text"]
        citable = pc.greater_equal(justifications["rating"], WORST_RATING_TO_PRAISE).fill_null(True)
        praised = Counter(pc.list_flatten(justifications.filter(citable)["praised"]).to_pylist())
        self.profile = [aspect for aspect in commonest(praised) if self.may_praise(aspect)]

    def may_praise(self, aspect: str) -> bool:
        support = self.support.get(aspect, Support())
        return support.positive > support.negative


class Corpus:
    def __init__(self, run: RunFolder, without: pa.Array) -> None:
        """`without` holds the voices of the reviews to leave out."""
        self.praise, self.interests, parts = Counter[str](), Counter[str](), []
        with ThreadPoolExecutor(_SHARDS_AT_ONCE) as pool:
            for part in pool.map(partial(_read_shard, run, without), (run / "justifications").children()):
                self.praise.update(part.praise)
                self.interests.update(part.interests)
                parts.append((part.justifications, part.mentions))
        justifications, mentions = map(pa.concat_tables, zip(*parts, strict=True))
        # Taking rows from a table of many chunks would join them anew for each request.
        justifications, said = _wide(justifications).combine_chunks(), mentions.select(_SAID).combine_chunks()
        self._by_item = _Index(justifications, justifications["item_id"]), _Index(said, mentions["item_id"])
        self._by_user = _Index(said, mentions["user_id"])
        self.item, self.user = lru_cache(_CACHED)(self._item), lru_cache(_CACHED)(self._user)

    def _item(self, item_id: str | None) -> Item:
        return Item(*(index[item_id] for index in self._by_item))

    def _user(self, user_id: str | None) -> User:
        return User(_voices_by_aspect(self._by_user[user_id]))


class _Shard(NamedTuple):
    justifications: pa.Table
    mentions: pa.Table
    praise: Counter[str]
    interests: Counter[str]


def _read_shard(run: RunFolder, without: pa.Array, file: Location) -> _Shard:
    justifications = file.read_table(["item_id", "voice", "text", "praised", "rating"])
    mentions = (run / "mentions" / file.name).read_table(_MENTIONS).filter(pc.field("aspect").is_valid())
    justifications, mentions = (one.filter(~pc.field("voice").isin(without)) for one in (justifications, mentions))
    totals = _voices_by_aspect(mentions.filter(pc.field("polarity") > 0)), _voices_by_aspect(mentions)
    coded = {name: mentions[name].dictionary_encode() for name in ("user_id", "item_id", "aspect")}
    return _Shard(justifications, pa.table(coded | {name: mentions[name] for name in ("voice", "polarity")}), *totals)


def _voices_by_aspect(mentions: pa.Table) -> Counter[str]:
    counts = mentions.group_by("aspect", use_threads=False).aggregate([("voice", "count_distinct")])
    aspects = counts["aspect"].cast(pa.string()).to_pylist()
    return Counter(dict(zip(aspects, counts["voice_count_distinct"].to_pylist(), strict=True)))


def _wide(table: pa.Table) -> pa.Table:
    """64-bit string offsets, so that a column may pass 2 GB."""
    return table.cast(
        pa.schema(
            [field.with_type(pa.large_string()) if field.type == pa.string() else field for field in table.schema]
        )
    )
