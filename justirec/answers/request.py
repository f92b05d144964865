"""What can be asked of an answer, the same in Python, on the command line, in bulk and over HTTP."""

from typing import Annotated

from pydantic import Field, StringConstraints

from justirec.config import Settings

Name = Annotated[str, StringConstraints(max_length=1_000)]


class Options(Settings):
    aspect: Name | None = Field(default=None, description="Answer on this aspect or not at all.")
    need: Annotated[str, StringConstraints(max_length=200)] | None = Field(
        default=None, description='Answer from a point that meets this, such as "quiet room", or not at all.'
    )
    avoid: list[Name] = Field(default=[], max_length=100, description="Things, kinds or diets to say nothing of.")
    max_chars: int | None = Field(default=None, ge=1, description="The longest sentence to give.")
    min_support: int = Field(default=1, ge=0, description="The fewest people who must be behind it.")
    alternatives: int = Field(default=0, ge=0, le=20, description="How many of the next best to give too.")
    model: Name | None = Field(default=None, description="A trained generator, in place of the bundled writer.")
    seed: int | None = Field(default=None, ge=-(2**63), lt=2**63, description="For generators that sample.")
    unchecked: bool = Field(default=False, description="A generator's own words, whether reviews support them or not.")
