"""The bodies of requests and replies, with their limits."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from justirec.answers.request import Name, Options
from justirec.results import Answer, Edu, Highlights, Listing, Opinion

MAX_BODY_BYTES = 2_000_000
_MAX_TEXT_CHARS, _MAX_TEXTS, _MAX_ITEMS = 100_000, 1_000, 500

REFUSALS: dict[int | str, Any] = {
    400: {"description": "The body is not text."},
    401: {"description": "The API key is missing or wrong."},
    413: {"description": "The body is too large."},
    503: {"description": "The queue is full or the deadline has passed. See Retry-After."},
}

Seed = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Texts = Annotated[list[Annotated[str, StringConstraints(max_length=_MAX_TEXT_CHARS)]], Field(max_length=_MAX_TEXTS)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Reply(BaseModel):
    version: str = Field(description="The fingerprint of the run's labels, generators and blocks.")


class LabelRequest(_Request):
    texts: Texts
    all: bool = Field(default=False, description="Every EDU, not only the justifications.")


class LabelReply(_Reply):
    results: list[list[Edu]]
    opinions: list[list[Opinion]]


class JustifyRequest(Options):
    user_id: Name | None = None
    item_ids: list[Name] = Field(max_length=_MAX_ITEMS)
    history: Texts | None = Field(default=None, description="Raw reviews by the user that the run does not hold.")


class JustifyReply(_Reply):
    answers: list[Answer]


class HighlightsRequest(_Request):
    item_ids: list[Name] = Field(max_length=_MAX_ITEMS)
    count: int = Field(default=5, ge=1, le=20, description="The most pros, and the most cons, of an item.")


class HighlightsReply(_Reply):
    highlights: list[Highlights]


class TastesRequest(_Request):
    user_id: Name | None = None
    history: Texts | None = None


class ItemsReply(BaseModel):
    items: list[Listing]


class ExpandRequest(_Request):
    phrases: list[Name] = Field(min_length=1, max_length=100)
    user_id: Name | None = None
    item_id: Name | None = None
    title: Name | None = Field(default=None, description="Default: the run's title for the item.")
    model: Name | None = Field(default=None, description="A trained form of ExpansionNet. Default: the drafter.")
    seed: Seed | None = Field(default=None, description="Sample the words. Default: the likeliest.")


class ExpandReply(_Reply):
    text: str
    kind: str = "generated"
    model: str


class Item(BaseModel):
    item_id: str
    title: str | None


class Samples(BaseModel):
    users: list[str]
    items: list[Item]


class Models(_Reply):
    run: str = Field(description="The fingerprint of the labelling.")
    classifier: str
    segmenter: str
    threshold: float
    generators: list[str]
