"""Which words are denied, and which are not asserted at all. A scope may run across EDUs."""

import numpy as np

from justirec.aspects import wordlists
from justirec.aspects.sentences import Sentences
from justirec.text.parse import Tag

_NEGATION_REACH = 6
_LIST_REACH = 3


def negated(text: Sentences) -> np.ndarray:
    negator = text.among(wordlists.NEGATORS)
    cue = text.before(negator)
    never = text.spelled("never")[cue]
    # "Never had such good bread" and "can't tell you how good" deny nothing.
    stops = text.spelled("and", "such", "how", "i", "we", "they", "with") | (never & text.spelled("so"))
    stops |= text.among(wordlists.CONTRASTS | wordlists.REASONS)
    # A negator is spent on one opinion, clause or phrase, unless a list goes on: "not hot, fresh or tasty".
    spent = (text.among(wordlists.PRAISE | wordlists.BLAME) | text.spelled("like"))[text.previous]
    spent &= ~text.spelled("like")[text.previous] | ~text.among(wordlists.LINKS)[text.previous[text.previous]]
    spent |= text.opens_edu & text.tagged(Tag.NOUN, Tag.PROPN, Tag.ADJ)[text.previous]
    spent |= text.spelled(",") | (text.spelled("without")[cue] & text.tagged(Tag.AUX))
    stops |= spent & ~text.near(text.after(text.spelled("or", "nor"))[text.previous], _LIST_REACH)
    stops |= text.tagged(Tag.PUNCT) & ~text.spelled('"', "'", "*", "-", ",")
    # Nor do "never had better" and "can't recommend it enough".
    unrivalled = never & text.spelled("better", "nicer", "happier")
    unrivalled |= text.among(wordlists.LIKES) & text.near(text.after(text.spelled("enough")), _NEGATION_REACH)
    return text.scope(negator, stops & ~text.inside_phrase) & text.near(cue, _NEGATION_REACH) & ~unrivalled


def unasserted(text: Sentences) -> tuple[np.ndarray, np.ndarray]:
    """Words in a wish, and words in any wish, condition, hearsay or question."""
    comma = text.spelled(",")
    turn = text.among(wordlists.CONTRASTS) | text.among(wordlists.REASONS) | text.spelled(";", ")", ".", "!")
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
    question_mark = text.where(lambda form: "?" in form)
    asked = question_mark[text.after(question_mark | text.among(wordlists.CONTRASTS))]
    return wished, wished | supposed | asked | text.scope(text.among(wordlists.DOUBTS), stops)
