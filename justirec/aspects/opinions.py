"""The nouns and opinion words of a parse, and what each opinion word says where it stands."""

import numpy as np

from justirec.aspects import scopes, wordlists
from justirec.aspects.sentences import NOWHERE, Sentences
from justirec.text.parse import Parse, Tag

_SUBJECT_REACH = 4


class Opinions:
    """Per-word arrays, as in `Sentences`."""

    def __init__(self, parse: Parse) -> None:
        self.text = text = Sentences(parse)
        self.negated = scopes.negated(text)
        compound = text.among(wordlists.COMPOUNDS)
        compound |= text.inside_phrase & compound[text.next]
        self.listed = (text.among(wordlists.RESERVED) | text.inside_phrase) & ~compound
        wordlike = text.where(lambda form: len(form) > 1 and form.isalpha()) & ~self.listed
        self.noun = text.tagged(Tag.NOUN, Tag.PROPN) & wordlike | compound

        liking = text.spelled("like", "likes") & text.tagged(Tag.VERB) & ~self.listed
        praise = text.among(wordlists.PRAISE) | liking | self._praise_by_position() & ~self.listed
        self.seed = praise.astype(np.int8) - text.among(wordlists.BLAME)
        self.fault = text.among(wordlists.FAULTS)
        adjective = text.tagged(Tag.ADJ) & wordlike & ~compound & ~text.among(wordlists.POINTERS) | self.fault
        excess = text.among(wordlists.EXCESS)[text.previous] & text.tagged(Tag.ADJ, Tag.ADV)
        self.amount = amount = self._amounts()
        self.flags = (self.seed != 0) | adjective | excess | (amount != 0)
        self.noun &= ~self.flags
        self.takes_object = liking | text.among(wordlists.LIKES | wordlists.DISLIKES)

        # A chain is a run of opinions on one thing: "hot, fresh but a bit salty".
        self.contrast = text.among(wordlists.CONTRASTS)
        self.filler = text.tagged(Tag.ADV) | text.among(wordlists.NEGATORS | wordlists.LINKS) | text.inside_phrase
        self.filler &= ~(self.flags | self.noun)
        self.joiner = text.spelled(",", "and", "or", "&", "/", "-")
        self.neighbour = text.before(~(self.filler | self.joiner | self.contrast))
        modified = text.after(self.noun | ~(self.flags | text.spelled("-") | text.tagged(Tag.ADJ) | self._participle()))
        self.attributive = self.flags & self.noun[modified] & (text.edu[modified] == text.edu) & ~self.takes_object

        self.general = np.where(amount, amount, self.seed - (self.fault & ~self.attributive))
        # "Too sweet" and "sweet enough" need no lexicon.
        self.degree = (adjective & text.spelled("enough")[text.next]).astype(np.int8)
        self.degree[excess & ~praise] = -1
        self.wished, self.unasserted = scopes.unasserted(text)
        sought = text.scope(text.among(wordlists.SEARCHES), text.opens_edu | self.noun | self.contrast)
        # The "better pizza" is usually somewhere else.
        self.unasserted |= self.attributive & (sought | text.spelled("better"))

    def in_context(self, words: np.ndarray, polarity: np.ndarray) -> np.ndarray:
        """What the opinions at `words` come to, given the polarity that they have out of context."""
        text, degree, negated = self.text, self.degree[words], self.negated[words]
        polarity = np.where(degree, degree, polarity)
        # Neither "not terrible" nor "the beer was not cold" is praise.
        faint = (text.among(wordlists.DAMNING) | self.fault)[words] & (degree == 0) & (polarity < 0)
        polarity = np.where(negated, np.where(faint, 0, -polarity), polarity)
        # To wish that it were softer is to say that it is not soft.
        comparative = text.where(lambda form: form.endswith("er")) | text.spelled("more", "less")[text.previous]
        wanting = (self.wished & comparative & self.flags)[words] & ~negated
        return np.where(self.unasserted[words], -wanting.astype(np.int8), polarity).astype(np.int8)

    def _praise_by_position(self) -> np.ndarray:
        """As in "so pretty", "fits well" and "well stocked"; also "work", which says something only when denied."""
        text = self.text
        pretty = text.spelled("pretty") & ~text.tagged(Tag.ADJ, Tag.ADV, Tag.VERB)[text.next]
        after_verb = text.tagged(Tag.VERB)[text.before(~text.tagged(Tag.ADV))]
        done = text.where(lambda form: form.endswith("ed")) & text.tagged(Tag.VERB, Tag.ADJ)
        well = text.spelled("well") & (after_verb | done[text.after(~text.spelled("-"))] & ~text.opens_edu[text.next])
        return pretty | well | text.spelled("work", "works", "working", "fit") & text.tagged(Tag.VERB) & self.negated

    def _participle(self) -> np.ndarray:
        return self.text.tagged(Tag.VERB) & self.text.where(lambda form: form.endswith("ed"))

    def _amounts(self) -> np.ndarray:
        """The polarity of "high" and "low", from the noun after them or else the one shortly before."""
        text = self.text
        worth = np.array([(s in wordlists.BENEFITS) - (s in wordlists.BURDENS) for s in text.singulars], np.int8)
        worth = worth[text.form] * self.noun
        subject = text.before(self.noun)
        subject = np.where(text.near(subject, _SUBJECT_REACH) & text.tagged(Tag.ADJ), subject, NOWHERE)
        amount = text.spelled(*wordlists.MORE).astype(np.int8) - text.spelled(*wordlists.LESS)
        return amount * ~text.inside_phrase * worth[np.where(self.noun[text.next], text.next, subject)]
