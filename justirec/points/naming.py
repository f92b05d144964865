"""What reviewers call an item as a whole: "pedal", "strings", "hotel"."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from justirec.points import wording, writing
from justirec.points.echoes import Echoes, terms_of
from justirec.points.subjects import Role
from justirec.points.votes import Statement, distinct
from justirec.points.writing import Subject

# The item's noun is used by this share of the reviewers who use any, and by two of them.
_AGREED, _ALSO_AGREED = 0.35, 0.1


@dataclass(frozen=True)
class Naming:
    # Empty if they do not agree on one.
    noun: str
    # The statements that call it so.
    called: list[Statement]
    # "It" or "They".
    pronoun: Subject
    # The other nouns that many use for it: an "ipad" is a "tablet" too.
    aliases: frozenset[str] = frozenset()
    # Whether people stay there.
    is_a_lodging: bool = False

    @classmethod
    def of(cls, reviews: list[Statement], opinions: list[Statement], echoes: Echoes) -> Self:
        """Going by "this pedal", and by "it is a fine pedal"."""
        votes = Counter(one.aspect for one in distinct(reviews) if one.aspect)
        kinds = (one.aspect.rpartition(" ")[2] for one in distinct(one for one in opinions if one.role == Role.KIND))
        votes.update(noun for noun in kinds if noun not in wording.NOT_THE_ITEM and noun in votes)
        noun, numbers = _agreed(votes, echoes, len(reviews)), Counter(one.number for one in reviews)
        # A review's number is that of all its pronouns, and says nothing of this noun.
        called = [one._replace(number=0) for one in reviews if one.aspect == noun]
        subject = writing.subject_for(called) if noun else None
        is_stayed_at = echoes.in_a_row(("stay",)) >= _AGREED * len(reviews) and echoes.in_a_row(("location",)) > 0
        is_a_lodging = is_stayed_at or noun in wording.LODGINGS
        # In the reviews of a venue, "this burger" is a dish.
        is_a_venue = noun in wording.VENUES if subject else not wording.VENUES.isdisjoint(votes)
        others = {
            name for name, users in votes.items() if users >= max(1 + bool(subject), _ALSO_AGREED * votes.total())
        }
        aliases = wording.LODGINGS | {"place"} if is_a_lodging else frozenset(() if is_a_venue else others)
        if subject:
            return cls(noun, called, Subject("", subject.is_plural), aliases, is_a_lodging)
        return cls("", [], Subject("", numbers[2] > 2 * numbers[1] + 1), aliases, is_a_lodging)

    def subject_for(self, statements: list[Statement]) -> Subject | None:
        """Of a "card game", in the reviews of what someone calls a game, the item is one."""
        head = statements[0].aspect.rpartition(" ")[2] if statements else ""
        return writing.subject_for(statements, head if head in self.aliases else self.noun, self.pronoun.is_plural)

    @property
    def is_a_venue(self) -> bool:
        return self.noun in wording.VENUES

    def is_the_item(self, one: Statement) -> bool:
        """Also under its maker's name: "the Acme tablet"."""
        is_named = one.aspect in ("", self.noun) or one.aspect in self.aliases
        is_named |= one.aspect in wording.ANY_ITEM and not self.is_a_venue
        return is_named or (self.is_a_kind(one.aspect) and one.subject[0].isupper())

    def is_a_kind(self, aspect: str) -> bool:
        """As "music stand" is, of a stand, and the noun itself."""
        return bool(self.noun) and aspect.rpartition(" ")[2] == self.noun


def _agreed(votes: Counter[str], echoes: Echoes, reviews: int) -> str:
    """The noun that most people call it, or nothing if they are too few."""
    noun = min(votes, key=lambda name: (-votes[name], -echoes.in_a_row(terms_of(name)), name), default="")
    if noun in wording.VENUES:
        # "This place" and "this restaurant" agree.
        return noun if sum(votes[name] for name in wording.VENUES) >= _AGREED * votes.total() else ""
    is_common = votes[noun] > 1 or echoes.in_a_row(terms_of(noun)) >= max(3, _AGREED * reviews)
    return noun if is_common and votes[noun] >= _AGREED * votes.total() else ""
