"""Whether a point is about what someone has asked for, by meaning."""

import re
from functools import lru_cache

from justirec.aspects.scopes import NEGATORS
from justirec.aspects.synonyms import sense_of
from justirec.meaning.kinds import is_kind_of
from justirec.meaning.vectors import SAME, SAME_THING, embed, opposes
from justirec.points import wording
from justirec.points.point import Point
from justirec.text.inflection import plain, singular
from justirec.text.words import word_set

_WORD = re.compile(r"[^\W_]+(?:['’]\w+)?")
# What a need is wrapped in: "I am looking for something with a really good ...".
_FILLER = (
    word_set("""for to with of in on at and or is are be it that has have having am need needs want wants looking would
like something somewhere anything place please must should can good decent lots lot plenty enough suitable""")
    | wording.DETERMINERS
    | wording.PERSONAL
    | wording.STRESS
    | {word for word in wording.BLAND_PRAISE if " " not in word}
)
_PURPOSE = re.compile(r"\b(place|spot|somewhere) to \w+", re.IGNORECASE)
_ANYTHING = word_set("option choice food dish item thing product stuff")
# Words for one idea in two parts of speech, "beginner" and "beginning", are less alike than synonyms are.
_AKIN = SAME - 0.08


def content_words(text: str) -> list[str]:
    return [singular(word) for word in map(plain, _WORD.findall(text)) if word not in _FILLER]


def holds_phrase(text: str, phrase: str) -> bool:
    """As whole words, in any case and number."""
    words, wanted = (" ".join(map(singular, re.findall(r"[^\W_]+", some))) for some in (text, phrase))
    return f" {wanted} " in f" {words} "


@lru_cache(1 << 16)
def names_aspect(asked: str, aspect: str) -> bool:
    """Whether `aspect` is the thing asked for, a synonym of it, or a kind of it: "pulled pork" is pork."""
    words = aspect.split()
    endings = [" ".join(words[first:]) for first in range(len(words))]
    return sense_of(asked) in map(sense_of, endings) or any(is_kind_of(ending, asked) for ending in endings)


def meets(need: str, point: Point, own_noun: str) -> bool:
    """Whether the point says every part of the need."""
    wanted = content_words(_PURPOSE.sub("", need))
    # "Vegan options" asks for anything vegan.
    wanted = [word for word in wanted if word not in _ANYTHING] or wanted
    said = [
        word
        for phrase in (*point.qualities, *(point.paraphrases if point.qualities else ()))
        for word in content_words(phrase)
    ]
    if not NEGATORS.isdisjoint(wanted):
        unwanted = " ".join(word for word in wanted if word not in NEGATORS)
        return any(opposes(one, unwanted) or one == f"not {unwanted}" for one in point.qualities)
    if not NEGATORS.isdisjoint(said):
        said = []
    # The longest run of its words that names the aspect is taken first: "battery life", not "life".
    runs = sorted(
        ((a, b) for a in range(len(wanted)) for b in range(a + 1, len(wanted) + 1)), key=lambda run: run[0] - run[1]
    )
    first, last = next((run for run in runs if names_aspect(" ".join(wanted[slice(*run)]), point.aspect)), (0, 0))
    rest = [word for word in wanted[:first] + wanted[last:] if word != own_noun or not point.qualities]
    modifiers = point.aspect.split()[:-1] if last or len(rest) == 1 else []
    if not last and point.aspect and len(rest) > 1 and _similarity(rest[-1], point.aspect) >= SAME_THING:
        rest.pop()
    return bool(last or rest) and all(any(_is_like(word, other) for other in (*said, *modifiers)) for word in rest)


@lru_cache(1 << 16)
def _similarity(first: str, second: str) -> float:
    one, other = embed([first, second])
    return float(one @ other)


def _is_like(wanted: str, said: str) -> bool:
    return (
        wanted == said or is_kind_of(said, wanted) or (_similarity(wanted, said) >= _AKIN and not opposes(said, wanted))
    )
