"""The bodies of requests and replies, with their limits."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from justirec.results import Answer, Edu

MAX_BODY_BYTES = 2_000_000
_MAX_TEXT_CHARS, _MAX_TEXTS, _MAX_ITEMS = 100_000, 1_000, 500

Name = Annotated[str, StringConstraints(max_length=1_000)]
Texts = Annotated[list[Annotated[str, StringConstraints(max_length=_MAX_TEXT_CHARS)]], Field(max_length=_MAX_TEXTS)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class LabelRequest(_Request):
    texts: Texts
    all: bool = Field(default=False, description="Every EDU, not only the justifications.")


class LabelReply(BaseModel):
    results: list[list[Edu]]


class JustifyRequest(_Request):
    user_id: Name | None = None
    item_ids: list[Name] = Field(max_length=_MAX_ITEMS)
    history: Texts | None = Field(default=None, description="Raw reviews by the user that the run does not hold.")
    aspect: Name | None = Field(default=None, description="Answer on this aspect or not at all.")
    model: Name | None = Field(default=None, description="One of the generators in /v1/models.")
    seed: int | None = Field(default=None, description="For generators that sample. Beam search does not.")


class JustifyReply(BaseModel):
    answers: list[Answer]


class Models(BaseModel):
    run: str = Field(description="The fingerprint of the labelling.")
    classifier: str
    segmenter: str
    threshold: float
    generators: list[str]
