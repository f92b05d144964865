"""The nouns and opinion words of a parse, and what each opinion word says where it stands."""

import numpy as np

from justirec.aspects import scopes, wordlists
from justirec.aspects.sentences import Sentences
from justirec.text.parse import Parse, Tag


class Opinions:
    """Per-word arrays, as in `Sentences`."""

    def __init__(self, parse: Parse) -> None:
        self.text = text = Sentences(parse)
        compound = text.among(wordlists.COMPOUNDS)
        compound |= text.inside_phrase & compound[text.next]
        liking = text.spelled("like") & text.tagged(Tag.VERB) & ~text.among(wordlists.MATCHED)
        praise, blame = text.among(wordlists.PRAISE) | liking, text.among(wordlists.BLAME)
        self.noun = (text.tagged(Tag.NOUN, Tag.PROPN) & text.alphabetic & ~praise & ~blame) | compound
        adjective = text.tagged(Tag.ADJ) & text.alphabetic & ~text.inside_phrase & ~text.among(wordlists.MATCHED)
        adjective |= text.spelled("pretty") & ~text.tagged(Tag.ADJ, Tag.ADV, Tag.VERB)[text.next]
        fault = text.among(wordlists.FAULTS) & ~self.noun
        excess = text.among(wordlists.EXCESS)[text.previous] & text.tagged(Tag.ADJ, Tag.ADV)
        self.flags = praise | blame | fault | adjective | excess
        self.takes_object = liking | text.among(wordlists.LIKES) | text.among(wordlists.DISLIKES)

        # A chain is a run of opinions on one thing: "hot, fresh but a bit salty".
        self.contrast = text.among(wordlists.CONTRASTS)
        self.filler = text.tagged(Tag.ADV) | text.among(wordlists.NEGATORS) | text.among(wordlists.LINKS)
        self.filler = (self.filler & ~self.noun | text.inside_phrase & ~compound) & ~self.flags
        self.joiner = text.spelled(",", "and", "or", "&", "/", "-")
        self.neighbour = text.before(~(self.filler | self.joiner | self.contrast))
        modified = text.after(~(self.flags | text.spelled("-") | text.among(wordlists.POINTERS)))
        self.attributive = self.flags & self.noun[modified] & (text.edu[modified] == text.edu) & ~self.takes_object

        self.seed = praise.astype(np.int8) - blame
        self.general = self.seed - (fault & ~self.attributive)
        self.negated = scopes.negated(text)
        self.wished, self.unasserted = scopes.unasserted(text)
        # "Too sweet" and "sweet enough" need no lexicon.
        self.degree = (adjective & text.spelled("enough")[text.next]).astype(np.int8)
        self.degree[excess & ~praise] = -1
        self._comparative = np.array([form.endswith("er") for form in text.forms])[text.form]
        self._comparative |= text.spelled("more", "less")[text.previous]

    def in_context(self, words: np.ndarray, polarity: np.ndarray) -> np.ndarray:
        """What the opinions at `words` come to, given the polarity that they have out of context."""
        polarity = np.where(self.degree[words], self.degree[words], polarity)
        denied = np.where(self.text.among(wordlists.DAMNING)[words], 0, -polarity)
        polarity = np.where(self.negated[words], denied, polarity)
        # To wish that it were softer is to say that it is not soft.
        wanting = self.wished[words] & self._comparative[words] & ~self.attributive[words] & ~self.negated[words]
        return np.where(self.unasserted[words], -wanting.astype(np.int8), polarity).astype(np.int8)
