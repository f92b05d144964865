"""Which words are denied, and which are not asserted at all. A scope may run across EDUs."""

import numpy as np

from justirec.aspects import wordlists
from justirec.aspects.sentences import NOWHERE, Sentences
from justirec.text.parse import Tag

_NEGATION_REACH = 6


def negated(text: Sentences) -> np.ndarray:
    negator = text.among(wordlists.NEGATORS)
    # "Never had such good bread" and "can't tell you how good" deny nothing.
    stops = text.spelled("and", "such", "how", "i", "we", "they", "just", "with") | text.among(wordlists.CONTRASTS)
    stops |= (text.tagged(Tag.PUNCT) & ~text.spelled('"', "'", "*", "-")) | text.among(wordlists.REASONS)
    stops |= text.opens_edu & text.tagged(Tag.NOUN, Tag.PROPN, Tag.ADJ)[text.previous] & ~text.spelled("or")
    stops &= ~(text.spelled("just") & ~negator[text.previous])
    cue = text.before(negator)
    near = (cue != NOWHERE) & (text.index - cue <= _NEGATION_REACH)
    unrivalled = text.spelled("never")[cue] & text.spelled("better", "nicer", "happier")
    return text.scope(negator, stops & ~text.inside_phrase) & near & ~unrivalled


def unasserted(text: Sentences) -> tuple[np.ndarray, np.ndarray]:
    """Words in a wish, and words in any wish, condition, hearsay or question."""
    comma = text.spelled(",")
    turn = text.among(wordlists.CONTRASTS) | text.among(wordlists.REASONS) | text.spelled(";", ")")
    stops = turn | (text.opens_edu & comma[text.previous] & ~text.spelled("and", "or", "that"))
    verb = text.after(~text.tagged(Tag.ADV))
    # "I would recommend it" is advice, and as good as a fact.
    advice = text.spelled("would") & text.spelled("recommend", "say", "suggest")[verb]
    wished = text.scope(text.among(wordlists.WISHES) & ~advice, stops)
    condition = text.among(wordlists.CONDITIONS)
    # "If you like it hot | the curry is great" does praise the curry.
    to_reader = condition & text.spelled("you", "you're", "your", "u")[text.next]
    supposed = text.scope(condition & ~to_reader, turn | comma)
    supposed |= text.scope(to_reader, turn | comma | (text.opens_edu & ~condition[text.previous]))
    question_mark = np.array(["?" in form for form in text.forms])[text.form]
    asked = question_mark[text.after(question_mark | text.among(wordlists.CONTRASTS))]
    return wished, wished | supposed | asked | text.scope(text.among(wordlists.DOUBTS), stops)
