"""A labelled run, indexed by item and by user. It stays in Arrow; only what a request needs becomes Python objects."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.config import DatasetSettings
from justirec.generators.examples import History, Row
from justirec.results import Support
from justirec.run_folder import RunFolder
from justirec.text.ragged import bounds_of
from justirec.text.voices import stable_hash

_CACHED = 512
# Per item and aspect, the best-scored justifications that an answer may draw on.
_MOST_EVIDENCE = 200
_MOST_REFERENCE_CANDIDATES = 200
# Kind words in a damning review are too often sarcasm or a concession.
_WORST_RATING_TO_CITE = 3


class _Index:
    def __init__(self, table: pa.Table, key: str) -> None:
        self.table = table
        encoded = table[key].combine_chunks().dictionary_encode()
        numbers = encoded.indices.fill_null(len(encoded.dictionary)).to_numpy()
        self.order = np.argsort(numbers, kind="stable")
        self.bounds = bounds_of(np.bincount(numbers))
        self.numbers = {value: number for number, value in enumerate(encoded.dictionary.to_pylist())}

    def __getitem__(self, value: str | None) -> pa.Table:
        number = self.numbers.get(value)
        if number is None:
            return self.table.slice(0, 0)
        return self.table.take(self.order[self.bounds[number] : self.bounds[number + 1]])


@dataclass(frozen=True)
class User:
    # In how many reviews the user mentions each aspect, kindly or not.
    interests: Counter[str]
    references: list[str]


class Item:
    def __init__(self, justifications: pa.Table, mentions: pa.Table) -> None:
        praise, complaints = (_voices_by_aspect(mentions.filter(pc.field("polarity") == sign)) for sign in (1, -1))
        self.support = {aspect: Support(praise[aspect], complaints[aspect]) for aspect in praise | complaints}
        self.references = references(justifications)
        self.justifications = justifications.filter(
            ~(pc.field("rating") < _WORST_RATING_TO_CITE) | pc.field("rating").is_null()
        )
        self._praised = pc.list_flatten(self.justifications["praised"])
        self.praised_aspects = [aspect for aspect in pc.unique(self._praised).to_pylist() if self.may_praise(aspect)]

    def may_praise(self, aspect: str) -> bool:
        support = self.support.get(aspect, Support())
        return support.positive > support.negative

    def praise_of(self, aspect: str) -> list[Row]:
        """Justifications that praise the aspect, and nothing that the item is mostly blamed for; best first."""
        rows = pc.list_parent_indices(self.justifications["praised"]).filter(pc.equal(self._praised, aspect))
        best = self.justifications.take(rows).sort_by(
            [("score", "descending"), ("voice", "ascending"), ("start", "ascending")]
        )
        return [
            row for row in best.slice(0, _MOST_EVIDENCE).to_pylist() if not any(map(self._is_blamed, row["aspects"]))
        ]

    def _is_blamed(self, aspect: str) -> bool:
        return self.support.get(aspect, Support()).negative > 0 and not self.may_praise(aspect)


class Corpus:
    def __init__(self, run: RunFolder) -> None:
        justifications = _wide((run / "justifications").read_table())
        mentions = _wide((run / "mentions").read_table(["user_id", "item_id", "voice", "aspect", "polarity"]))
        self.praise = _voices_by_aspect(mentions.filter(pc.field("polarity") > 0))
        self.interests = _voices_by_aspect(mentions)
        # Taking rows from a table of many chunks would join them anew for each request.
        justifications, mentions = justifications.combine_chunks(), mentions.combine_chunks()
        self._by_item = _Index(justifications, "item_id"), _Index(mentions, "item_id")
        self._by_user = _Index(justifications, "user_id"), _Index(mentions, "user_id")
        self.item = lru_cache(_CACHED)(self._item)
        self.user = lru_cache(_CACHED)(self._user)

    def _item(self, item_id: str) -> Item:
        return Item(*(index[item_id] for index in self._by_item))

    def _user(self, user_id: str | None) -> User:
        justifications, mentions = (index[user_id] for index in self._by_user)
        return User(_voices_by_aspect(mentions), references(justifications))


def references(justifications: pa.Table) -> list[str]:
    """As the dataset would choose them."""
    texts = sorted(justifications["text"].to_pylist(), key=stable_hash)[:_MOST_REFERENCE_CANDIDATES]
    return History(({"text": text, "voice": 0, "aspects": []} for text in texts), DatasetSettings()).references()


def _voices_by_aspect(mentions: pa.Table) -> Counter[str]:
    counts = mentions.group_by("aspect", use_threads=False).aggregate([("voice", "count_distinct")])
    return Counter(dict(zip(counts["aspect"].to_pylist(), counts["voice_count_distinct"].to_pylist(), strict=True)))


def _wide(table: pa.Table) -> pa.Table:
    """64-bit string offsets, so that a column may pass 2 GB."""
    return table.cast(
        pa.schema(
            [field.with_type(pa.large_string()) if field.type == pa.string() else field for field in table.schema]
        )
    )
