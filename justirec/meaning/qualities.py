"""The table of what reviews say of things: which words name one quality, and which qualities contradict each other."""

from dataclasses import dataclass
from functools import cache

from justirec.meaning.bundle import read_table
from justirec.meaning.terms import term_of


@dataclass(frozen=True)
class Qualities:
    """A quality goes by one of its words."""

    words: dict[str, list[str]]  # of each quality
    named: dict[str, list[str]]  # the qualities that each word can name
    contrary: dict[str, list[str]]  # what contradicts each quality, its plain opposite first


@cache
def qualities() -> Qualities:
    table = {term_of(name): entries for name, entries in read_table("qualities.txt").items()}
    words = {name: [name, *(term_of(word) for word in entries if word[0] != "!")] for name, entries in table.items()}
    contrary = {name: [term_of(word) for word in entries if word[0] == "!"] for name, entries in table.items()}
    named = {name: [name] for name in table}
    for name in table:
        for word in words[name][1:]:
            named.setdefault(word, []).append(name)
        for other in contrary[name]:
            if name not in contrary[other]:
                contrary[other].append(name)
    return Qualities(words, named, contrary)
