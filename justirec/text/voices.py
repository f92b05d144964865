"""Recognising copies of one review, which must count once and stay on one side of a split."""

import hashlib
import re

import pyarrow as pa

# Two people may well both write "Great fit, love it!"; nobody repeats this many letters by chance.
_LONG_ENOUGH_TO_BE_A_COPY = 60
_NOT_LETTERS = re.compile(r"\W+")
_NOT_ASCII_LETTERS = bytes(code for code in range(128) if _NOT_LETTERS.match(chr(code)))


def stable_hash(*parts: object) -> int:
    """A non-negative int64 that is the same in every process, unlike `hash`."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()) >> 1


def letters(text: str) -> str:
    """What is left when case, spacing and punctuation are ignored."""
    if text.isascii():
        return text.lower().encode().translate(None, _NOT_ASCII_LETTERS).decode()
    return _NOT_LETTERS.sub("", text.lower())


def voices(reviews: pa.Table) -> pa.Array:
    columns = (reviews[name].to_pylist() for name in ("text", "user_id", "review_id"))
    keys = ((letters(text), user or review) for text, user, review in zip(*columns, strict=True))
    return pa.array(
        [stable_hash(text, len(text) >= _LONG_ENOUGH_TO_BE_A_COPY or author) for text, author in keys], pa.int64()
    )
