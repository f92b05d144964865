"""What a place is said to be near. It is a plain fact, so the opinion model mostly passes it by."""

import re
from collections.abc import Iterator

import numpy as np

from justirec.aspects.scopes import NEGATORS, unasserted, under_cons
from justirec.points import wording as w
from justirec.points.linking import Link
from justirec.points.said import Said
from justirec.points.text import NOUNS, Text
from justirec.text.inflection import singular
from justirec.text.parse import Parse, Tag
from justirec.text.words import word_set

_CUES = word_set("close near steps distance walk")
_NEAR = re.compile(r"close to|near(?: to)?|steps (?:away )?from|(?:distance|walk) (?:to|from|of)")
_SHORT = word_set("walking short quick easy")
# What may come before the cue in its clause, if the place itself is what is near.
_LEAD_INS = w.STRESS | w.COPULAS | w.LODGINGS | w.BLAND_PRAISE | _SHORT
_LEAD_INS |= word_set("it the this a an and place location located situated conveniently within only right few")
_DOUBTS = NEGATORS | word_set("too if but unfortunately although though except noise noisy loud ?")
_LONGEST_NAME = 4


def nearby(parse: Parse, text: Text) -> Iterator[Said]:
    """ "Within walking distance of the old town" is "close to the old town"."""
    cues = np.flatnonzero(parse.words.map(lambda word: word.lower() in _CUES)).tolist()
    found = [said for at in cues if (said := _near(text, at))]
    is_void = unasserted(parse) | under_cons(parse) if found else []
    return (said for said in found if not is_void[said.first])


def _near(text: Text, at: int) -> Said | None:
    words, tags, (opening, closing) = text.words, text.tags, text.sentences[at]
    cue, start = _NEAR.match(" ".join(words[at : min(at + 3, closing)])), at
    while start > opening and tags[start - 1] != Tag.PUNCT:
        start -= 1
    is_far = words[at] in ("distance", "walk") and text.before(at) not in _SHORT
    if not cue or is_far or not _LEAD_INS.issuperset(words[start:at]) or not _DOUBTS.isdisjoint(words[opening:closing]):
        return None
    first = last = at + len(cue[0].split())
    last += last < closing and words[last] == "the"
    while last < closing and tags[last] in (*NOUNS, Tag.ADJ) and words[last].isalpha() and words[last] != "etc":
        last += 1
    is_whole = last == closing or words[last] in ("and", "where", "which", "so", "etc", *",.!;(")
    is_a_place = tags[last - 1] in NOUNS and singular(words[last - 1]) not in w.NOT_THE_ITEM | w.LODGINGS
    if not (first < last <= first + _LONGEST_NAME and is_whole and is_a_place):
        return None
    is_a_name = any(map(str.istitle, text.typed[first:last]))
    name = (word.title() if is_a_name and word not in ("the", "de") else word for word in words[first:last])
    return Said("", " ".join(["close to", *name]), start, last, Link.AFTER)
