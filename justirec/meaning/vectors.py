"""Vectors of short phrases: the sum of a stored vector for each word, fitted so that like meanings lie close."""

import hashlib
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from justirec.meaning.bundle import FOLDER, read_lines, read_table
from justirec.meaning.qualities import qualities
from justirec.meaning.terms import keys_of
from justirec.text.words import word_set

# Cosines.
SAME = 0.70  # two descriptions of one aspect say the same
SAME_THING = 0.78  # two names are of one aspect

NEGATORS = frozenset(["not", "no", "never", "without", "hardly", "barely", "zero", "lack", "lacking", "lacked"])
# These may stand between a negator and what it negates.
_DEGREES = word_set("""a an the any at all of in too very so that overly really super terribly particularly especially
as much even be been is was feel felt get seem seemed quite""")
_BLOCK = 1024  # phrases summed at once, so that they stay in the processor's cache
_SHORTEST_PIECE, _LONGEST_PIECE = 4, 20


class Reader:
    """Turns a phrase into the entries that stand for it: words, and set phrases of two words."""

    def __init__(self, entries: Sequence[str]) -> None:
        self.row = {entry: row for row, entry in enumerate(entries)}
        self._openers = {entry.split()[0] for entry in entries if " " in entry}
        self._special = self._openers | NEGATORS

    def entries(self, phrase: str) -> list[str]:
        words = keys_of(phrase)
        if self._special.isdisjoint(words):
            return words
        joined: list[str] = []
        for word in words:
            if joined and joined[-1] in self._openers and f"{joined[-1]} {word}" in self.row:
                joined[-1] += f" {word}"
            else:
                joined.append(word)
        return joined if NEGATORS.isdisjoint(joined) else _without_negation(joined)


def _without_negation(words: list[str]) -> list[str]:
    """Reads "not too loud" as "quiet". A sum of vectors could not turn a meaning round."""
    known = qualities()
    read: list[str] = []
    negator = None
    for word in words:
        if negator is not None and word in known.named and (contrary := known.contrary[known.named[word][0]]):
            read[negator:], negator = contrary[:1], None
            continue
        if word in NEGATORS:
            negator, word = len(read), "not"
        elif word not in _DEGREES:
            negator = None
        read.append(word)
    return read


@cache
def _stored() -> tuple[Reader, np.ndarray, np.ndarray]:
    """The reader, the int8 vectors [entries, width] and what each is multiplied by [entries]."""
    vectors = np.asarray(np.load(FOLDER / "vectors.npy", mmap_mode="r"))
    return Reader(read_lines("vector_words.txt.gz")), vectors, np.load(FOLDER / "vector_scales.npy")


@lru_cache(1 << 13)
def _unknown(word: str) -> np.ndarray:
    """The known words inside an unknown one, plus noise of its own, so that two unknown words are not alike."""
    reader, vectors, scales = _stored()
    noise = np.frombuffer(hashlib.shake_128(word.encode(errors="replace")).digest(vectors.shape[1]), np.int8)
    vector = noise / np.linalg.norm(noise.astype(np.float32)) * np.float32(0.5)
    start = 0
    while start < min(len(word), 2 * _LONGEST_PIECE):
        ends = range(min(len(word), start + _LONGEST_PIECE), start + _SHORTEST_PIECE - 1, -1)
        piece = next((word[start:end] for end in ends if word[start:end] in reader.row), None)
        if piece:
            vector += vectors[reader.row[piece]] * scales[reader.row[piece]] * (len(piece) / len(word))
        # "unwrinkled" must not become "wrinkled".
        if not piece and start == 0 and word.startswith(("un", "non", "dis", "anti")):
            return vector
        start += len(piece) if piece else 1
    return vector


def embed(phrases: Sequence[str]) -> np.ndarray:
    """Unit vectors, float32 [phrases, width]. A phrase with no words gets zeros."""
    reader, vectors, scales = _stored()
    sums = np.zeros((len(phrases), vectors.shape[1]), np.float32)
    for first in range(0, len(phrases), _BLOCK):
        block = sums[first : first + _BLOCK]
        by_length: dict[int, tuple[list[int], list[int]]] = {}
        for place, phrase in enumerate(phrases[first : first + _BLOCK]):
            entries = reader.entries(phrase)
            rows = [reader.row[entry] for entry in entries if entry in reader.row]
            if len(rows) < len(entries):
                block[place] = sum(_unknown(entry) for entry in entries if entry not in reader.row)
            places, all_rows = by_length.setdefault(len(rows), ([], []))
            places.append(place)
            all_rows += rows
        for length, (places, all_rows) in by_length.items():
            grid = np.array(all_rows, np.intp).reshape(len(places), length)
            block[places] += (vectors[grid] * scales[grid][..., None]).sum(1)
        block /= np.maximum(np.linalg.norm(block, axis=1, keepdims=True), 1e-12)
    return sums


@cache
def _quality_words() -> tuple[list[str], np.ndarray]:
    words = list(qualities().named)
    return words, embed(words)


@lru_cache(1 << 15)
def _named_by(word: str) -> list[str]:
    """The qualities that a word names: its own, or those of a listed word that means the same."""
    if word in qualities().named:
        return qualities().named[word]
    words, vectors = _quality_words()
    cosines = vectors @ embed([word])[0]
    return qualities().named[words[cosines.argmax()]] if cosines.max() >= SAME else []


@lru_cache(1 << 15)
def _says(phrase: str) -> tuple[frozenset[str], frozenset[str], frozenset[str], frozenset[str]]:
    """The qualities that a phrase names, those that contradict it, its words, and the words that contradict it."""
    words = _stored()[0].entries(phrase)
    named = {quality for word in words for quality in _named_by(word)}
    # In "nice and quiet" or "terribly slow", the point is not good or bad.
    named = named - {"good", "bad", "mediocre", "okay"} or named
    contrary = {other for quality in named for other in qualities().contrary[quality]}
    cut = words.index("not") if "not" in words else len(words)
    denied = [word for word in words[cut + 1 :] if word not in _DEGREES][:1]
    antonyms = [other for word in words[:cut] for other in read_table("antonyms.txt.gz").get(word, ())]
    return frozenset(named), frozenset(contrary), frozenset(words[:cut]), frozenset(denied + antonyms)


def opposes(praise: str, complaint: str) -> bool:
    """Whether a complaint about an aspect contradicts a praise of it: "noisy" or "not quiet" against "peaceful".

    So does too much of what is praised: "too sweet" against "sweet". A complaint that is merely bad ("awful")
    contradicts only a praise that is merely good.
    """
    praised, _, praise_words, against_praise = _says(praise)
    blamed, contradicted, complaint_words, against_complaint = _says(complaint)
    if praised & contradicted or praise_words & against_complaint or complaint_words & against_praise:
        return True
    return not complaint_words.isdisjoint(("too", "overly")) and bool(praised & blamed)
