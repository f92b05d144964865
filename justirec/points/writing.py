"""The writer: a point as one sentence in the present tense, in words that its reviewers used."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from justirec.meaning.dictionary import capitalised, is_word
from justirec.points import wording
from justirec.points.subjects import Role
from justirec.points.votes import Statement
from justirec.text.inflection import singular

# A word that no dictionary has is no slip if this many people spell it so.
_FEWEST_TO_SPELL = 3
# A subject is a name if it is written as one in this share of its uses. People often give a dish capitals.
_A_NAME, _A_DISHS_NAME = 0.3, 0.7
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_ONE_ADJECTIVE = re.compile(r"(?:is|are) (?:well |\w+ly )?[\w-]+")
_PLURAL_ALONE = frozenset(
    {"fries", "pants", "jeans", "shorts", "tights", "leggings", "clothes", "grits", "graphics", "acoustics"}
)
# How much a vote for each of these counts. "Good" is the least that anyone said, and "delicious" says what is good.
_APPEAL = {"good": 0.01, "bad": 0.01, "great": 0.4, "delicious": 2}
_SETS = ("set of ", "pair of ", "pack of ")
_KINDS_OF_VENUE = (" restaurant", " hotel", " place", " joint")
# "Try the soup" has no word of praise, and says no more than "good".
_MILD = frozenset({"", "nice", "solid", "cool", "neat", "positive", "worthwhile"})

# A verb, which is empty for "is", and the words after it.
Predicate = tuple[str, str]


class Subject(NamedTuple):
    words: str
    is_plural: bool
    role: Role = Role.PART


class Written(NamedTuple):
    """A sentence in parts."""

    subject: str
    predicates: list[str]
    # Whether the subject is what the item is, and has no article yet.
    is_kind: bool = False
    is_plural: bool = False

    def __str__(self) -> str:
        if not self.is_kind:
            return f"{self.subject} {_joined(self.predicates)}."
        before = [one for one in self.predicates if _ONE_ADJECTIVE.fullmatch(one)]
        adjectives = ", ".join(one.partition(" ")[2] for one in before)
        after = [one for one in self.predicates if one not in before]
        if not before:
            return f"{'These' if self.is_plural else 'This'} {self.subject} {_joined(after)}."
        opening = "They are" if self.is_plural else f"It is {wording.article(adjectives)}"
        return f"{opening} {adjectives} {self.subject}{' that ' * bool(after)}{_joined(after)}."


def subject_for(statements: Sequence[Statement], noun: str = "", is_a_set: bool = False) -> Subject | None:
    """As most people write it. None if it has a word that may be a slip or a person's name.

    `noun` is the item's, and `is_a_set` whether people call it "they".
    """
    by_spelling: dict[str, list[Statement]] = defaultdict(list)
    for one in statements:
        if one.subject:
            by_spelling[one.subject.lower().replace("’", "'")].append(one)
    for spelling in sorted(by_spelling, key=lambda one: (-len(by_spelling[one]), one))[:3]:
        alike, words = by_spelling[spelling], _WORD.findall(spelling)
        roles = Counter(one.role for one in alike)
        is_kind = _names_a_kind(spelling, roles, noun)
        is_name = roles[Role.NAME] > (_A_DISHS_NAME if noun in wording.VENUES else _A_NAME) * len(alike)
        is_name &= singular(spelling) not in wording.GENRES
        role = Role.NAME if is_name else Role.KIND if is_kind else Role.PART
        is_known = all(is_word(word) or capitalised(word) for word in words)
        is_owned = "'" in spelling and not all(is_word(word.partition("'")[0]) for word in words)
        is_owned |= spelling.endswith("'s")
        is_owned |= "'s " in spelling and singular(words[-1]) in wording.VENUES | wording.LODGINGS
        is_spelled = is_known or len({one.person for one in alike}) >= _FEWEST_TO_SPELL
        if words and is_spelled and not is_owned and (is_word(words[-1]) or role != Role.NAME):
            written = _as_written(spelling, alike)
            if role == Role.KIND and " of " not in written and not (is_a_set and _is_plural(spelling, alike)):
                return Subject(re.sub("(?<![A-Z])[a-z]+$|(?<=[A-Z]{2})s$", _as_one, written), False, role)
            return Subject(written, _is_plural(spelling, alike), role)
    return None if by_spelling else Subject("", False)


def _names_a_kind(spelling: str, roles: Counter[int], noun: str) -> bool:
    """Whether it says what the item is, and not what it has."""
    head = singular(spelling).rpartition(" ")[2]
    # Not "it is a good price", nor "it is a padded part of the strap".
    if head in wording.PROPERTIES or (" of " in spelling and not spelling.startswith(_SETS)):
        return False
    is_said_to_be = roles[Role.KIND] > roles[Role.PART] or (head == noun and " " in spelling)
    if noun in wording.VENUES:
        # "This is a great burger" does not make a restaurant one.
        return (is_said_to_be and head in wording.VENUES) or singular(spelling).endswith(_KINDS_OF_VENUE)
    return is_said_to_be or head in wording.GENRES


def _as_one(ending: re.Match[str]) -> str:
    """Of "games", or of the "s" of "RPGs"."""
    return "" if ending[0] == "s" else singular(ending[0])


def _as_written(spelling: str, alike: list[Statement]) -> str:
    """With a capital where the dictionary has one, or where people give this word one and not the whole phrase."""
    typed = [_WORD.findall(one.subject) for one in alike]
    capitals = Counter(word for words in typed if words[-1].islower() for word in words if word.istitle())

    def cased(word: re.Match[str]) -> str:
        return word[0].title() if capitals[word[0].title()] > len(alike) / 2 else _cased(word[0])

    return _WORD.sub(cased, spelling)


def _is_plural(spelling: str, alike: list[Statement]) -> bool:
    numbers = Counter(one.number for one in alike)
    head = _WORD.findall(re.split(r" (?:of|with|in|on) ", spelling)[0])[-1]
    if singular(head) != head and is_word(singular(head)) and not head.endswith("ics"):
        return True
    if abs(numbers[1] - numbers[2]) > 1 and (head.endswith("s") or numbers[1] > numbers[2] or " and " in spelling):
        return numbers[2] > numbers[1]
    # "The look and feel" are two things, but "the soup and salad combo" is one.
    is_a_pair = " and " in spelling and " " not in spelling.rpartition(" and ")[2]
    return (
        (is_a_pair and not numbers[1])
        or singular(head) != head
        or head in _PLURAL_ALONE
        or bool(re.fullmatch("[A-Z]+s", _cased(head)))
    )


def is_well_spelled(predicate: Predicate) -> bool:
    """A word has a capital here only in the name of a place."""
    return all(is_word(word) or capitalised(word) or word.istitle() for word in _WORD.findall(" ".join(predicate)))


def sentence(subject: Subject, predicates: Sequence[Predicate]) -> Written:
    """ "The crust is thin and crisp." With no words for its subject, it is about "It" or "They"."""
    said = [
        _WORD.sub(lambda word: _cased(word[0]), f"{_finite(verb, subject.is_plural)} {words}".strip())
        for verb, words in predicates
    ]
    if subject.role == Role.KIND:
        return Written(subject.words, said, True, subject.is_plural)
    return Written(f"The {subject.words}" if subject.words else "They" if subject.is_plural else "It", said)


def _joined(predicates: Sequence[str]) -> str:
    """Those with one verb share it: "is light and sturdy, and folds up well"."""
    by_verb: dict[str, list[str]] = defaultdict(list)
    for verb, _, rest in (one.partition(" ") for one in predicates):
        by_verb[verb].append(rest)
    parts = [
        f"{verb} {_series(sorted(rests, key=lambda rest: ' ' in rest))}".strip() for verb, rests in by_verb.items()
    ]
    return ", and ".join(parts) if len(parts) == 2 and " and " in parts[0] else _series(parts)


def _series(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def listed(sentences: Sequence[str]) -> str:
    """Several of the writer's sentences as one."""
    *clauses, last = [sentences[0], *(one[0].lower() + one[1:] for one in sentences[1:])]
    return "".join(f"{one.removesuffix('.')}, " for one in clauses) + "and " * bool(clauses) + last


def verdict(statements: Sequence[Statement], polarity: int) -> Predicate:
    """For a point that says only "good" or "bad": the printable word that most of its people chose."""
    printable = wording.PRINTABLE_PRAISE if polarity > 0 else wording.PRINTABLE_BLAME
    chosen = Counter(one.words for one in statements if not one.verb)
    if not any(chosen[word] for word in printable):
        return "", "a weak point" if polarity < 0 else "good" if set(chosen) <= _MILD else "great"
    return "", max(printable, key=lambda word: chosen[word] * _APPEAL.get(word, 1))


def _finite(verb: str, is_plural: bool) -> str:
    denial, _, verb = verb.rpartition(" ")
    if not verb:
        return "are" if is_plural else "is"
    if denial == "not":
        return f"{'do' if is_plural else 'does'} not {verb}"
    return f"{denial} {verb if is_plural else wording.third_person(verb)}".strip()


def _cased(word: str) -> str:
    return word if is_word(word) or word in ("de", "la", "al", "au") else capitalised(word) or word
