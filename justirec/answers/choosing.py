"""Choosing among an item's points for one request: by need, by the shop's rules, by taste, and by the slate so far."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from justirec.answers.catalogue import Item
from justirec.answers.composing import LONGEST, SAFE, fits_after, sentence_of, with_others
from justirec.answers.matching import content_words, holds_phrase, meets, names_aspect
from justirec.answers.request import Options
from justirec.answers.tastes import Taste
from justirec.aspects.synonyms import sense_of
from justirec.meaning.exclusions import ruled_out, unwanted
from justirec.meaning.kinds import falls_under
from justirec.points.point import Form, Point
from justirec.points.ranking import SAYS_SOMETHING, Rated
from justirec.results import Answer, Code, Evidence, Highlight, Highlights, Support
from justirec.text.inflection import aspect_name

WRITER = "writer"
_CITED, _HIGHLIGHTS = 3, 5
# A point that is chosen for a taste is at least this likely to be confirmed.
_LIKELY = 0.35
# What is left of a point's merit each time that the slate has been on its aspect.
_REPEAT_DISCOUNT = 0.7
# A taste may put a point in the best one's place if it has this share of its merit. Merit counts to this power.
_WORTH_TRADING, _BY_MERIT = 0.4, 0.1
# Of an item with a crowd of reviewers, one person's complaint is no con.
_CROWD = 30
_BY_COUNT = 0.7
_FIT_FOR_A_LIST = 0.55
# Of each cached item.
_MOST_COMPOSED = 16
_A_RANGE = re.compile(" (list|selection|menu)$")
_REASONS: dict[Code, str] = {
    "unknown_item": "the run has no review of this item",
    "never_mentioned": "this item's reviews do not praise that",
    "mostly_criticised": "this item's reviews mostly criticise {what}: {negative} against {positive}",
    "ruled_out": "all that this item's reviews praise is ruled out by the request",
    "no_praise": "this item's reviews have no praise that can be shown",
}


@dataclass
class Slate:
    """One user's answers so far."""

    taste: Taste
    options: Options
    sentences: set[str] = field(default_factory=set)
    aspects: Counter[str] = field(default_factory=Counter)

    def answer(self, item_id: str, item: Item | None) -> tuple[Answer, list[Point]]:
        """The answer, and the points that the request allows, with the answer's own first."""
        if item is None:
            return refusal(item_id, "unknown_item"), []
        asked = [one for one in item.pros if self._is_asked_for(one.point, item)] if self._is_narrow else item.pros
        allowed = [one for one in asked if self._is_allowed(one.point)] if self._has_rules else asked
        if not allowed:
            return self._why_not(item_id, item, bool(asked)), []
        ranked = sorted(allowed, key=self._place_in_the_slate) if self.sentences else allowed
        lead, because = self._personal(ranked, item) or (ranked[0], None)
        said, shown = self._composed(lead, ranked[0], allowed, item)
        points = [lead.point, *(one.point for one in ranked if one is not lead)]
        self.sentences.update([shown.text, lead.point.text])
        self.aspects[sense_of(lead.point.aspect)] += 1
        rest = (one for one in _on_distinct_aspects([*said, *points]) if one not in said)
        others = islice(rest, self.options.alternatives)
        answer = Answer(
            item_id,
            shown.text,
            "quote" if lead.point.form == Form.QUOTE else "generated",
            shown.aspect,
            None if lead.point.form == Form.QUOTE else WRITER,
            shown.support,
            list(shown.evidence),
            because=self.options.need or because,
            alternatives=[highlight(other, item) for other in others],
        )
        return answer, points

    def _composed(self, lead: Rated, first: Rated, allowed: list[Rated], item: Item) -> tuple[list[Point], Highlight]:
        """Most requests set no rule, and then an item gives the same few sentences again and again."""
        kept = item.composed if allowed is item.pros else {}
        key = id(lead), id(first)
        if not (found := kept.get(key)):
            said = with_others(lead, first, allowed, self._longest, item.stored.reviewers)
            found = said, _as_one(said, item)
            if len(kept) < _MOST_COMPOSED:
                kept[key] = found
        return found

    def rules_out(self, text: str) -> bool:
        return any(falls_under(term, text) or holds_phrase(text, term) for term in self._avoided)

    @cached_property
    def _avoided(self) -> list[str]:
        asked = [term for one in self.options.avoid for term in (one, *ruled_out(f"I avoid {one}")) if term.strip()]
        return list(dict.fromkeys([*asked, *self.taste.avoids, *unwanted(self.options.need or "")]))

    @cached_property
    def _is_narrow(self) -> bool:
        return bool(self.options.aspect or self.options.need)

    @cached_property
    def _has_rules(self) -> bool:
        return bool(self._avoided or self.options.max_chars or self.options.min_support > 1)

    def _is_asked_for(self, point: Point, item: Item) -> bool:
        aspect, need = self.options.aspect, self.options.need
        if aspect and not (
            names_aspect(aspect_name(aspect), point.aspect)
            or (" " in aspect.strip() and meets(aspect, point, item.stored.noun))
        ):
            return False
        return not need or meets(need, point, item.stored.noun)

    def _is_allowed(self, point: Point) -> bool:
        fits = len(point.text) <= (self.options.max_chars or len(point.text))
        return fits and point.people >= self.options.min_support and not self.rules_out(point.text)

    def _place_in_the_slate(self, one: Rated) -> tuple[bool, float]:
        repeats = self.aspects.get(sense_of(one.point.aspect), 0)
        return one.point.text in self.sentences, -one.merit * _REPEAT_DISCOUNT**repeats

    def _personal(self, ranked: list[Rated], item: Item) -> tuple[Rated, str] | None:
        """The point that this user cares most about, with their words. A much weaker one needs the best beside it."""
        best, found = ranked[0], []
        for one in ranked if self.taste.reviews else ():
            is_confirmed = one.confirmed >= _LIKELY or item.stored.reviewers < _CROWD
            is_sound = (
                is_confirmed and one.point.substance >= SAYS_SOMETHING and one.printable >= min(SAFE, best.printable)
            )
            pull = is_sound and one.point.text not in self.sentences and self.taste.pull(one.point, item.stored)
            if pull and (one.merit >= _WORTH_TRADING * best.merit or fits_after([one], best, self._longest)):
                found.append((pull[0] * one.merit**_BY_MERIT, one, pull[1]))
        return max(found, key=lambda entry: entry[0])[1:] if found else None

    @cached_property
    def _longest(self) -> int:
        """Of a sentence of several points. One on an aspect or a need keeps to that."""
        return 0 if self._is_narrow else min(LONGEST, self.options.max_chars or LONGEST)

    def _why_not(self, item_id: str, item: Item, is_ruled_out: bool) -> Answer:
        if is_ruled_out:
            return refusal(item_id, "ruled_out")
        asked = self.options.aspect or self.options.need
        words = content_words(asked or "")
        names = {
            " ".join(words[first:last]) for first in range(len(words)) for last in range(first + 1, len(words) + 1)
        }
        counts = [
            people
            for aspect, people in item.stored.aspects.items()
            if not asked or any(names_aspect(name, aspect) for name in names)
        ]
        praise, blame = (sum(people[side] for people in counts) for side in (0, 1))
        if blame and blame >= praise:
            return refusal(item_id, "mostly_criticised", Support(praise, blame), what="that" if asked else "it")
        return refusal(item_id, "never_mentioned" if asked and not (praise and self.options.aspect) else "no_praise")


