"""Reads the word lists and tables in `bundled/meaning`."""

import gzip
import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "bundled" / "meaning"


def read_lines(name: str) -> list[str]:
    """The lines of a text file, which may be gzipped."""
    stored = (FOLDER / name).read_bytes()
    return (gzip.decompress(stored) if name.endswith(".gz") else stored).decode().splitlines()


@cache
def read_set(name: str) -> frozenset[str]:
    """One of the lists that `tools/meaning/build_lists.py` makes."""
    return frozenset(read_lines(f"{name}.txt.gz"))


@cache
def read_table(name: str) -> dict[str, tuple[str, ...]]:
    """A file of "name: one, another" lines. An indented line continues an entry, and "#" starts a comment."""
    text = "\n".join(line for line in read_lines(name) if line and not line.startswith("#"))
    entries = (line.partition(":") for line in re.sub(r"\n +", " ", text).splitlines())
    return {key: tuple(values.strip().split(", ")) if values else () for key, _, values in entries}
