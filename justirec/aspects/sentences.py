"""Looking left and right from every word at once, never past the end of its sentence."""

from collections.abc import Callable
from functools import cache

import numpy as np

from justirec.aspects import wordlists
from justirec.aspects.inflection import plain, singular
from justirec.aspects.phrases import PhraseFinder
from justirec.text.parse import Parse, Tag
from justirec.text.ragged import ranges

NOWHERE = -1
_ENTRIES = sorted(wordlists.MATCHED)
_FINDER = PhraseFinder([entry.split() for entry in _ENTRIES])
_UNLISTED, _INSIDE_PHRASE = len(_ENTRIES), len(_ENTRIES) + 1


@cache
def _membership(entries: frozenset[str]) -> np.ndarray:
    return np.array([entry in entries for entry in _ENTRIES] + [False, False])


class Sentences:
    """Every per-word array has one more element, a blank word, so that NOWHERE can index it."""

    def __init__(self, parse: Parse) -> None:
        self.parse, size = parse, len(parse.words)
        self.index = np.arange(size + 1, dtype=np.int32)
        self._plain_ids: dict[str, int] = {}
        ids = [self._plain_ids.setdefault(form, len(self._plain_ids)) for form in (*map(plain, parse.words.forms), "")]
        self.plain_forms = list(self._plain_ids)
        self.singulars = [*map(singular, parse.words.forms), ""]
        self.form = np.append(parse.words.form, len(parse.words.forms))
        self.plain_form = np.array(ids).take(self.form)
        self.tags = np.append(parse.tags, np.uint8(Tag.X))
        self.edu = np.append(parse.edu_of_word, NOWHERE)
        self.opens_edu = self.flag(parse.bounds)
        self.opens = self.flag(parse.bounds[np.append(parse.opens_sentence, True)])
        self._first, self._last = self._at_or_before(self.opens), self._at_or_after(np.roll(self.opens, -1))
        self.previous = np.where(self.opens, NOWHERE, self.index - 1)
        self.next = np.where(self.index == self._last, NOWHERE, self.index + 1)
        # A listed phrase stands at its last word.
        first, last, entry = _FINDER.find(self.plain_forms, self.plain_form, self.opens)
        self._entry = np.full(size + 1, _UNLISTED, np.int16)
        self._entry[ranges(first, last - first)] = _INSIDE_PHRASE
        self._entry[last] = entry
        self.inside_phrase = self._entry == _INSIDE_PHRASE

    def flag(self, words: np.ndarray) -> np.ndarray:
        flags = np.zeros(len(self.index), bool)
        flags[words] = True
        return flags

    def among(self, entries: frozenset[str]) -> np.ndarray:
        """Where one of these ends. They must be among `wordlists.MATCHED`."""
        return _membership(entries).take(self._entry)

    def spelled(self, *spellings: str) -> np.ndarray:
        wanted = np.zeros(len(self.plain_forms), bool)
        wanted[[self._plain_ids[spelling] for spelling in spellings if spelling in self._plain_ids]] = True
        return wanted.take(self.plain_form)

    def tagged(self, *tags: Tag) -> np.ndarray:
        return np.array([tag in tags for tag in Tag]).take(self.tags)

    def spelling(self, words: np.ndarray) -> list[str]:
        """These words, or the listed phrases that they end."""
        pairs = zip(self._entry[words].tolist(), self.plain_form[words].tolist(), strict=True)
        return [_ENTRIES[entry] if entry < _UNLISTED else self.plain_forms[form] for entry, form in pairs]

    def where(self, test: Callable[[str], bool]) -> np.ndarray:
        return np.array([*map(test, self.plain_forms)]).take(self.plain_form)

    def before(self, flags: np.ndarray) -> np.ndarray:
        """Per word, the nearest flagged word before it, or NOWHERE."""
        found = np.roll(self._at_or_before(flags), 1)
        return np.where((found >= self._first) & ~self.opens, found, NOWHERE)

    def after(self, flags: np.ndarray) -> np.ndarray:
        found = np.roll(self._at_or_after(flags), -1)
        return np.where((found <= self._last) & (self.next != NOWHERE), found, NOWHERE)

    def near(self, found: np.ndarray, reach: int) -> np.ndarray:
        return (found != NOWHERE) & (abs(found - self.index) <= reach)

    def scope(self, cues: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """The words from a cue up to, and without, the next stop."""
        return cues.take(self._at_or_before(cues | stops | self.opens))

    def _at_or_before(self, flags: np.ndarray) -> np.ndarray:
        return np.maximum.accumulate(np.where(flags, self.index, NOWHERE))

    def _at_or_after(self, flags: np.ndarray) -> np.ndarray:
        return np.minimum.accumulate(np.where(flags, self.index, len(self.index))[::-1])[::-1]
