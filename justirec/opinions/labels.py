"""Texts with labelled opinions, and the files that hold them."""

import random
from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

import pyarrow as pa
from pydantic import BaseModel, ValidationError, model_validator

from justirec.errors import JustirecError
from justirec.store.storage import Location
from justirec.text.words import Words

Span = tuple[int, int]


class Opinion(NamedTuple):
    """Spans of characters."""

    aspect: Span | None
    opinion: Span | None
    polarity: int

    def moved(self, by: int) -> Opinion:
        aspect, opinion = (span and (span[0] + by, span[1] + by) for span in (self.aspect, self.opinion))
        return Opinion(aspect, opinion, self.polarity)


class Labelled(NamedTuple):
    text: str
    opinions: Sequence[Opinion] = ()
    # The set that it comes from, and what it is about.
    source: str = ""
    domain: str = ""


class _OpinionField(BaseModel):
    aspect: Span | None = None
    opinion: Span | None = None
    polarity: Literal[1, -1, 0]


class _Line(BaseModel):
    text: str
    opinions: list[_OpinionField]
    source: str = ""
    domain: str = ""

    @model_validator(mode="after")
    def _spans_lie_in_the_text(self) -> Self:
        for span in (span for one in self.opinions for span in (one.aspect, one.opinion)):
            if span and not (0 <= span[0] < span[1] <= len(self.text) and self.text[slice(*span)].strip()):
                raise ValueError(f"the span {list(span)} is not a part of the text")
        return self


def read_opinions(path: str) -> list[Labelled]:
    """JSON Lines with `text` and `opinions`, and optionally `source` and `domain`."""
    file, texts = Location.of(path), []
    if not file.exists() or file.is_folder():
        raise JustirecError(f"{path} is not a file")
    with file.filesystem.open_input_stream(file.path) as stream:
        for number, line in enumerate(stream.read().removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
            if not line.strip():
                continue
            try:
                row = _Line.model_validate_json(line)
            except ValidationError as error:
                problem = error.errors()[0]
                where = "".join(f"{part}: " for part in problem["loc"][-1:])
                raise JustirecError(f"{path}, line {number}: {where}{problem['msg']}") from error
            opinions = [Opinion(one.aspect, one.opinion, one.polarity) for one in row.opinions]
            texts.append(Labelled(row.text, opinions, row.source, row.domain))
    if not any(one.aspect or one.opinion for text in texts for one in text.opinions):
        raise JustirecError(f"{path} has no opinion with a span")
    return texts


def hold_out(texts: Sequence[Labelled], seed: int) -> tuple[list[Labelled], list[Labelled]]:
    """Nine tenths to train on, and a tenth to choose the epoch."""
    if len(texts) < 10:
        raise JustirecError(f"{len(texts)} labelled texts are too few to hold a tenth out; give --dev")
    shuffled = random.Random(seed).sample(texts, len(texts))
    return shuffled[len(texts) // 10 :], shuffled[: len(texts) // 10]


def joined(parts: Sequence[Labelled | str], separator: str = "") -> Labelled:
    """One text, with the source and domain of the first part that has a source."""
    labelled = [Labelled(part) if isinstance(part, str) else part for part in parts]
    opinions, at = [], 0
    for part in labelled:
        opinions += [one.moved(at) for one in part.opinions]
        at += len(part.text) + len(separator)
    origin = next((part for part in labelled if part.source), labelled[0])
    return Labelled(separator.join(part.text for part in labelled), opinions, origin.source, origin.domain)


def as_labelled(texts: Sequence[str], words: Words, found: pa.Table) -> list[Labelled]:
    """What `OpinionReader.read` found in `words`, as spans of characters in their `texts`."""
    opinions: list[list[Opinion]] = [[] for _ in texts]
    for one in found.to_pylist():
        aspect, opinion = (
            None if first is None else (int(words.start[first]), int(words.end[last - 1]))
            for first, last in ((one["aspect_first"], one["aspect_last"]), (one["opinion_first"], one["opinion_last"]))
        )
        opinions[one["row"]].append(Opinion(aspect, opinion, one["polarity"]))
    return [Labelled(text, own) for text, own in zip(texts, opinions, strict=True)]
