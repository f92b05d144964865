"""What the Python interface returns. The command line and HTTP give the same, as JSON."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Span:
    """`text` is its source's `[start:end]`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Edu(Span):
    score: float
    aspects: list[str]
    # Why it is no justification; None if it is one.
    dropped: str | None = None


@dataclass(frozen=True, slots=True)
class Opinion:
    """One judgement. A span is None where the text has no words for it: "Stays in tune" names no aspect."""

    aspect: Span | None
    opinion: Span | None
    # 1 for praise, -1 for a complaint, 0 for neither.
    polarity: int


@dataclass(frozen=True, slots=True)
class Evidence(Span):
    review_id: str
    # The review's date, as 2024-01-31, and its stars.
    time: str | None = None
    rating: float | None = None


@dataclass(frozen=True, slots=True)
class Support:
    """People, each counted once: those who say what the sentence says or its opposite, and all who judge its aspect."""

    positive: int = 0
    negative: int = 0
    aspect_positive: int = 0
    aspect_negative: int = 0


@dataclass(frozen=True, slots=True)
class Highlight:
    """One thing that an item's reviewers say."""

    text: str
    aspect: str | None
    support: Support
    evidence: list[Evidence]
    # Pairs of a year and the people who said it then.
    years: list[list[int]] = field(default_factory=list)


Code = Literal["unknown_item", "never_mentioned", "mostly_criticised", "ruled_out", "no_praise"]


@dataclass(frozen=True, slots=True)
class Highlights:
    item_id: str
    pros: list[Highlight] = field(default_factory=list)
    cons: list[Highlight] = field(default_factory=list)
    reviewers: int = 0
    code: Code | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    item_id: str
    text: str | None
    kind: Literal["generated", "quote", "none"]
    aspect: str | None = None
    # "writer", or the trained generator that wrote the text. None for a quote.
    model: str | None = None
    support: Support = Support()
    evidence: list[Evidence] = field(default_factory=list)
    reason: str | None = None
    # False for a generator's own words, which were asked for and which no review may support.
    checked: bool = True
    # The user's own words, or the need, that it was chosen for. None if it is what anyone would get.
    because: str | None = None
    alternatives: list[Highlight] = field(default_factory=list)
    # The `reason`, for programs.
    code: Code | None = None
    # Whether the run holds a review by the user. None if no user was named.
    known_user: bool | None = None


@dataclass(frozen=True, slots=True)
class Interest:
    aspect: str
    # The user's own words on it.
    said: str


@dataclass(frozen=True, slots=True)
class Tastes:
    """What a user writes about more than others do, what has let them down, and what they avoid."""

    reviews: int
    interests: list[Interest]
    complaints: list[Interest]
    avoids: list[str]


@dataclass(frozen=True, slots=True)
class Listing:
    """An item, with enough to tell it from a namesake."""

    item_id: str
    title: str | None
    reviewers: int
    known_for: list[str]


@dataclass(frozen=True, slots=True)
class Review:
    review_id: str
    text: str


@dataclass(frozen=True, slots=True)
class Changes:
    """What a command did to a run's reviews, and what the run then holds."""

    # Reviews that are new; that took the place of an earlier edition; that the run had already; and that left it.
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    # Rows of the files that could not be used, and are in `rejects/`.
    rejected: int = 0
    # The items of the reviews that were added, updated or removed. `label` lists none.
    items: list[str] = field(default_factory=list)
    # After `relabel`, the justifications gained and lost, and under those two words the score and text of a few.
    gained: int = 0
    lost: int = 0
    examples: dict[str, list[tuple[float, str]]] = field(default_factory=dict)
    # The whole run's reviews, EDUs, justifications and so on.
    counts: dict[str, int] = field(default_factory=dict)
