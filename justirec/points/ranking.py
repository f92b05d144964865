"""How telling a point is: it says something, other reviewers would confirm it, and it is not true of similar items."""

import math
from itertools import pairwise
from typing import NamedTuple

from justirec.points.editor import printable
from justirec.points.point import ItemPoints, Point
from justirec.points.shares import (
    ALL_ITEMS,
    BY_CHANCE,
    Background,
    heard_again,
    phrase_key,
    point_key,
    said_again,
    tone_key,
)

# A point with less substance says little more than "good", however rare its words are.
SAYS_SOMETHING = 0.24
# With fewer reviewers than this, counts say less and less of what others would confirm.
_CROWD, _LEAST_TRUST = 30, 0.2
# The least power of how far a point sets its item apart. Where few speak, the rarest point is mostly an odd one.
_LEAST_APART = 0.6
# An item is compared with so many others. Their odds of having one of its phrases are this many times any item's, and
# grow by this power of the people who use it.
_RIVALS, _LIKENESS, _BY_USERS = 4, 12, 0.3
# The chances that reviews bear out a sentence in other words: at all, and its quality once they name its subject.
_ANYWAY, _IN_OTHER_WORDS = 0.08, 0.45
# One person's rare words set no item apart, so they count as at least this likely elsewhere.
_LONE_WORDS = 0.45
# How often the words of a phrase pass for it when they are apart.
_SCATTERED = 0.6
# The chances that reviews which name a thing praise it, and that a word which they use is said of it.
_PRAISED_IF_NAMED, _SAID_OF_IT = 0.9, 0.9
# A corpus counts as this many items at least, so that what two of its few share is not taken for a commonplace.
_FEWEST_ITEMS = 60
# What is left of a point that is true of every item.
_COMMON = 0.03
# The power of the shares of reviewers who say it and who name its aspect: a signature dish beats an odd detail.
_BY_PROMINENCE = 0.1
# The power of the chance that an editor would print a point; and that of its people, by which any doubt shrinks.
_BY_EDITOR, _BY_AGREEMENT = 5, 0.7
# A lower tone is that of a word which other reviews mostly complain with.
_MOSTLY_BLAME = 0.08
# It takes one supporter in so many reviewers for a point to be half sound, however well known its words are.
_REVIEWERS_A_VOICE = 100


class Rated(NamedTuple):
    point: Point
    merit: float
    # How good a reason it would be, if it were sure and true of this item alone.
    worth: float = 1
    # The chances that more reviews of the item would say it, and that those of a similar item would.
    confirmed: float = 1
    shared: float = 0
    # The chance that an editor would let it stand.
    printable: float = 1


def rated(point: Point, item: ItemPoints, background: Background) -> Rated:
    """For a point of praise."""
    own, (named, *said) = said_again(item, point.people), point.echoes
    # The chances, here and for a similar item, that reviews name its subject, and then say each of its qualities.
    confirmed, shared = max(own, heard_again(named)), _elsewhere(point.terms[0], named, background)
    if not point.qualities:
        confirmed, shared = max(own, confirmed * _PRAISED_IF_NAMED), shared * _PRAISED_IF_NAMED
    for quality, terms, users in zip(point.qualities, point.terms[1:], said, strict=True):
        paired = max(0, background.get(point_key(point.aspect, quality), 0) - own)
        worded = _elsewhere(terms, users, background) * (1 if point.is_of_the_item else _SAID_OF_IT)
        confirmed *= _IN_OTHER_WORDS + (1 - _IN_OTHER_WORDS) * max(own, heard_again(users))
        shared *= _IN_OTHER_WORDS + (1 - _IN_OTHER_WORDS) * max(worded, _among_rivals(paired, 1, background))
    confirmed *= point.weight / (point.weight + point.counterweight)
    shared = _ANYWAY + (1 - _ANYWAY) * shared
    # What one or two people say is more likely to be meant as praise if others use the word so.
    tone = min((_tone(one, own, background) for one in point.qualities), default=1) ** (2 / point.people**2)
    fit = printable(point, item, background) ** (point.people**-_BY_AGREEMENT)
    worth = _worth(point, item) * tone * fit**_BY_EDITOR
    merit = worth * telling(confirmed, shared, item.reviewers) * min(1, point.substance / SAYS_SOMETHING)
    return Rated(point, merit, worth, confirmed, shared, fit * (tone >= _MOSTLY_BLAME))


def telling(confirmed: float, shared: float, reviewers: int) -> float:
    """The chance that a sentence is confirmed and that at most one similar item shares it, as far as counts can say."""
    alone = (1 - shared) ** _RIVALS + _RIVALS * shared * (1 - shared) ** (_RIVALS - 1)
    trust = _LEAST_TRUST + (1 - _LEAST_TRUST) * min(1, reviewers / _CROWD) ** 4
    return confirmed**trust * (_COMMON * (2 - shared) + (1 - 2 * _COMMON) * alone) ** max(trust, _LEAST_APART)


def _worth(point: Point, item: ItemPoints) -> float:
    (praised, blamed), reviewers = item.aspects[point.aspect], item.reviewers
    agreement, freshness = (praised + 1) / (praised + blamed + 1), (point.weight / point.people) ** 0.5
    named, said = (min(1, max(point.people, users) / reviewers) for users in (point.echoes[0], min(point.echoes)))
    soundness = (point.people / (point.people + reviewers / _REVIEWERS_A_VOICE)) ** 0.7
    return point.substance * soundness * agreement * freshness * (named * said) ** _BY_PROMINENCE


def _elsewhere(terms: list[str], users: int, background: Background) -> float:
    """The chance that a similar item's reviews have a phrase, or at least its words. So many `users` have it here."""
    own = heard_again(users) * (users > 1)

    def chance(phrase: str) -> float:
        return _among_rivals(max(0, background.get(phrase_key(phrase), 0) - own) + BY_CHANCE, users, background)

    scattered = math.prod(map(chance, terms))
    in_a_row = min((chance(" ".join(pair)) for pair in pairwise(terms)), default=scattered)
    return max(_SCATTERED * scattered + (1 - _SCATTERED) * in_a_row, _LONE_WORDS * (users < 2))


def _among_rivals(items: float, users: int, background: Background) -> float:
    odds = _LIKENESS * items / max(background.get(ALL_ITEMS, 0), _FEWEST_ITEMS) * min(max(1, users), 10) ** _BY_USERS
    return odds / (1 + odds)


def _tone(quality: str, own: float, background: Background) -> float:
    """The share of praise in what other items' reviews say with a quality's first word. It is low if they never do."""
    praise, blame = max(0, background.get(tone_key(quality, 1), 0) - own), background.get(tone_key(quality, -1), 0)
    return (praise + 0.25) / (praise + 2 * blame + 0.6)
