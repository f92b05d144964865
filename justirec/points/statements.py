"""A shard's part in the points and the tastes: one row for each thing that a review says."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.meaning.dictionary import capitalised
from justirec.meaning.exclusions import CUES, ruled_out
from justirec.points import wording
from justirec.points.echoes import terms_by_review
from justirec.points.linking import Link
from justirec.points.nearness import nearby
from justirec.points.phrasing import predicates
from justirec.points.said import Said
from justirec.points.subjects import (
    is_about_the_item,
    is_anothers,
    number_of,
    opening_of,
    pronoun_for,
    role_of,
    said_to_be,
    subject_of,
)
from justirec.points.text import Text
from justirec.store import schemas
from justirec.text.inflection import aspect_name, singular
from justirec.text.parse import Parse, Tag
from justirec.text.voices import letters, stable_hash

# Two strangers do not write a sentence of this many letters alike.
_LONG_ENOUGH_TO_REPEAT = 25
# An opinion that the model is less sure of than this is counted, but is never a sentence's only ground.
_SURE = 0.4
_NO_PARTS = wording.DELIVERY | wording.MATTERS
_NO_KINDS = wording.NO_ASPECTS | wording.STAND_INS
_OF_THE_REVIEW = {"review_id", "user_id", "item_id", "voice", "rating", "time"}
_OWN = pa.schema([("row", pa.int32()), *(one for one in schemas.STATEMENTS if one.name not in _OF_THE_REVIEW)])
Row = dict[str, Any]


class Kind(StrEnum):
    # One a review, with the `subject` that it calls the item, as in "this pedal", and all its `terms`.
    REVIEW = "review"
    OPINION = "opinion"
    # An opinion of "it", which is the item's if the `aspect` that was named just before is the item.
    SEQUEL = "sequel"
    # What the item is near, which is a reason only if people stay there.
    NEARBY = "nearby"
    # What the author avoids, as its `aspect`.
    EXCLUSION = "exclusion"
    # For the generators to read.
    JUSTIFICATION = "justification"


def statements_of(reviews: pa.Table, parse: Parse, mentions: pa.Table, justifications: pa.Table) -> pa.Table:
    """`reviews` have a `voice`, and the other two tables a `row`. Justifications bring their `text`."""
    texts, text = reviews["text"].to_pylist(), Text.of(parse)
    rows = [*_reviews(parse, text), *_opinions(parse, text, texts, mentions), *_nearby(parse, text, texts)]
    rows += _exclusions(reviews["text"])
    rows += [row | {"kind": Kind.JUSTIFICATION} for row in justifications.select(["row", "text"]).to_pylist()]
    users = reviews["user_id"].to_pylist()
    people = [stable_hash(user or letters(whole)) for user, whole in zip(users, texts, strict=True)]
    for row in rows:
        said = letters(row["text"]) if not users[row["row"]] and row["kind"] == Kind.OPINION else ""
        row["person"] = stable_hash(said) if len(said) >= _LONG_ENOUGH_TO_REPEAT else people[row["row"]]
    own = pa.Table.from_pylist(rows, _OWN)
    sources = reviews.select(sorted(_OF_THE_REVIEW)).take(own["row"])
    columns = [(sources if name in _OF_THE_REVIEW else own)[name] for name in schemas.STATEMENTS.names]
    return pa.table(columns, schemas.STATEMENTS)


def _reviews(parse: Parse, text: Text) -> list[Row]:
    """A review's `number` says whether it calls the item "this" or "these"."""
    leaning = parse.words.map(lambda word: {"this": -1, "these": 1}.get(word.lower(), 0), int)
    numbers = np.array([0, 2, 1])[np.sign(np.diff(np.append(0, leaning.cumsum())[parse.words.bounds]))].tolist()
    rows: list[Row] = [
        {"row": row, "kind": Kind.REVIEW, "terms": terms, "number": numbers[row]}
        for row, terms in enumerate(terms_by_review(parse).to_pylist())
    ]
    points = parse.words.map(lambda word: word.lower() in ("this", "these"))[:-1] & (parse.tags[1:] == Tag.NOUN)
    for first in (np.flatnonzero(points) + 1).tolist():
        last = first + 1
        while text.after(last) and text.tags[last] == Tag.NOUN:
            last += 1
        row, name = rows[np.searchsorted(parse.words.bounds, first, "right") - 1], singular(text.words[last - 1])
        if "subject" not in row and name.isalpha() and name not in wording.NOT_THE_ITEM:
            row |= {"subject": text.words[last - 1], "aspect": name}
    return rows