def refusal(item_id: str, code: Code, support: Support | None = None, what: str = "") -> Answer:
    support = support or Support()
    reason = _REASONS[code].format(what=what, positive=support.positive, negative=support.negative)
    return Answer(item_id, None, "none", support=support, reason=reason, code=code)


def highlight(point: Point, item: Item) -> Highlight:
    """A point as it is shown."""
    sides = (point.people, point.opponents)[:: point.polarity]
    cited, years = point.cited()
    evidence = [Evidence(**one) for one in cited[:_CITED]]
    support = Support(*sides, *item.stored.aspects[point.aspect])
    return Highlight(point.text, point.aspect or None, support, evidence, years)


def highlights(item_id: str, item: Item | None, count: int = _HIGHLIGHTS) -> Highlights:
    if item is None:
        return Highlights(item_id, code="unknown_item")
    cons = (point for point in _by_complainers(item) if point.people > 1 or item.stored.reviewers < _CROWD)
    # A list is read by its counts, so they weigh more than in an answer.
    sound = [one for one in item.pros if one.printable >= _FIT_FOR_A_LIST] or item.pros[:1]
    pros = (one.point for one in sorted(sound, key=lambda one: -one.merit * one.point.people**_BY_COUNT))
    sides = (islice(_on_distinct_aspects(side), count) for side in (pros, cons))
    shown = ([highlight(point, item) for point in side] for side in sides)
    return Highlights(item_id, next(shown), next(shown), item.stored.reviewers)


def _as_one(points: list[Point], item: Item) -> Highlight:
    """Of several points, the support is that of the weakest."""
    shown = [highlight(point, item) for point in points]
    if len(shown) == 1:
        return shown[0]
    two_each = (one for at in (0, 1) for part in shown for one in part.evidence[at : at + 1])
    support = min((part.support for part in shown), key=lambda one: one.positive)
    return Highlight(sentence_of(points), shown[0].aspect, support, list(dict.fromkeys(two_each)))


def _by_complainers(item: Item) -> list[Point]:
    """The cons, by how many complain of each aspect; and within one, its most telling complaint first."""

    def voices(point: Point) -> float:
        praised, blamed = item.stored.aspects[point.aspect]
        return point.people if point.is_of_the_item else blamed * (blamed / (praised + blamed)) ** 0.5

    return sorted(item.cons, key=lambda point: -voices(point))


def _on_distinct_aspects(points: Iterable[Point]) -> Iterator[Point]:
    """The first on each aspect, where "dates" and "stuffed dates" are one. The item as a whole may have several."""
    kept: list[Point] = []
    for point in points:
        if not any(_repeats(point, other) for other in kept):
            kept.append(point)
            yield point


def _repeats(point: Point, other: Point) -> bool:
    if point.form == other.form == Form.KIND:
        return True
    if point.is_of_the_item and other.is_of_the_item:
        return not point.qualities or not set(point.qualities).isdisjoint(other.qualities)
    shorter, longer = sorted((_A_RANGE.sub("", one.aspect).split() for one in (point, other)), key=len)
    # A "deep dish" is a "deep dish pizza", and "oxtail fries" are "oxtail chili fries". "Chicken" is no "chicken soup".
    return bool(shorter) and set(shorter) <= set(longer) and (len(shorter) > 1 or shorter[0] == longer[-1])
