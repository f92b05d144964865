"""A parse as lists, which are quicker than arrays to walk one word at a time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from justirec.meaning.dictionary import undrawn
from justirec.text.inflection import plain
from justirec.text.parse import Parse, Tag
from justirec.text.words import Gap

NOUNS = (Tag.NOUN, Tag.PROPN)
_AROUND_FUN = dict.fromkeys(["a", "very", "really", "super", "pretty", "is", "was", "are"], 1) | {"fun": 2}


@dataclass
class Text:
    """The words of many reviews, end to end."""

    typed: list[str]
    words: list[str]
    tags: list[int]
    is_glued: list[bool]
    # Per word, where its EDU and its sentence begin and end.
    edus: list[list[int]]
    sentences: list[list[int]]

    @classmethod
    def of(cls, parse: Parse) -> Self:
        forms, edu = np.array(parse.words.forms, object), parse.edu_of_word
        lower = np.array([plain(undrawn(form)) for form in forms], object)
        sentence_bounds = parse.bounds[np.append(parse.opens_sentence, True)]

        def spans(bounds: np.ndarray, owner: np.ndarray) -> list[list[int]]:
            pairs = np.fromiter(np.stack([bounds[:-1], bounds[1:]], axis=1).tolist(), object, len(bounds) - 1)
            return pairs[owner].tolist()

        return cls(
            forms[parse.words.form].tolist(),
            lower[parse.words.form].tolist(),
            _with_fun_mended(parse, _with_verbs_mended(parse)).tolist(),
            (parse.words.gap == Gap.NONE).tolist(),
            spans(parse.bounds, edu),
            spans(sentence_bounds, (np.cumsum(parse.opens_sentence) - 1)[edu]),
        )

    def joined(self, first: int, last: int, words: list[str] | None = None) -> str:
        words = words or self.words
        if last == first + 1:
            return words[first]
        return "".join(words[at] if self.is_glued[at] or at == first else f" {words[at]}" for at in range(first, last))

    def before(self, at: int) -> str:
        """The word before this one in its sentence, or nothing."""
        return self.words[at - 1] if at > self.sentences[at][0] else ""

    def after(self, last: int) -> str:
        """The word at `last`, if it is in the same sentence as the one before it."""
        return self.words[last] if last < self.sentences[last - 1][1] else ""

    def is_hyphen(self, at: int) -> bool:
        """Whether this word joins two others into one."""
        return 0 < at < len(self.words) - 1 and self.words[at] == "-" and self.is_glued[at] and self.is_glued[at + 1]


def _with_verbs_mended(parse: Parse) -> np.ndarray:
    """The tagger takes "folds" in "the stand folds neatly" for a noun, though its clause has no other verb."""
    words, tags = parse.words, parse.tags.copy()
    ending = words.map(
        lambda word: 1 if word.endswith("s") else 2 * (word.endswith("ly") or word in ("well", "up")), int
    )
    found = (ending[1:-1] == 1) & (ending[2:] == 2) & (tags[1:-1] == Tag.NOUN) & np.isin(tags[:-2], (*NOUNS, Tag.CCONJ))
    for at in (np.flatnonzero(found) + 1).tolist():
        first, last = parse.bounds[parse.edu_of_word[at] :][:2]
        if not np.isin(tags[at if tags[at - 1] == Tag.CCONJ else first : last], (Tag.VERB, Tag.AUX)).any():
            tags[at] = Tag.VERB
    return tags


def _with_fun_mended(parse: Parse, tags: np.ndarray) -> np.ndarray:
    """The tagger takes the "fun" of "a fun, quick game" for a noun."""
    kind = parse.words.map(lambda word: _AROUND_FUN.get(word.lower(), 0), int)
    tags[1:][(kind[1:] == 2) & (kind[:-1] == 1)] = Tag.ADJ
    return tags
