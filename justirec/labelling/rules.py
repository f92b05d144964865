"""The rules that keep an EDU from the classifier (2019, section 2.1), and whether it can be read on its own."""

import re

import numpy as np
import pyarrow as pa

from justirec.labelling.stance import not_praise
from justirec.text.parse import Parse, Tag

FEWEST_TOKENS, MOST_TOKENS = 4, 26

# The paper says first and third person, but its labelled EDUs do hold it, they, we and me: they lack only these.
_PRONOUN = re.compile(r"(i|im|ive|my|mine|myself|us|our|ours|he|him|his|she|her|hers)(['’]\w+)?")
_DEPENDENT_OPENERS = {"which", "that", "who", "whose", "what", "when", "where", "how", "why", "then", "only", "even"}
_SUBJECTS = {"it", "it's", "they", "they're", "their", "this", "these", "there", "there's", "everything"}


def drop_reasons(parse: Parse, opinions: pa.Table) -> pa.Array:
    """Per EDU, the first rule that it breaks, or null."""
    tokens = token_counts(parse)
    broken = {
        "too_short": tokens < FEWEST_TOKENS,
        "too_long": tokens > MOST_TOKENS,
        "pronoun": has_pronoun(parse),
        "not_praise": not_praise(parse, opinions),
    }
    flags = np.stack(list(broken.values()))
    return pa.array(list(broken)).take(pa.array(flags.argmax(0), mask=~flags.any(0)))


def token_counts(parse: Parse) -> np.ndarray:
    """Counted as the labelled data is tokenised, where "don't" is two."""
    return np.diff(parse.bounds) + parse.count(
        parse.words.map(lambda word: len(word) > 2 and bool({"'", "’"} & set(word)))
    )


def has_pronoun(parse: Parse) -> np.ndarray:
    return parse.count(parse.words.map(lambda word: word != "US" and bool(_PRONOUN.fullmatch(word.lower())))) > 0


def stands_alone(parse: Parse) -> np.ndarray:
    """Per EDU, whether it is a sentence or an independent clause, with nothing after it that could qualify it."""
    words, tags = parse.words, parse.tags
    first = parse.bounds[:-1]
    joined = tags[first] == Tag.CCONJ
    head = np.minimum(first + joined, parse.bounds[1:] - 1)

    def among(choices: set[str]) -> np.ndarray:
        return words.map(lambda word: word.lower().replace("’", "'") in choices)

    opens_clause = np.isin(tags[head], [Tag.DET, Tag.ADJ, Tag.NOUN, Tag.PROPN, Tag.ADV])
    opens_clause = (opens_clause & ~among(_DEPENDENT_OPENERS)[head]) | among(_SUBJECTS)[head]
    has_verb = parse.count(np.isin(tags, [Tag.AUX, Tag.VERB])) > 0
    begins = opens_clause & (parse.opens_sentence | (joined & has_verb & (tags[head] != Tag.ADV)))
    # The roll brings the first EDU's flag to the last, and the first always opens a sentence.
    ends = np.roll(parse.opens_sentence | among({"and"})[first], -1)
    return begins & ends
