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
class Evidence(Span):
    review_id: str


@dataclass(frozen=True, slots=True)
class Support:
    """How many of the item's reviews praise the answer's aspect, and how many complain of it."""

    positive: int = 0
    negative: int = 0


@dataclass(frozen=True, slots=True)
class Answer:
    item_id: str
    text: str | None
    kind: Literal["generated", "quote", "none"]
    aspect: str | None = None
    # The generator that wrote the text; None unless one did.
    model: str | None = None
    support: Support = Support()
    evidence: list[Evidence] = field(default_factory=list)
    reason: str | None = None
    # False for a generator's own words, which were asked for and which no review may support.
    checked: bool = True
