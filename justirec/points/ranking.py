"""How telling a point is: it says something, other reviewers would confirm it, and it is not true of similar items."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from justirec.aspects.synonyms import sense_of
from justirec.points.point import ItemPoints, Point
from justirec.points.wording import MANNERS

# An item with few reviewers has, in effect, this many more who say nothing.
_SILENT_REVIEWERS = 20
# Nobody reads more reviews than this, so a rarer point is not confirmed however many say it in all.
_REVIEWS_READ = 150
# With fewer reviewers than this, counts say less and less of what others would confirm.
_CROWD, _LEAST_TRUST = 30, 0.2
# The least power of how far a point sets its item apart. Where few speak, the rarest point is mostly an odd one.
_LEAST_APART = 0.6
# The first voice for a phrase may well be chance. Each further one makes it this much likelier to be heard again.
_BY_CHANCE, _BY_A_VOICE = 0.3, 0.35
# An item is compared with so many others. Their odds of having one of its phrases are this many times any item's, and
# grow by this power of the people who use it.
_RIVALS, _LIKENESS, _BY_USERS = 4, 14, 0.3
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
# What is left of one person's point, if nobody else has judged its subject, or has said so of it.
_UNHEARD_OF = 0.6
# It takes one supporter in so many reviewers for a point to be half sound, however well known its words are.
_REVIEWERS_A_VOICE = 100

# By key, a sum over all items.
Background = Mapping[str, float]
ALL_ITEMS = ""
_LEADS = MANNERS | {"not", "never", "too", "have"}


class Rated(NamedTuple):
    point: Point
    merit: float
    # How good a reason it would be, if it were sure and true of this item alone.
    worth: float = 1
    # The chances that more reviews of the item would say it, and that those of a similar item would.
    confirmed: float = 1
    shared: float = 0


def shares_of(item: ItemPoints, phrases: Mapping[str, int]) -> dict[str, float]:
    """An item's part in the `Background`. `phrases` has the people who use each."""
    shares = defaultdict(float, {ALL_ITEMS: item.reviewers / (item.reviewers + _SILENT_REVIEWERS)})
    shares.update({_phrase_key(phrase): _heard_again(people) for phrase, people in phrases.items()})
    for aspect, people in item.aspects.items():
        shares[aspect_key(aspect)] += sum(people) / (item.reviewers + _SILENT_REVIEWERS)
    for point in item.points:
        if len(point.qualities) == 1:
            shares[_tone_key(point.qualities[0], point.polarity)] += _confirmed(item, point.people)
            for words in point.paraphrases[:3] * (point.polarity > 0):
                shares[_point_key(point.aspect, words)] += _confirmed(item, point.people)
    return {key: share for key, share in shares.items() if share}


def rated(point: Point, item: ItemPoints, background: Background) -> Rated:
    """For a point of praise."""
    own, (named, *said) = _confirmed(item, point.people), point.echoes
    # The chances, here and for a similar item, that reviews name its subject, and then say each of its qualities.
    confirmed, shared = max(own, _heard_again(named)), _elsewhere(point.terms[0], named, background)
    if not point.qualities:
        confirmed, shared = max(own, confirmed * _PRAISED_IF_NAMED), shared * _PRAISED_IF_NAMED
    is_new = False
    for quality, terms, users in zip(point.qualities, point.terms[1:], said, strict=True):
        paired = max(0, background.get(_point_key(point.aspect, quality), 0) - own)
        worded = _elsewhere(terms, users, background) * (1 if point.is_of_the_item else _SAID_OF_IT)
        confirmed *= _IN_OTHER_WORDS + (1 - _IN_OTHER_WORDS) * max(own, _heard_again(users))
        shared *= _IN_OTHER_WORDS + (1 - _IN_OTHER_WORDS) * max(worded, _among_rivals(paired, 1, background))
        is_new |= paired < 1e-4 and users < 2 and len(terms) == 1
    confirmed *= point.weight / (point.weight + point.counterweight)
    shared = _ANYWAY + (1 - _ANYWAY) * shared
    worth = _worth(point, item, background) * (_UNHEARD_OF if is_new and point.people == 1 else 1)
    return Rated(point, worth * telling(confirmed, shared, item.reviewers), worth, confirmed, shared)


