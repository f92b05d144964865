"""What is said of one aspect beyond "good" or "bad", grouped by meaning."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from justirec.meaning.dictionary import is_gradable, is_kind_word
from justirec.meaning.vectors import SAME, embed, opposes
from justirec.points import wording
from justirec.points.echoes import terms_of
from justirec.points.linking import Link
from justirec.points.votes import Statement, count
from justirec.points.writing import Predicate, is_well_spelled

_MOST_WORDINGS, _LONGEST_PAIR = 40, 7
# Two qualities share a sentence if this share of those who name the first name the second too.
_TOGETHER = 0.12
# An adjective that this many put before the noun, and few after it, is part of its name: "soft shell crab".
_PART_OF_A_NAME = 4
_VERDICTS = wording.BLAND_PRAISE | wording.BLAND_BLAME
_OF_THE_PRICE, _BY_DETAIL = (" price", " money", " cost", " buck", " cash"), 0.15
_DENIALS = wording.PART_DENIALS | {"not"}


@dataclass
class Quality:
    """Statements that say one thing of one aspect."""

    predicate: Predicate
    statements: list[Statement] = field(default_factory=list)

    @property
    def words(self) -> str:
        return " ".join(filter(None, self.predicate))

    @property
    def substance(self) -> float:
        """1 for a description, and more for a detailed one. "Works great" and "great for the price" say less."""
        verb, words = self.predicate
        if words in _VERDICTS or words in wording.AS_ADVERB.values():
            return 0.15 if verb in ("work", "perform", "run", "play") else 0.4
        if words == "easy":
            return 0.05
        if words.endswith(_OF_THE_PRICE) or words in wording.VAGUE or words.startswith("not "):
            return 0.3
        links = {one.link for one in self.statements}
        # Alone, "eats batteries" may be no praise, and a "soft case" only a kind of case.
        is_doubtful = (
            not _has_a_kind_word(self.words) if verb else words in wording.CLASSING and Link.AFTER not in links
        )
        if is_doubtful and count(self.statements) < 2:
            return 0.25
        return 1 + _BY_DETAIL * (len(terms_of(words)) > 1)

    def completes(self, shorter: Quality) -> bool:
        """Whether several people say that, and all of them go on to say this: "easy to read in the dark"."""
        return 1 < len(shorter.statements) <= len(self.statements) and self.words.startswith(f"{shorter.words} ")

    def is_sayable(self, is_in_a_name: bool) -> bool:
        """Whether "X is so" would be English, by how its reviewers put it. The "drunken noodles" are not drunken."""
        after, before = (
            count(one for one in self.statements if one.link == link) for link in (Link.AFTER, Link.BEFORE)
        )
        verb, words = self.predicate
        head = words.removeprefix("not ").removeprefix("too ").partition(" ")[0]
        if (is_in_a_name or (head in wording.CLASSING and before >= _PART_OF_A_NAME)) and before > 2 * after:
            return False
        is_a_lead = head in wording.MANNERS or head in wording.DEGREES or head == "close"
        if (
            verb
            or words.replace("-", " ") in wording.SET_PHRASES
            or is_a_lead
            or is_gradable(head)
            or head in _VERDICTS
        ):
            return after + before > 0
        return after > 1


def _has_a_kind_word(words: str) -> bool:
    kind = (*_DENIALS, "no", "long", "easily", *wording.MANNERS)
    return any(word in kind or word in _VERDICTS or is_kind_word(word.removesuffix("ly")) for word in words.split())


def is_bland(one: Statement) -> bool:
    return not one.verb and (not one.words or one.words in _VERDICTS or one.words in wording.FAINT)


def qualities_of(side: list[Statement]) -> list[Quality]:
    """The most said first. Each wording joins the first that means the same."""
    by_wording: dict[Predicate, list[Statement]] = defaultdict(list)
    for one in side:
        if not is_bland(one):
            by_wording[one.verb, one.words].append(one)
    found: list[Quality] = []
    for predicate in sorted(by_wording, key=lambda one: (-len(by_wording[one]), len(one[1]), one))[:_MOST_WORDINGS]:
        own = Quality(predicate)
        same = next((one for one in found if means_the_same(one.words, own.words)), None)
        if same is None and is_well_spelled(predicate):
            found.append(same := own)
        if same:
            same.statements += by_wording[predicate]
    return sorted(found, key=lambda one: -len(one.statements))


def paired(qualities: list[Quality]) -> Iterator[tuple[list[Quality], list[Statement]]]:
    """ "Thin and crisp", for the two that most people name together. Only those people count for it."""
    people = [{one.person for one in quality.statements} for quality in qualities]
    words = [one.words for one in qualities]
    pairs = [(a, b) for b in range(len(words)) for a in range(b) if can_be_joined(words[a], words[b])]
    a, b = max(pairs, key=lambda pair: len(people[pair[0]] & people[pair[1]]), default=(0, 0))
    both = people[a] & people[b] if a != b else set()
    if both and len(both) >= _TOGETHER * len(people[a]):
        supporters = [one for place in (a, b) for one in qualities[place].statements if one.person in both]
        first = min(supporters, key=lambda one: (one.review_id, one.start + one.core_end))

        def place(one: Quality) -> tuple:
            """As a reviewer has them, with the longer last: "light and easy to carry"."""
            return bool(one.predicate[0]), one.words.count(" "), first not in one.statements

        yield sorted((qualities[a], qualities[b]), key=place), supporters


def can_be_joined(first: str, second: str) -> bool:
    """Two qualities that are short, deny nothing, and do not sound alike, as "fun and funny" do."""
    own, other = (one.replace("-", " ").split() for one in (first, second))
    is_alike = not {word[:3] for word in own}.isdisjoint(word[:3] for word in other)
    return not is_alike and len(own + other) <= _LONGEST_PAIR and {*_DENIALS, "no"}.isdisjoint(own + other)


@lru_cache(1 << 16)
def _vector(words: str) -> np.ndarray:
    return embed([words])[0]


@lru_cache(1 << 17)
def are_alike(first: str, second: str) -> bool:
    """Taken as wholes, as "well made" and "sturdy" are."""
    return bool(_vector(first) @ _vector(second) >= SAME)


@lru_cache(1 << 17)
def means_the_same(first: str, second: str) -> bool:
    """Two qualities. A denial, and each end of a phrase, carry too much to be outvoted by the rest."""

    def alike(one: str, other: str) -> bool:
        return one == other or {one, other} <= wording.BLAND_PRAISE or are_alike(one, other)

    if first.replace("-", " ") == second.replace("-", " "):
        return True
    shorter, longer = sorted((first.removeprefix("have ").split(), second.removeprefix("have ").split()), key=len)
    if len(shorter) == 1 and len(longer) == 2 and longer[0] == "no":
        # "No noise" is "quiet".
        return alike(shorter[0], " ".join(longer))
    if (shorter[0] in _DENIALS) != (longer[0] in _DENIALS) or (len(shorter) > 1) != (len(longer) > 1):
        return False
    ends = (0, -1, -2) if len(shorter) > 3 else (0, -1)
    return all(alike(shorter[end], longer[end]) for end in ends)


@lru_cache(1 << 17)
def are_opposed(praise: str, complaint: str) -> bool:
    """ "Not fresh" and "too sweet" contradict their own adjective too."""
    own, other = (one.removeprefix("not ").removeprefix("never ").removeprefix("too ") for one in (praise, complaint))
    return means_the_same(own, other) or opposes(praise, complaint)
