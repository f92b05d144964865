"""A point, and all that a run stores of one item."""

from dataclasses import dataclass, field
from enum import StrEnum
from operator import attrgetter
from typing import Any, Self

import orjson

Cited = dict[str, Any]


class Form(StrEnum):
    # "The crust is thin."
    PLAIN = "plain"
    # "It is a cute platformer."
    KIND = "kind"
    # A reviewer's own sentence.
    QUOTE = "quote"


@dataclass(slots=True)
class Point:
    """One thing that an item's reviewers say."""

    text: str
    polarity: int
    # As an `aspect_name`; empty for the item itself, where reviews have no noun for it.
    aspect: str
    # What it says of the aspect, each as reviewers most often put it; none if it says only "good" or "bad".
    qualities: list[str]
    # Every wording that counts towards it.
    paraphrases: list[str]
    # The JSON of what is `cited`, which only the few points that are shown need read.
    citations: str
    form: str = Form.PLAIN
    # Its sentence in parts, for joining it to others: "The crust" or "platformer", and "is thin" and "is crisp".
    subject: str = ""
    predicates: list[str] = field(default_factory=list)
    is_plural: bool = False
    # For its subject and then each quality: its `terms_of`, and how many reviewers use them.
    terms: list[list[str]] = field(default_factory=list)
    echoes: list[int] = field(default_factory=list)
    # Whether its aspect is the item as a whole.
    is_of_the_item: bool = False
    # How well it would read as a reason, from 0 to 1.
    substance: float = 1
    # The people who say it, and those who say the opposite; and each of the two with recent ones weighing more.
    people: int = 0
    opponents: int = 0
    weight: float = 0
    counterweight: float = 0
    # Of praise: the log-odds that an editor would let its words stand.
    diction: float = 0

    @property
    def evidence(self) -> list[Cited]:
        return self.cited()[0]

    def cited(self) -> tuple[list[Cited], list[list[int]]]:
        """The fields of each `Evidence`; and each year, with the people whose latest word on it is from that year."""
        return orjson.loads(self.citations)


def citations(evidence: list[Cited], years: list[list[int]]) -> str:
    return orjson.dumps([evidence, years]).decode()


_AS_ROW = attrgetter(*Point.__slots__)


@dataclass
class ItemPoints:
    reviewers: int = 0
    # The aspect that stands for the item as a whole, such as "pedal".
    noun: str = ""
    points: list[Point] = field(default_factory=list)
    # The people who praise each aspect, and those who complain of it.
    aspects: dict[str, list[int]] = field(default_factory=dict)
    # Some of its justifications, for the generators.
    references: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, stored: str) -> Self:
        fields = orjson.loads(stored)
        return cls(**fields | {"points": [Point(*point) for point in fields["points"]]})

    def to_json(self) -> str:
        """Each point is a list of its fields, which is quicker to read than their names."""
        return orjson.dumps(vars(self) | {"points": list(map(_AS_ROW, self.points))}).decode()
