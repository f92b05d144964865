"""A labelled run, indexed by item and by user. It stays in Arrow; only what a request needs becomes Python objects."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.config import DatasetSettings
from justirec.generators.examples import History, Row, commonest
from justirec.grounding.claims import Claim, claims
from justirec.grounding.quotes import best_quote
from justirec.results import Evidence, Support
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.text.ragged import bounds_of
from justirec.text.voices import stable_hash

_CACHED, _CACHED_TOPICS = 1024, 8192
# Per item and aspect, the best-scored justifications that an answer may draw on.
_MOST_EVIDENCE, _MOST_KEPT = 500, 30
_MOST_REFERENCE_CANDIDATES = 30
# Kind words in a damning review are too often sarcasm or a concession.
_WORST_RATING_TO_CITE = 3
_SAID = ["voice", "aspect", "polarity"]
_MENTIONS = ["user_id", "item_id", "opinion", *_SAID]
_SHARDS_AT_ONCE, _SHARDS_SAMPLED = 4, 40
_BEST_FIRST = [("score", "descending"), ("voice", "ascending"), ("start", "ascending")]


# Users, and items.
Ids = tuple[Sequence[str], Sequence[str]]


class _Index:
    def __init__(self, table: pa.Table, keys: pa.ChunkedArray) -> None:
        """`keys` has one for each row."""
        coded = pc.dictionary_encode(keys).combine_chunks()
        ranks = np.append(pc.rank(coded.dictionary).to_numpy() - 1, len(coded.dictionary)).astype(np.int32)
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
    references: list[str]

    @cached_property
    def persona(self) -> list[str]:
        return commonest(self.interests)[: DatasetSettings().persona_aspects]


class Item:
    def __init__(self, justifications: pa.Table, mentions: pa.Table) -> None:
        praise, complaints = (_voices_by_aspect(mentions.filter(pc.equal(mentions["polarity"], s))) for s in (1, -1))
        self.support = {aspect: Support(praise[aspect], complaints[aspect]) for aspect in praise | complaints}
        self.texts = justifications["text"]
        self.references = references(self.texts.to_pylist())
        citable = pc.greater_equal(justifications["rating"], _WORST_RATING_TO_CITE).fill_null(True)
        self.justifications = justifications.filter(citable).sort_by(_BEST_FIRST)
        self._praised = pc.list_flatten(self.justifications["praised"])
        self.profile = [aspect for aspect in commonest(Counter(self._praised.to_pylist())) if self.may_praise(aspect)]

    def may_praise(self, aspect: str) -> bool:
        support = self.support.get(aspect, Support())
        return support.positive > support.negative

    def praise_of(self, aspect: str | None) -> list[Row]:
        """Justifications that praise the aspect, and nothing that the item is mostly blamed for; best first."""
        best = self.justifications
        if aspect:
            best = best.take(pc.list_parent_indices(best["praised"]).filter(pc.equal(self._praised, aspect)))
        rows = best.slice(0, _MOST_EVIDENCE).to_pylist()
        return [row for row in rows if not any(map(self._is_blamed, row["aspects"]))]

    def _is_blamed(self, aspect: str) -> bool:
        return self.support.get(aspect, Support()).negative > 0 and not self.may_praise(aspect)


@dataclass(frozen=True)
class Topic:
    """What can be said of one aspect of one item."""

    # The best of it.
    praise: list[Row]
    quote: Evidence | None
    claims: list[Claim]


class Corpus:
    def __init__(self, run: RunFolder, without: pa.Array | None = None, only: Ids | None = None) -> None:
        """`without` holds the voices of reviews to leave out. With `only`, it holds and answers for just those ids."""
        self.praise, self.interests = Counter[str](), Counter[str]()
        # A mention keeps one opinion, so the second of "warm and hearty" may be only in the lexicon.
        listed = pc.list_flatten((run / "aspects.parquet").read_table(["opinions"])["opinions"])
        listed = pc.struct_field(listed, "word").filter(pc.greater(pc.struct_field(listed, "polarity"), 0))
        opinions, parts = set(listed.to_pylist()), []
        with ThreadPoolExecutor(_SHARDS_AT_ONCE) as pool:
            for part in pool.map(partial(_read_shard, run, without, only), (run / "justifications").children()):
                self.praise.update(part.praise)
                self.interests.update(part.interests)
                opinions.update(part.opinions)
                parts.append((part.justifications, part.mentions))
        self.opinions = frozenset(opinions)
        justifications, mentions = map(pa.concat_tables, zip(*parts, strict=True))
        # Taking rows from a table of many chunks would join them anew for each request.
        justifications, said = _wide(justifications).combine_chunks(), mentions.select(_SAID).combine_chunks()
        texts = justifications.select(["text"])
        self._by_item = _Index(justifications, justifications["item_id"]), _Index(said, mentions["item_id"])
        self._by_user = _Index(texts, justifications["user_id"]), _Index(said, mentions["user_id"])
        self.item, self.user = lru_cache(_CACHED)(self._item), lru_cache(_CACHED)(self._user)
        self.topic = lru_cache(_CACHED_TOPICS)(self._topic)

    def _item(self, item_id: str | None) -> Item:
        return Item(*(index[item_id] for index in self._by_item))

    def _user(self, user_id: str | None) -> User:
        justifications, mentions = (index[user_id] for index in self._by_user)
        return User(_voices_by_aspect(mentions), references(justifications["text"].to_pylist()))

    def _topic(self, item_id: str, aspect: str | None) -> Topic:
        praise = self.item(item_id).praise_of(aspect)
        return Topic(praise[:_MOST_KEPT], best_quote(praise), claims(aspect, praise, self.opinions) if aspect else [])


class _Shard(NamedTuple):
    justifications: pa.Table
    mentions: pa.Table
    # Of all the shard's reviews, whichever rows are kept.
    praise: Counter[str]
    interests: Counter[str]
    opinions: list[str]


def _read_shard(run: RunFolder, without: pa.Array | None, only: Ids | None, file: Location) -> _Shard:
    justifications, mentions = file.read_table(), (run / "mentions" / file.name).read_table(_MENTIONS)
    if without is not None:
        justifications, mentions = (
            t.filter(pc.invert(pc.is_in(t["voice"], without))) for t in (justifications, mentions)
        )
    praising = mentions.select(["voice", "aspect", "opinion"]).filter(pc.greater(mentions["polarity"], 0))
    totals = _voices_by_aspect(praising), _voices_by_aspect(mentions), pc.unique(praising["opinion"]).to_pylist()
    if only:
        justifications, mentions = _rows_of(only, justifications), _rows_of(only, mentions)
    coded = {name: mentions[name].dictionary_encode() for name in ("user_id", "item_id", "aspect")}
    return _Shard(justifications, pa.table(coded | {name: mentions[name] for name in ("voice", "polarity")}), *totals)


def _rows_of(ids: Ids, table: pa.Table) -> pa.Table:
    users, items = (pa.array(some, pa.string()) for some in ids)
    return table.filter(pc.or_(pc.is_in(table["user_id"], users), pc.is_in(table["item_id"], items)))


def busiest(run: RunFolder, count: int) -> tuple[list[str], list[str]]:
    """The users and the items with most justifications, in the run's first shards."""
    files = (run / "justifications").children()[:_SHARDS_SAMPLED]
    rows = pa.concat_tables(file.read_table(["user_id", "item_id"]) for file in files)
    users, items = (commonest(Counter(column.drop_null().to_pylist()))[:count] for column in rows.columns)
    return users, items


def references(texts: list[str]) -> list[str]:
    """As the dataset would choose them."""
    rows = (
        {"text": text, "voice": 0, "aspects": []}
        for text in sorted(texts, key=stable_hash)[:_MOST_REFERENCE_CANDIDATES]
    )
    return History(rows, DatasetSettings()).references()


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
