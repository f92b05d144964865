"""Which words are denied, and which are not asserted at all. Every result has one flag a word."""

import re

import numpy as np

from justirec.text.inflection import plain
from justirec.text.parse import Parse
from justirec.text.phrases import PhraseFinder
from justirec.text.words import Gap

NEGATORS = frozenset(
    {"not", "no", "never", "nothing", "none", "neither", "nor", "without", "hardly", "barely", "seldom", "rarely"}
)
_NEGATION_REACH = 3
_TURNS = frozenset({"but", "however", "though", "although", "yet", "because", ";", ":", ")"})
# What follows these is a wish, a request, hearsay or over. Those marked with "=" only keep their words from being one.
_CUES = """wish, wished, if only, hope, hoped, hoping, hopefully, would be, would have, would have been, could be,
could have, should be, should have, heard, was told, were told, supposedly, allegedly, supposed to, claims, claimed,
expected, expecting, used to be, used to have, not think, not say, not call, not sure, doubt, whether, looking for,
needs, need more, = as expected, = than expected, = than i expected, = as i expected, = no doubt, = without a doubt,
= ever heard, = never heard, = my needs, = our needs, = your needs, = not say enough, = was looking for"""
_PHRASES = [cue.split() for cue in _CUES.split(",")]
_FINDER = PhraseFinder([[word for word in phrase if word != "="] for phrase in _PHRASES])
_IS_CUE = np.array([phrase[0] != "=" for phrase in _PHRASES])
_CONS = re.compile(r"cons?|negatives?|dislikes?|disliked|downsides?|drawbacks?|minus(es)?|bad|weaknesses|disadvantages")
_OTHER_HEADING = re.compile(r"pros?|positives?|likes?|liked|good|plus(es)?|overall|verdict|summary|conclusion|line")


def negated(parse: Parse) -> np.ndarray:
    last = _last(parse.words.map(lambda word: plain(word) in NEGATORS))
    near = np.arange(len(last)) - last <= _NEGATION_REACH
    return near & (last >= parse.bounds[parse.edu_of_word]) & (last < np.arange(len(last)))


def unasserted(parse: Parse) -> np.ndarray:
    """From a cue to the end of its sentence, or to a "but"."""
    words, cues, opens = parse.words, np.zeros(len(parse.words), bool), _opens_sentence(parse)
    _, last, phrase = _FINDER.find([*map(plain, words.forms)], words.form, opens)
    cues[last[_IS_CUE[phrase]]] = True
    return _last(cues) >= _last(opens | words.map(lambda word: word.lower() in _TURNS))


def seldom(parse: Parse) -> np.ndarray:
    """The rest of a clause after "rarely"."""
    last = _last(parse.words.map(lambda word: word.lower() in ("rarely", "seldom", "scarcely")))
    return (last >= parse.bounds[parse.edu_of_word]) & (last < np.arange(len(last)))


def under_cons(parse: Parse) -> np.ndarray:
    """From a heading such as "Cons:" to the next heading, or to the text's end."""
    words = parse.words
    opens_text = np.isin(np.arange(len(words)), words.bounds)
    opens_line = opens_text | (words.gap == Gap.NEWLINE)
    after_article = np.roll(words.map(lambda word: word.lower() in ("the", "bottom")), 1)
    opens = opens_line | _opens_sentence(parse)
    colon = np.roll(words.map(lambda word: word == ":"), -1)
    is_heading = colon & (opens | after_article) | np.roll(opens_line, -1) & opens_line
    cons = is_heading & words.map(lambda word: bool(_CONS.fullmatch(word.lower())))
    other = is_heading & words.map(lambda word: bool(_OTHER_HEADING.fullmatch(word.lower())))
    return _last(cons) >= _last(other | opens_text)


def _opens_sentence(parse: Parse) -> np.ndarray:
    flags = np.zeros(len(parse.words), bool)
    flags[parse.bounds[:-1][parse.opens_sentence]] = True
    return flags


def _last(flags: np.ndarray) -> np.ndarray:
    """Per word, the nearest flagged word at or before it, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))
