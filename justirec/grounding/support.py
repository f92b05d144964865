"""Whether reviews say what a generated sentence says."""

import re
from collections.abc import Sequence
from functools import lru_cache

from justirec.aspects.inflection import plain
from justirec.aspects.wordlists import NEGATORS
from justirec.generators.examples import Row
from justirec.text.vocabulary import lower_tokens

# One review alone would be a quote in other words.
FEWEST_VOICES = 2

_EMPTY_WORDS = {"the", "a", "an", "here", "also"}
_SYNONYMS = dict.fromkeys(["is", "are", "was", "were"], "be") | dict.fromkeys(
    ["really", "so", "super", "extremely", "incredibly", "absolutely"], "very"
)
# Words that begin something new: a phrase is complete before one, and never on one.
_JOINTS = {"and", "or", "with", "for", "to", "in", "on", "at", "as", "from", "too", ",", ".", "!", "-", ";"}
_UNFINISHED = _JOINTS | {"be", "but", "of", "than", "very", "not"}
_SAME_GRAMMAR = {"was": "is", "were": "are", "this": "the", "these": "the", "their": "the"}
_BLAND = {"be", "very", "good", "and"}
_FAINT = {"pretty", "quite", "fairly", "decent", "ok", "okay", "fine", "alright"}


@lru_cache(65_536)
def claim(sentence: str) -> tuple[str, ...]:
    """The words that carry a sentence's meaning, with one word for all forms of "be" and one for all intensifiers."""
    return tuple(_SYNONYMS.get(word, word) for word in lower_tokens(sentence) if word not in _EMPTY_WORDS)


@lru_cache(65_536)
def _grammar(sentence: str) -> tuple[str, ...]:
    return tuple(_SAME_GRAMMAR.get(word, word) for word in lower_tokens(sentence))


def opens_as_reviewers_do(sentence: str, subject: str, praise: Sequence[Row]) -> bool:
    """Whether a review has the sentence's subject and next word. A weak generator writes "The strings is great"."""
    opening = " ".join(_grammar(sentence)[: len(_grammar(subject)) + 2])
    return any(f" {opening} " in f" {' '.join(_grammar(row['text']))} " for row in praise)


def substance(sentence: str) -> int:
    """How much a sentence says. Faint praise says less than none."""
    words = set(claim(sentence))
    return len(words - _BLAND - _FAINT) - len(words & _FAINT)


def supporters(sentence: str, aspect_words: int, praise: Sequence[Row]) -> list[Row]:
    """Of justifications that praise an aspect, one for each review that says all that the sentence says.

    The sentence's claim starts with the aspect's `aspect_words` words. A review must have the claim's words in an
    unbroken run, as in "the soup is rich" or "rich soup", so that no word is borrowed from another subject. The run
    must end a phrase, and no negation may come before it.
    """
    words = claim(sentence)
    subject, said = words[:aspect_words], words[aspect_words:]
    if not said or said[-1] in _UNFINISHED or len(set(words)) < len(words):
        return []
    orders = [words, said[1:] + subject] if said[0] == "be" else [words]
    runs = ("(?: very)*".join(f" {re.escape(word)}" for word in order) for order in orders)
    pattern = re.compile(f"(?:{'|'.join(runs)}) (?:{'|'.join(map(re.escape, _JOINTS))}) ")
    voices: dict[int, Row] = {}
    for row in praise:
        review = f" {' '.join(claim(row['text']))} . "
        if (run := pattern.search(review)) and NEGATORS.isdisjoint(map(plain, review[: run.start()].split())):
            voices.setdefault(row["voice"], row)
    return list(voices.values())
