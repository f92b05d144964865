"""What is a kind of what, and what a diet, an allergy or a dislike rules out."""

from functools import cache, lru_cache

from justirec.meaning.bundle import read_table
from justirec.meaning.terms import keys_of, runs_of, term_of

_LONGEST_TERM = 4
# "Vegan" in "vegan bacon cheeseburger" speaks for this many words.
_REACH_OF_WITHOUT = 3


@cache
def wordings(prefix: str) -> dict[str, str]:
    """From `exclusion_words.txt`: each phrase of the entries named "PREFIX X", with its X."""
    entries = read_table("exclusion_words.txt").items()
    return {
        term_of(phrase): term_of(name.removeprefix(prefix))
        for name, phrases in entries
        if name.startswith(f"{prefix} ")
        for phrase in phrases
    }


@cache
def _terms(name: str) -> dict[str, list[str]]:
    """A table with its words as terms. A leading "=" is kept."""
    return {
        term_of(key): ["=" * word.startswith("=") + term_of(word) for word in words]
        for key, words in read_table(name).items()
    }


@cache
def _parents() -> dict[str, list[str]]:
    """The narrowest kinds first."""
    parents: dict[str, list[str]] = {}
    for kind, things in sorted(_terms("kinds.txt").items(), key=lambda entry: len(_under(entry[0], False))):
        for thing in things:
            parents.setdefault(thing, []).append(kind)
    return parents


@lru_cache(1 << 14)
def kinds_of(thing: str) -> tuple[str, ...]:
    """The nearest first: a martini is a cocktail, and alcohol. WordNet speaks for what our own table lacks."""
    found = list(_parents().get(thing, ()))
    if not found and thing not in _terms("kinds.txt"):
        found = list(read_table("hypernyms.txt.gz").get(thing, ()))
    for kind in found:
        found += [above for above in _parents().get(kind, ()) if above not in found]
    return tuple(found)


def is_kind_of(thing: str, kind: str) -> bool:
    return kind in kinds_of(thing)


def is_known(term: str) -> bool:
    """Whether it is a thing, a kind or a diet of our own tables."""
    return any(term in table for table in (wordings("as"), _parents(), _terms("kinds.txt"), _terms("rules_out.txt")))


@lru_cache(1 << 10)
def _under(term: str, with_dishes: bool) -> frozenset[str]:
    """A term, its members and, `with_dishes`, all that usually holds one of them."""
    tables = [_terms("kinds.txt"), *([_terms("rules_out.txt")] if with_dishes else [])]
    found = [term]
    for one in found:
        found += [other for table in tables for other in table.get(one, ()) if other not in found]
    return frozenset(one.removeprefix("=") for one in found)


@lru_cache(1 << 16)
def falls_under(term: str, text: str) -> bool:
    """Whether a text speaks of anything that `term` rules out: "ribs" for "vegetarian", but not "veggie burger"."""
    term = term_of(term)
    ruled_out = _under(wordings("as").get(term, term), True) | {term}
    keys, at = keys_of(text), 0
    found: list[str]
    while at < len(keys):
        opening = [" ".join(keys[at : at + size]) for size in range(min(_LONGEST_TERM, len(keys) - at), 0, -1)]
        if keys[at + 1 : at + 2] == ["free"]:
            found, size = [], 2
        elif (phrase := next((one for one in opening if one in wordings("like")), None)) and term not in opening:
            found, size = [wordings("like")[phrase]], phrase.count(" ") + 1
        else:
            found, size = [*opening, *read_table("hypernyms.txt.gz").get(keys[at], ()) * (not is_known(keys[at]))], 1
        if any(
            one in ruled_out and not _is_without(one, term, keys[max(0, at - _REACH_OF_WITHOUT) : at]) for one in found
        ):
            return True
        at += size
    return False


def _is_without(thing: str, term: str, before: list[str]) -> bool:
    """Whether the words before a thing say that it lacks what `term` is about."""
    ruled_out = _under(wordings("as").get(term, term), True)
    for name, words in read_table("exclusion_words.txt").items():
        lacking = name.removeprefix("without ")
        is_relevant = lacking != name and (lacking in ruled_out or term in _under(lacking, False))
        if (
            is_relevant
            and thing in _under(lacking, True)
            and not set(map(term_of, words)).isdisjoint(runs_of(before, 2))
        ):
            return True
    return False
