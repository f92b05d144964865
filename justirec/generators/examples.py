"""From justifications to examples (2019, sections 3.1 and 4.1), by rules that let no answer leak into its question."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from justirec.config import DatasetSettings
from justirec.text.vocabulary import lower_tokens
from justirec.text.voices import stable_hash

Row = dict[str, Any]


def one_copy(rows: list[Row]) -> list[Row]:
    """The justifications of one voice, without those of its repeats."""
    first = min(map(_origin, rows))
    return list({row["start"]: row for row in rows if _origin(row) == first}.values())


def _origin(row: Row) -> tuple[bool, str, str, str]:
    return row["user_id"] is None, row["user_id"] or "", row["item_id"] or "", row["review_id"]


def hold_out(rows: list[Row], settings: DatasetSettings) -> list[Row]:
    """Give one user's rows a `split`. The other EDUs of a held-out review are left out altogether."""
    reviews: dict[int, list[Row]] = defaultdict(list)
    for row in rows:
        reviews[row["voice"]].append(row)
    held = []
    if rows[0]["user_id"] and len(rows) >= settings.min_justifications and len(reviews) >= settings.min_reviews:
        chosen = heapq.nsmallest(2, reviews, key=lambda voice: stable_hash(settings.seed, voice))
        for split, voice in zip(("dev", "test"), chosen, strict=True):
            target = min(reviews.pop(voice), key=lambda row: stable_hash(settings.seed, row["text"]))
            held.append(target | {"split": split})
    return held + [row | {"split": "train"} for review in reviews.values() for row in review]


class History:
    """What one user has written, or what has been written of one item."""

    def __init__(self, rows: Iterable[Row], settings: DatasetSettings) -> None:
        self.settings = settings
        # Arbitrary but fixed, so that most of a batch's rows share their references.
        self.rows = sorted(rows, key=lambda row: (stable_hash(row["text"]), row["voice"]))
        self.counts = Counter(aspect for row in self.rows for aspect in row["aspects"])
        self.ranked = commonest(self.counts)
        self.own_counts: dict[int, Counter[str]] = defaultdict(Counter)
        self.by_wording: dict[tuple[str, ...], list[Row]] = defaultdict(list)
        for row in self.rows:
            self.own_counts[row["voice"]].update(row["aspects"])
            self.by_wording[_wording(row)].append(row)

    def references(self, target: Row | None = None) -> list[str]:
        """Never from the target's own review, and never in the target's words."""
        voice, wording = (target["voice"], _wording(target)) if target else (None, None)
        others = (
            next((row["text"] for row in rows if row["voice"] != voice), None)
            for words, rows in self.by_wording.items()
            if words != wording
        )
        return list(islice(filter(None, others), self.settings.references))

    def aspects(self, target: Row) -> list[str]:
        """The persona or profile, as it would be without the target's review."""
        own, most = self.own_counts.get(target["voice"], Counter()), self.settings.persona_aspects
        if not own:
            return self.ranked[:most]
        return commonest(Counter({aspect: self.counts[aspect] for aspect in self.ranked[: most + len(own)]}) - own)[
            :most
        ]


def references(texts: Sequence[str]) -> list[str]:
    """Of one user's or one item's justifications, those that the dataset would choose."""
    rows = ({"text": text, "voice": 0, "aspects": []} for text in sorted(texts, key=stable_hash)[:30])
    return History(rows, DatasetSettings()).references()


def add_history(
    rows: Sequence[Row], references: str, aspects: str, known: bool, settings: DatasetSettings
) -> list[Row]:
    """Give each row of one user, or of one item, the two named columns, drawn from training rows alone."""
    history = History((row for row in rows if known and row["split"] == "train"), settings)
    return [row | {references: history.references(row), aspects: history.aspects(row)} for row in rows]


def _wording(row: Row) -> tuple[str, ...]:
    return tuple(lower_tokens(row["text"]))


def commonest(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda aspect: (-counts[aspect], aspect))
