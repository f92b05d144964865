"""The check: whether a sentence says no more than an item's points, by meaning."""

import re
from collections.abc import Sequence

from justirec.aspects.synonyms import sense_of
from justirec.meaning.fitness import unfit
from justirec.points import wording
from justirec.points.point import Point
from justirec.points.qualities import means_the_same
from justirec.text.inflection import aspect_name
from justirec.text.vocabulary import lower_tokens

_STATEMENT = re.compile(r"(?:the |their )?(?P<subject>.+?)(?: here)? (?:is|are|was|were) (?P<said>.+)")
_LIST = re.compile(r"\s*(?:,|\band\b)[\s,]*(?:and\b\s*)?")
_PAST = {" was ": " is ", " were ": " are "}


def supporting(sentence: str, points: Sequence[Point]) -> list[Point]:
    """The points that together say all of it, the particular ones first. None if any part of it goes further."""
    found = _STATEMENT.fullmatch(" ".join(lower_tokens(sentence)))
    if not found or unfit(sentence):
        return [point for point in points if point.text == sentence][:1]
    sense = sense_of(aspect_name(found["subject"]))
    own = [point for point in points if sense_of(point.aspect) == sense]
    parts = [
        " ".join(word for word in part.split() if word not in wording.STRESS) for part in _LIST.split(found["said"])
    ]
    needed = [next((point for point in own if _says(point, part)), None) for part in parts]
    if None in needed or len(set(parts)) < len(parts):
        return []
    return sorted({id(point): point for point in needed if point}.values(), key=lambda point: not point.qualities)


def in_the_present(sentence: str) -> str:
    return re.sub("|".join(_PAST), lambda verb: _PAST[verb[0]], sentence)


def _says(point: Point, quality: str) -> bool:
    if not point.qualities:
        # "Good" may be said for any praise, but no more than its reviewers said.
        return quality in ("good", "great", "nice", *filter(None, point.paraphrases))
    return bool(quality) and any(means_the_same(quality, own) for own in point.qualities)
