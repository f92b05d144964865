"""An item's statements to its points: by aspect, then by what they say of it."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from justirec.aspects.synonyms import sense_of
from justirec.meaning.fitness import unfit
from justirec.points import wording, writing
from justirec.points.citing import evidence_for, quote_among, side_by_side
from justirec.points.echoes import Echoes, terms_of
from justirec.points.editor import diction
from justirec.points.linking import Link
from justirec.points.naming import Naming
from justirec.points.point import Form, ItemPoints, Point, citations
from justirec.points.qualities import Quality, are_opposed, is_bland, paired, qualities_of
from justirec.points.statements import Kind
from justirec.points.subjects import Role
from justirec.points.votes import Electorate, Statement, by_year, count
from justirec.points.writing import Subject
from justirec.text.voices import stable_hash

_MOST_ASPECTS, _PARAPHRASES, _REFERENCES = 120, 30, 30
# Of a part, and of the item as a whole.
_MOST_QUALITIES = {False: 4, True: 12}
_PAIRED_AMONG, _MOST_POINTS = 6, {1: 120, -1: 40}
# With this many reviewers, what only one of them says is kept if little else is said, or several use its words.
_CROWD, _ENOUGH_POINTS, _WELL_KNOWN = 60, 12, 4
# With fewer stars, "next to the station" may be a complaint.
_CONTENT = 4
# Praise must outweigh those who say the opposite by this much.
_MAJORITY = 1.5
# Echoes are counted among so many of the latest reviewers, and so many of their phrases are compared across items.
_MOST_HEARD, _MOST_PHRASES = 150, 400


def points_of(statements: Sequence[Statement]) -> tuple[ItemPoints, dict[str, int]]:
    """With the phrases that its reviewers use most. The result does not depend on the order of the statements."""
    by_kind = defaultdict(list)
    for one in sorted(statements, key=_place):
        by_kind[one.kind].append(one)
    voters = Electorate(by_kind[Kind.REVIEW])
    echoes = Echoes([one.terms for one in voters.content[:_MOST_HEARD]])
    naming = Naming.of(by_kind[Kind.REVIEW], by_kind[Kind.OPINION], echoes)
    sequels = (one._replace(aspect="") for one in by_kind[Kind.SEQUEL] if naming.is_a_kind(one.aspect))
    by_aspect: dict[str, list[Statement]] = defaultdict(list)
    if naming.is_a_lodging:
        by_aspect[sense_of(naming.noun)] += (one for one in by_kind[Kind.NEARBY] if (one.rating or 5) >= _CONTENT)
    for one in (*by_kind[Kind.OPINION], *sequels):
        if one.aspect or not naming.is_a_venue or is_bland(one):
            by_aspect[sense_of(naming.noun if naming.is_the_item(one) else one.aspect)].append(one)

    item, proposals = ItemPoints(voters.size, naming.noun), list[_Proposal]()
    for sense in sorted(by_aspect, key=lambda sense: (-len(by_aspect[sense]), sense))[:_MOST_ASPECTS]:
        if not (said := voters.standing(by_aspect[sense])):
            continue
        names = Counter(one.aspect for one in said if not naming.is_the_item(one))
        is_the_item = sense == sense_of(naming.noun)
        aspect = naming.noun if is_the_item else min(names, key=lambda name: (-names[name], name), default="")
        item.aspects[aspect] = [count(one for one in said if one.polarity == sign) for sign in (1, -1)]
        is_passing = max(item.aspects[aspect]) < 2 and echoes.in_a_row(terms_of(aspect)) < _WELL_KNOWN
        if voters.size >= _CROWD and is_passing and len(proposals) >= _ENOUGH_POINTS:
            continue
        named = naming.called if is_the_item else [one for one in said if one.aspect == aspect]
        if subject := naming.subject_for(named) if aspect else naming.pronoun:
            proposals += _Aspect(aspect, subject, naming, said, voters, echoes, by_aspect).proposals()
    item.points = [point for sign in (1, -1) for point in _leading(proposals, sign, voters.size)]
    item.references = sorted({one.text for one in by_kind[Kind.JUSTIFICATION]}, key=stable_hash)[:_REFERENCES]
    return item, echoes.commonest(_MOST_PHRASES)


def _place(one: Statement) -> tuple:
    return one.time, one.review_id, one.voice, one.start or 0, one.core_end or 0, one.words or ""


class _Proposal(NamedTuple):
    """A point that is still to be written, which is most of the work."""

    aspect: _Aspect
    polarity: int
    named: list[Quality]
    supporters: list[Statement]
    against: list[Statement]
    weight: float


def _leading(proposals: list[_Proposal], polarity: int, reviewers: int) -> list[Point]:
    points: list[Point] = []
    for one in sorted((one for one in proposals if one.polarity == polarity), key=lambda one: -one.weight):
        is_lone = reviewers >= _CROWD and len(points) >= _ENOUGH_POINTS and count(one.supporters) < 2
        if is_lone and (polarity < 0 or min(one.aspect.heard(one.aspect.subject, one.named)[1]) < _WELL_KNOWN):
            continue
        points += filter(None, [one.aspect.written(one)])
        if len(points) == _MOST_POINTS[polarity]:
            break
    return points


@dataclass
class _Aspect:
    name: str
    subject: Subject
    naming: Naming
    said: list[Statement]
    voters: Electorate
    echoes: Echoes
    # The senses of all of the item's aspects.
    senses: Container[str]

    @property
    def is_the_item(self) -> bool:
        return self.name == self.naming.noun

    @property
    def is_a_venue(self) -> bool:
        """A bar may be of salad or of chocolate."""
        return self.name.rpartition(" ")[2] in wording.VENUES - {"bar"}

    def proposals(self) -> Iterator[_Proposal]:
        voters, sides = self.voters, {sign: [one for one in self.said if one.polarity == sign] for sign in (1, -1)}
        qualities = {sign: qualities_of(side) if side else [] for sign, side in sides.items()}
        damned = voters.weight(one for one in sides[-1] if one.words and is_bland(one))
        is_mostly_blamed = voters.weight(sides[1]) <= max(damned, voters.weight(sides[-1]) / 2)
        for sign in (-1,) if is_mostly_blamed else (1, -1):
            for named, supporters in self._candidates(sides[sign], qualities[sign], sign):
                against = _contradicting(named, qualities[-sign], sign) if named else sides[-sign]
                if sign > 0 and not named:
                    against = list(filter(is_bland, against))
                weight, counterweight = voters.weight(supporters), voters.weight(against)
                if sign > 0 and (weight <= _MAJORITY * counterweight or voters.is_overtaken(supporters, self.said)):
                    continue
                # Most things have a few critics. That alone makes no weak point.
                if sign < 0 and not named and _MAJORITY * weight < counterweight:
                    continue
                yield _Proposal(self, sign, named, supporters, against, weight)

    def _candidates(
        self, side: list[Statement], qualities: list[Quality], sign: int
    ) -> Iterator[tuple[list[Quality], list[Statement]]]:
        """What a sentence could name, and who would be behind it. With nothing named, it says "good" or "bad"."""
        if sign > 0:
            # "Crisp" does not say "delicious".
            bland = [one for one in side if is_bland(one)]
            judging = [one for one in bland if one.link != Link.LOOSE] or bland
        else:
            # Any complaint makes a weak point, but "It is disappointing" is no con.
            judging = [] if self.is_the_item else side
        if judging:
            yield [], judging
        sayable = [
            one
            for one in qualities
            if (len(one.statements) > 1 or len(side) < _CROWD / 2)
            and not (sign > 0 and one.words.partition(" ")[0] in wording.NEVER_PRAISE)
            # Not "the crispy duck is crispy".
            and set(terms_of(self.name)).isdisjoint(terms_of(one.words))
            and one.is_sayable(sense_of(f"{one.words} {self.name}") in self.senses)
        ]
        sayable = [one for one in sayable if not any(other.completes(one) for other in sayable)]
        yield from (([one], one.statements) for one in sayable[: _MOST_QUALITIES[self.is_the_item]])
        yield from paired(sayable[:_PAIRED_AMONG]) if len(sayable) > 1 else ()

    def written(self, proposal: _Proposal) -> Point | None:
        """None if it is unfit, or has no evidence that says it plainly and can be shown."""
        _, sign, named, supporters, against, weight = proposal
        plain = [one for one in supporters if one.link != Link.LOOSE]
        predicates = [one.predicate for one in named] or [writing.verdict(plain, sign)]
        # "Very light" is evidence that it is light, and only "a light tablet" that the tablet is.
        is_named = not self.is_the_item or any(self.naming.is_a_kind(one.aspect) for one in plain)
        subject = self.subject if is_named else self.naming.pronoun
        # "The parking lot is huge" is not said of the parking.
        if not self.is_the_item and plain and all(one.aspect != self.name for one in plain):
            subject = writing.subject_for(plain) or subject
        printed = wording.PRICE_PRINTED_AS if sense_of(self.name) == "price" else wording.PRINTED_AS if sign > 0 else {}
        printed = printed | wording.VENUE_PRINTED_AS if self.is_a_venue else printed
        predicates = [(verb, printed.get(words, words)) for verb, words in predicates]
        written, wordings = writing.sentence(subject, predicates), [words or verb for verb, words in predicates]
        if unfit(text := str(written)):
            return None
        if sign < 0 and not named and count(supporters) > 1:
            plain = plain or supporters
        evidence = evidence_for(side_by_side(plain) if len(named) > 1 else plain, [*wordings, subject.words.lower()])
        # The last resort is a reviewer's own sentence, and then several people's praise that has no adjective.
        quote = None if named or evidence or sign < 0 else quote_among(supporters)
        is_last_resort = not evidence
        if is_last_resort and not quote and not named and count(supporters) > 1:
            evidence = evidence_for([one for one in supporters if not one.words], [subject.words.lower()])
        if not evidence and not quote:
            return None
        paraphrases = Counter(f"{one.verb} {one.words}".strip() for one in supporters)
        point = Point(
            quote["text"] if quote else text,
            sign,
            self.name,
            [one.words for one in named],
            [words for words, _ in paraphrases.most_common(_PARAPHRASES)],
            citations([quote] if quote else evidence, by_year(supporters)),
            Form.QUOTE if quote else Form.KIND if subject.role == Role.KIND else Form.PLAIN,
            written.subject,
            written.predicates,
            subject.is_plural,
            *self.heard(subject, named),
            self.is_the_item,
            round(
                self._substance(named, count(supporters))
                * (0.1 if is_last_resort else 0.7 if wordings == ["good"] else 1),
                3,
            ),
            count(supporters),
            count(against),
            round(weight, 3),
            round(self.voters.weight(against), 3),
        )
        point.diction = round(diction(point), 2) if sign > 0 else 0
        return point

    def heard(self, subject: Subject, named: list[Quality]) -> tuple[list[list[str]], list[int]]:
        """A point's `terms` and `echoes`. A quality counts in a sentence that names its aspect."""
        own = () if self.is_the_item else terms_of(subject.words)
        qualities = [terms_of(one.words) for one in named]
        heard = [self.echoes.in_a_row(own) if own else _MOST_HEARD]
        heard += [self.echoes.together((*own[-1:], *terms)) if terms else 0 for terms in qualities]
        return list(map(list, (own, *qualities))), heard

    def _substance(self, named: list[Quality], people: int) -> float:
        """How much a sentence tells a shopper."""
        told = sum(one.substance for one in named)
        is_commonplace = self.is_the_item or self.name in wording.COMMONPLACE
        # "The noodle shop is great" says only that the place is.
        is_commonplace |= self.naming.is_a_venue and self.is_a_venue and self.subject.role != Role.KIND
        # A dish's name is news by itself, and a longer name is more.
        of_subject = 0.03 if is_commonplace else 0.65 if " " in self.name or self.subject.role == Role.KIND else 0.35
        # "The hat is great", from one person, is an aside.
        of_subject /= 2 if of_subject < 0.5 and people < 2 and not named else 1
        value = min(1.0, of_subject + (0.7 if is_commonplace else 0.45) * told**0.6)
        return value * (0.15 if self.subject.role == Role.NAME else 1)


def _contradicting(named: list[Quality], others: list[Quality], sign: int) -> list[Statement]:
    opposed = (other for other in others if any(are_opposed(*(own.words, other.words)[::sign]) for own in named))
    return [one for other in opposed for one in other.statements]
