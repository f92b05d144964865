"""The form in which words and phrases are looked up: lower case, singular, with no accents."""

import re
import unicodedata
from functools import lru_cache

from justirec.text.inflection import plain, singular

WORD = re.compile(r"[^\W_]++(?:['’][^\W\d_]++)?")


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


@lru_cache(1 << 17)
def key_of(word: str) -> str:
    word = unaccented(word)
    # No real word is this long, and the rules of inflection are not meant for one that is.
    return singular(plain(word)) if len(word) <= 40 else word.lower()


def keys_of(text: str) -> list[str]:
    return list(map(key_of, WORD.findall(text)))


def term_of(text: str) -> str:
    return " ".join(keys_of(text))


def runs_of(keys: list[str], longest: int) -> list[str]:
    """Every run of up to `longest` words, as a term."""
    return [" ".join(keys[at : at + size]) for size in range(1, longest + 1) for at in range(len(keys) - size + 1)]
