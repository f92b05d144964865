"""Whether a word is spelled right, and whether it takes capitals."""

import re
from functools import cache

from justirec.meaning.bundle import read_lines, read_set

_DRAWN_OUT = re.compile(r"([a-zA-Z])\1{2,}")


@cache
def _capitals() -> dict[str, str]:
    return {spelled.lower(): spelled for spelled in read_lines("capitals.txt.gz")}


def is_word(word: str) -> bool:
    """Whether a lower-case word is right as it stands. Those that need capitals ("chicago") are not."""
    words = read_set("words")
    word = word.replace("’", "'")
    return word in words or all(part in words for part in word.removesuffix("'s").split("-"))


def undrawn(word: str) -> str:
    """ "Huuuge" and "sooo" as they are spelled, in lower case. Any other word stays as it is."""
    if not _DRAWN_OUT.search(word):
        return word
    double, single = (_DRAWN_OUT.sub(times, word).lower() for times in (r"\1\1", r"\1"))
    return double if is_gradable(double) else next(filter(is_word, (single, double)), word)


def capitalised(word: str) -> str | None:
    """The proper spelling of a lower-case word that takes capitals ("usb" is "USB"), or None."""
    stem = word.removesuffix("'s").removesuffix("’s")
    spelled = _capitals().get(stem)
    return spelled and spelled + word[len(stem) :]


def is_kind_word(word: str) -> bool:
    """Whether it is an adjective that mostly comes with good ratings."""
    return word in read_set("kind_words")


def is_gradable(word: str) -> bool:
    """Whether people put "very" before it. Such an adjective judges a thing, where "automatic" only classes it."""
    return word in read_set("gradable")
