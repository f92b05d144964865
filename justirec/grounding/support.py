"""Whether reviews say what a generated sentence says."""

import re
from collections.abc import Sequence
from functools import lru_cache

from justirec.generators.examples import Row
from justirec.text.vocabulary import lower_tokens

# One review alone would be a quote in other words.
FEWEST_VOICES = 2

_EMPTY_WORDS = {"the", "a", "an", "is", "are", "was", "were", "here", "also"}
_INTENSIFIERS = {"very", "really", "so", "super", "extremely", "incredibly", "absolutely"}
_UNFINISHED = {"and", "but", "or", "with", "for", "of", "to", "in", "on", "as", "than", "very", "too", "not", ","}


@lru_cache(65_536)
def claim(sentence: str) -> tuple[str, ...]:
    """The words that carry a sentence's meaning, with one word for all intensifiers."""
    return tuple(
        "very" if word in _INTENSIFIERS else word for word in lower_tokens(sentence) if word not in _EMPTY_WORDS
    )


def supporters(sentence: str, aspect_words: int, praise: Sequence[Row]) -> list[Row]:
    """Of justifications that praise an aspect, one for each review that says all that the sentence says.

    The sentence's claim starts with the aspect's `aspect_words` words. A review must have the claim's words in an
    unbroken run, as in "the soup is rich" or "rich soup", so that no word is borrowed from another subject.
    """
    words = claim(sentence)
    subject, said = words[:aspect_words], words[aspect_words:]
    if not said or said[-1] in _UNFINISHED or len(set(words)) < len(words):
        return []
    runs = ("(?: very)*".join(f" {re.escape(word)}" for word in order) for order in (words, said + subject))
    pattern = re.compile(f"(?:{'|'.join(runs)}) ")
    voices: dict[int, Row] = {}
    for row in praise:
        if pattern.search(f" {' '.join(claim(row['text']))} "):
            voices.setdefault(row["voice"], row)
    return list(voices.values())