def telling(confirmed: float, shared: float, reviewers: int) -> float:
    """The chance that a sentence is confirmed and that at most one similar item shares it, as far as counts can say."""
    alone = (1 - shared) ** _RIVALS + _RIVALS * shared * (1 - shared) ** (_RIVALS - 1)
    trust = _LEAST_TRUST + (1 - _LEAST_TRUST) * min(1, reviewers / _CROWD) ** 4
    return confirmed**trust * (_COMMON * (2 - shared) + (1 - 2 * _COMMON) * alone) ** max(trust, _LEAST_APART)


def aspect_key(aspect: str) -> str:
    return sense_of(aspect) or "it"


def _worth(point: Point, item: ItemPoints, background: Background) -> float:
    (praised, blamed), reviewers = item.aspects[point.aspect], item.reviewers
    agreement, freshness = (praised + 1) / (praised + blamed + 1), (point.weight / point.people) ** 0.5
    named, said = (min(1, max(point.people, users) / reviewers) for users in (point.echoes[0], min(point.echoes)))
    # What one or two people say is more likely to be meant as praise if others use the word so.
    own = _confirmed(item, point.people)
    tone = min((_tone(one, own, background) for one in point.qualities), default=1) ** (2 / point.people**2)
    # One person's name for a thing, which nobody else has judged in any item, is often a misreading or an odd detail.
    others = background.get(aspect_key(point.aspect), 0) - (praised + blamed) / (reviewers + _SILENT_REVIEWERS)
    if praised < 2 and not point.is_of_the_item:
        tone *= _UNHEARD_OF ** ((others < 1e-4) + (point.echoes[0] < 2) + (not point.qualities) / 2)
    soundness = (point.people / (point.people + reviewers / _REVIEWERS_A_VOICE)) ** 0.7
    return point.substance * soundness * agreement * freshness * (named * said) ** _BY_PROMINENCE * tone


def _elsewhere(terms: list[str], users: int, background: Background) -> float:
    """The chance that a similar item's reviews have a phrase, or at least its words. So many `users` have it here."""
    own = _heard_again(users) * (users > 1)

    def chance(phrase: str) -> float:
        return _among_rivals(max(0, background.get(_phrase_key(phrase), 0) - own) + _BY_CHANCE, users, background)

    scattered = math.prod(map(chance, terms))
    in_a_row = min((chance(" ".join(pair)) for pair in pairwise(terms)), default=scattered)
    return max(_SCATTERED * scattered + (1 - _SCATTERED) * in_a_row, _LONE_WORDS * (users < 2))


def _among_rivals(items: float, users: int, background: Background) -> float:
    odds = _LIKENESS * items / max(background.get(ALL_ITEMS, 0), _FEWEST_ITEMS) * min(max(1, users), 10) ** _BY_USERS
    return odds / (1 + odds)


def _confirmed(item: ItemPoints, people: float) -> float:
    return _heard_again(people * min(1, _REVIEWS_READ / item.reviewers))


def _heard_again(people: float) -> float:
    return 1 - math.exp(-_BY_A_VOICE * max(people / 2, people - _BY_CHANCE))


def _tone(quality: str, own: float, background: Background) -> float:
    """The share of praise in what other items' reviews say with a quality's first word. It is low if they never do."""
    praise, blame = max(0, background.get(_tone_key(quality, 1), 0) - own), background.get(_tone_key(quality, -1), 0)
    return (praise + 0.25) / (praise + 2 * blame + 0.6)


def _phrase_key(phrase: str) -> str:
    return f"~{phrase}"


def _point_key(aspect: str, quality: str) -> str:
    return f"{sense_of(aspect)}:{quality}"


def _tone_key(quality: str, polarity: int) -> str:
    """By "easy" for "easy to read", and by both words of "well made" and "not sticky"."""
    first, *rest = quality.replace("-", " ").split()
    return " ".join([f"{polarity:+}", first, *rest[: first in _LEADS]])