def _exclusions(texts: pa.ChunkedArray) -> Iterator[Row]:
    sentences = pc.split_pattern_regex(texts.combine_chunks(), r"[.!?]\s")
    rows, cued = (
        pc.list_parent_indices(sentences),
        pc.match_substring_regex(sentences.flatten(), CUES, ignore_case=True),
    )
    for row, sentence in zip(rows.filter(cued).to_pylist(), sentences.flatten().filter(cued).to_pylist(), strict=True):
        for term in ruled_out(sentence):
            yield {"row": row, "kind": Kind.EXCLUSION, "aspect": term}


def _opinions(parse: Parse, text: Text, texts: list[str], mentions: pa.Table) -> Iterator[Row]:
    mentions = mentions.filter(pc.not_equal(mentions["polarity"], 0))
    edges = [
        parse.word_at(mentions["row"], pc.subtract(mentions[name], int(name.endswith("end")))).tolist()
        for name in ("start", "end", "opinion_start", "opinion_end")
    ]
    bounds = parse.words.bounds.tolist()
    facts = (mentions[name].to_pylist() for name in ("row", "polarity", "confidence"))
    reader = _Reader(text)
    for row, polarity, confidence, *words in zip(*facts, *edges, strict=True):
        aspect, opinion = (range(first, last + 1) if first >= 0 else range(0) for first, last in (words[:2], words[2:]))
        for subject, said in reader.read(aspect, opinion, polarity, bounds[row]):
            first = max(min(subject.start, said.first) if subject else said.first, bounds[row])
            last = max(subject.stop if subject else 0, said.last)
            if not wording.DELIVERY_VERBS.isdisjoint(text.words[first:last]) or said.words.endswith(" packed"):
                continue
            about, link = _about(text, subject), said.link if (confidence or 1) >= _SURE else Link.LOOSE
            about |= {"kind": Kind.SEQUEL, "aspect": reader.antecedent} if reader.antecedent else {"kind": Kind.OPINION}
            yield about | _placed(parse, text, texts, row, Said(said.verb, said.words, first, last, link), polarity)


def _nearby(parse: Parse, text: Text, texts: list[str]) -> Iterator[Row]:
    for said in nearby(parse, text):
        row = int(np.searchsorted(parse.words.bounds, said.first, "right")) - 1
        yield _about(text, None) | {"kind": Kind.NEARBY} | _placed(parse, text, texts, row, said, 1)


def _placed(parse: Parse, text: Text, texts: list[str], row: int, said: Said, polarity: int) -> Row:
    """A predicate with the clauses that hold it."""
    starts, ends, first, last = parse.words.start.item, parse.words.end.item, said.first, said.last
    start, end = starts(text.edus[first][0]), ends(text.edus[last - 1][1] - 1)
    return {
        "row": row,
        "polarity": polarity,
        "verb": said.verb,
        "words": said.words,
        "link": said.link,
        "start": start,
        "text": texts[row][start:end],
        "core_start": starts(first) - start,
        "core_end": ends(last - 1) - start,
        "sentence_words": text.sentences[last - 1][1] - text.sentences[first][0],
        "is_sentence": text.sentences[first] == [text.edus[first][0], text.edus[last - 1][1]],
    }


