"""The sentences that an item's reviews support on one aspect. A generator may say these, and nothing else."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from justirec.aspects.inflection import plain, singular
from justirec.aspects.wordlists import NEGATORS
from justirec.generators.examples import Row
from justirec.grounding.quotes import can_be_shown
from justirec.text.vocabulary import lower_tokens

# One reviewer alone would be a quote in other words.
FEWEST_REVIEWERS = 2

Words = tuple[str, ...]

_BE = {"is": "is", "was": "is", "are": "are", "were": "are"}
# Dropping one of these never makes a claim stronger.
_STRESS = {"very", "really", "so", "super", "extremely", "incredibly", "absolutely", "truly", "just", "also", "always"}
_STRESS |= {"still", "definitely"}
_DETERMINERS = {"the", "their", "this", "these", "its"}
_LISTING = {"and", ","}
_ENDS = _LISTING | {".", "!", "-", ";", "with"}
_BEFORE_A_SUBJECT = _LISTING | {"", "-", "overall", "but"}
_BEFORE_AN_OPINION = _BEFORE_A_SUBJECT | {"a", "an", "with", "have", "has", "had"}
_BLAND = {"good", "great", "nice", "amazing", "excellent", "awesome", "fantastic", "wonderful", "perfect", "best"}
_BLAND |= {"incredible", "outstanding", "superb", "solid", "terrific", "phenomenal", "fabulous", "lovely", "cool"}
_BLAND |= {"exceptional", "stellar", "top", "notch", "top-notch", "a", "the", "to", "die", "for", "spot", "on"}
_BLAND |= {"spectacular", "fab", "brilliant", "marvelous"}
_NEARLY_BLAND = {"delicious", "tasty", "yummy", "delish"}
_FAINT = {"pretty", "quite", "fairly", "decent", "ok", "okay", "fine", "alright", "little", "bit", "enough", "better"}
# These point at something that the sentence would not show.
_COMPARING = {"as", "than", "more", "less", "like", "too", "similar", "same", "equally"}
_DANGLING = _COMPARING | {"it", "they", "them", "you", "your", "that", "this", "these", "there", "here"}
_DANGLING |= {"one", "all", "both"}
_LONGEST_PHRASE, _CITED = 5, 3


@dataclass(frozen=True)
class Claim:
    words: Words
    # A few that together say all of it.
    supporters: list[Row]
    # About how many things it says beyond "it is good".
    substance: float
    reviewers: int

    def __add__(self, other: "Claim") -> "Claim":
        rows = _distinct(*self.supporters[:2], *other.supporters[:2])
        return Claim(
            (*self.words, ",", "and", *other.words),
            rows,
            self.substance + other.substance,
            min(self.reviewers, other.reviewers),
        )


def claims(aspect: str, praise: Sequence[Row], opinions: frozenset[str]) -> list[Claim]:
    """Of the form "the ASPECT is X" or "the ASPECT is X and Y", those that say most first.

    `praise` holds justifications that praise the aspect, and `opinions` the corpus's words of praise. Two reviewers
    must each have said X of the aspect, and two Y. One must have said both, so that the two fit together.
    """
    subject = tuple(map(singular, lower_tokens(aspect)))
    said: dict[Words, dict[object, Row]] = defaultdict(dict)
    together: dict[tuple[Words, Words], Row] = {}
    openings = Counter[Words]()
    for row in praise:
        for opening, phrases in _statements(subject, row["text"], opinions):
            openings[opening] += bool(opening)
            for phrase in phrases:
                said[phrase].setdefault(row["user_id"] or row["voice"], row)
            for pair in pairwise(phrases):
                together.setdefault(pair, row)
    # The subject and its verb as reviewers most often write them: "strings are", not "string is".
    if not (opening := max(+openings, key=openings.__getitem__, default=())):
        return []
    shared = {phrase: list(rows.values()) for phrase, rows in said.items() if len(rows) >= FEWEST_REVIEWERS}
    shared = {phrase: rows for phrase, rows in shared.items() if _FAINT.isdisjoint(phrase)}
    found = [
        Claim(("the", *opening, *phrase), rows[:_CITED], _substance(phrase), len(rows))
        for phrase, rows in shared.items()
    ]
    for (first, second), row in together.items():
        substance = _substance(first) + _substance(second)
        if first in shared and second in shared and set(first).isdisjoint(second) and substance > 1:
            cited = _distinct(row, *(next(one for one in shared[part] if one is not row) for part in (first, second)))
            reviewers = min(len(shared[first]), len(shared[second]))
            found.append(Claim(("the", *opening, *first, "and", *second), cited, substance, reviewers))
    found = [claim for claim in found if can_be_shown(" ".join(claim.words))]
    return sorted(found, key=lambda claim: (-claim.substance, -claim.reviewers, claim.words))


def _distinct(*rows: Row) -> list[Row]:
    return list({(row["voice"], row["start"]): row for row in rows}.values())


def gist(sentence: str) -> Words:
    """A sentence in the form of a claim's words."""
    return tuple(_BE.get(word, word) for word in lower_tokens(sentence))


def _substance(phrase: Words) -> float:
    return max(0 if word in _BLAND else 0.4 if word in _NEARLY_BLAND else 1 for word in phrase)


def _statements(subject: Words, text: str, opinions: frozenset[str]) -> Iterator[tuple[Words, list[Words]]]:
    """What a justification says of the subject: its spelling with its verb, if there is one, and the phrases."""
    words = [word for word in lower_tokens(text) if word not in _STRESS]
    if not NEGATORS.isdisjoint(map(plain, words)):
        return
    words, size = ["", "", *words, ".", "."], len(subject)
    for at in range(2, len(words) - size):
        if tuple(map(singular, words[at : at + size])) != subject:
            continue
        after = at + size + (words[at + size] == "here")
        # Only the subject itself: "the veggie burger is dry" says nothing of the burger.
        opens = words[at - 1 - (words[at - 1] in _DETERMINERS)] in _BEFORE_A_SUBJECT
        verb, paired = _BE.get(words[after]), words[at - 1] == "and" and words[at - 2] not in opinions
        # "Food and wine were great" praises wine, but is no model for its verb; "mac and cheese is" is one dish.
        if verb and opens and not (paired and verb == "is"):
            yield () if paired else (*words[at : at + size], verb), _listed(words[after + 1 :], opinions)
        elif words[after] in _ENDS and words[at - 1] in opinions and words[at - 2] in _BEFORE_AN_OPINION:
            yield (), [(words[at - 1],)]


def _listed(words: list[str], opinions: frozenset[str]) -> list[Words]:
    """ "hot, fresh and well seasoned and the bread..." gives its first three."""
    phrases: list[Words] = []
    while words:
        end = next(place for place, word in enumerate(words) if word in _ENDS)
        phrase = tuple(words[:end])
        # A later phrase must end in praise, or it may be the next clause: "hot and great service".
        fits = bool(phrase) and (phrase[-1] in opinions or (not phrases and not opinions.isdisjoint(phrase)))
        if phrase and not (fits and end <= _LONGEST_PHRASE and _DANGLING.isdisjoint(phrase)):
            break
        if phrases and not _BE.keys().isdisjoint(phrase):
            break
        # Without what follows it, "good with fries" would be another claim.
        if phrase and words[end] != "with" and not (phrases and end > 2):
            phrases.append(phrase)
        if words[end] not in _LISTING:
            break
        words = words[end + 1 :]
    return phrases