@dataclass
class _Reader:
    """Reads opinions in the order of the text, and remembers the last thing that was named."""

    text: Text
    named: range = range(0)
    # What the "it" of the last opinion may have meant, in place of the item.
    antecedent: str = ""

    def read(self, aspect: range, opinion: range, polarity: int, review: int) -> Iterator[tuple[range | None, Said]]:
        """Each thing that an opinion says, with its subject. `review` is the first word of its review."""
        text, self.antecedent = self.text, ""
        aspect, opinion = _mended(text, aspect, opinion) if opinion else (aspect, opinion)
        subject = subject_of(text, aspect, opinion) if aspect else None
        if aspect and not subject:
            # "Fits well" judges the item, though the verb is marked as its aspect.
            if not opinion or text.tags[aspect.start] != Tag.VERB or abs(opinion.start - aspect.start) > 3:
                return
            opinion = range(min(aspect.start, opinion.start), max(aspect.stop, opinion.stop))
        place, earlier = (subject or opinion).start, self.named if self.named.start >= review else None
        if subject:
            name = aspect_name(text.joined(subject.start, subject.stop))
            if name in wording.NO_ASPECTS or name.rpartition(" ")[2] in _NO_PARTS or is_anothers(text, subject):
                return
            if not wording.OF_THE_DELIVERY.isdisjoint(name.split()):
                return
            is_after_a_dish = earlier and text.words[earlier.stop - 1] not in wording.FACETS
            if (
                name in wording.FACETS
                and earlier
                and is_after_a_dish
                and text.sentences[earlier.start] == text.sentences[place]
            ):
                for said in predicates(text, opinion, subject, polarity) if opinion else ():
                    yield earlier, _facet(said, subject, name)
                return
            # A later "it" is not the price, and after "this pedal" it is the item.
            is_the_item = _stands_for_the_item(text, subject) or text.words[opening_of(text, subject)] in (
                "this",
                "these",
            )
            self.named = range(0) if is_the_item else self.named if name in wording.NEVER_IT else subject
        elif not is_about_the_item(text, opinion, after_an_aspect=False):
            return
        elif earlier and text.sentences[earlier.start][1] >= text.sentences[place][0]:
            is_sure = is_about_the_item(text, opinion, after_an_aspect=True) or _disagree(text, opinion, earlier)
            self.antecedent = "" if is_sure else aspect_name(text.joined(earlier.start, earlier.stop))
        whole = subject or opinion
        for said in predicates(text, opinion, subject, polarity) if opinion else [Said("", "", place, whole.stop)]:
            is_of_a_facet = subject and said.link == Link.LOOSE and singular(text.after(said.last)) in wording.FACETS
            if is_of_a_facet and text.sentences[said.last] == text.sentences[place]:
                said = _facet(
                    said._replace(link=Link.BEFORE), range(said.last, said.last + 1), singular(text.words[said.last])
                )
            yield subject, said


def _disagree(text: Text, opinion: range, named: range) -> bool:
    """ "It" is not the knobs, and "they" are not the tone."""
    pronoun, head = pronoun_for(text, opinion), text.words[named.stop - 1]
    if singular(head) != head:
        return pronoun in ("it", "it's")
    return pronoun in ("they", "they're") and not head.endswith("s") and head not in wording.PEOPLE


def _mended(text: Text, aspect: range, opinion: range) -> tuple[range, range]:
    """The aspect and the opinion, where the model has marked an aspect that could be no subject."""
    if aspect and (whole := _as_a_set_phrase(text, aspect, opinion)):
        return range(0), whole
    if len(aspect) == 1 and text.words[aspect.start] in wording.ITEM_PRONOUNS:
        aspect = range(0)
    is_a_name = aspect and aspect.stop < opinion.start and text.tags[aspect.stop - 1] == Tag.PROPN
    if (is_a_name or not aspect) and (kind := said_to_be(text, opinion)) and text.words[kind[-1]] not in _NO_KINDS:
        return kind, opinion
    return aspect, opinion


def _as_a_set_phrase(text: Text, aspect: range, opinion: range) -> range | None:
    """ "It is true to size" judges the item, and not its size."""
    first = next((at for at in opinion if text.words[at] not in wording.STRESS), opinion.start)
    is_whole = first < aspect.start and text.joined(first, aspect.stop) in wording.SET_PHRASES
    return range(first, aspect.stop) if is_whole and pronoun_for(text, opinion) else None


def _facet(said: Said, facet: range, name: str) -> Said:
    """ "Get the octopus, such a smoky flavor": the octopus has a smoky flavor."""
    is_plain = said.link == Link.BEFORE and said.words.isalpha() and not said.verb
    words = f"{wording.article(said.words)} {said.words} {name}" if is_plain else ""
    return Said(
        "have" * is_plain, words, said.first, max(said.last, facet.stop), Link.AFTER if is_plain else Link.LOOSE
    )


def _stands_for_the_item(text: Text, subject: range) -> bool:
    """As "this thing" does, and "Acme products"."""
    is_branded = text.typed[subject.start].istitle() or capitalised(text.words[subject.start])
    return singular(text.words[subject.stop - 1]) in wording.STAND_INS and bool(
        len(subject) == 1 or is_branded or text.words[subject.stop - 1] == "products"
    )


def _about(text: Text, subject: range | None) -> Row:
    if not subject or _stands_for_the_item(text, subject):
        return {"aspect": "", "subject": "", "number": 0, "role": 0}
    typed = text.joined(subject.start, subject.stop, text.typed)
    # A capital that only opens the sentence says nothing of the word.
    typed = typed[0].lower() + typed[1:] if not text.before(subject.start) else typed
    return {
        "aspect": aspect_name(typed),
        "subject": typed,
        "number": number_of(text, subject),
        "role": role_of(text, subject),
    }
