"""The drafter's examples: short sentences of reviews that judge something, each cut down to a phrase."""

import random
import re

from justirec import Labeller, read_reviews
from justirec.generators.drafter import COPY, GLUE, LONGEST_PHRASE, WRITE, words_of
from justirec.text.parse import Tag
from justirec.text.words import word_set

CLEAN = re.compile(rf"[A-Z][a-z']*(?:,? (?:[a-z]+(?:['-][a-z]+)*|I|\d+)){{2,{LONGEST_PHRASE - 1}}}[.!]")
# A sentence that opens otherwise is often a fragment itself: "Works great", "Service was slow".
SUBJECTS = word_set("""the this these it it's they they're there there's i i'm i've their my our we you your
everything everyone nothing all some most""")
COMMANDS = word_set("don't do try get buy avoid stay save skip go order")
ARTICLES, COPULAS = word_set("a an the"), word_set("is are was were")
ACTION_OF = {word.lower(): WRITE + number for number, word in enumerate(GLUE)}
# A thing, a copula and what is said of it, in the letters of `shape`.
DESCRIPTION = re.compile(r"(?P<thing>[JVN]{0,2}N)C(?P<said>R{0,2}J(?:&R?J)?)")
LETTERS = {Tag.NOUN: "N", Tag.PROPN: "N", Tag.ADJ: "J", Tag.ADV: "R", Tag.PART: "R", Tag.VERB: "V", Tag.CCONJ: "&"}


def sentences(file, most):
    """Distinct whole sentences that hold an opinion, each as its words and their tags."""
    texts = read_reviews(file)["text"].to_pylist()
    parts = (part for text in texts for part in re.split(r"(?<=[.!?])\s+|\n+", text.replace("’", "'")))
    clean = sorted({part for part in parts if CLEAN.fullmatch(part) and part.split()[0].lower() in SUBJECTS | COMMANDS})
    labeller, clean = Labeller.load(), random.Random(0).sample(clean, min(most, len(clean)))
    judging = [text for text, opinions in zip(clean, labeller.opinions(clean), strict=True) if opinions]
    parse = labeller.segmenter.parse(judging)
    for text, first, last in zip(judging, parse.words.bounds, parse.words.bounds[1:], strict=False):
        tag_at = dict(zip(parse.words.start[first:last].tolist(), parse.tags[first:last].tolist(), strict=True))
        tags, words = [tag_at[word.start()] for word in re.finditer(r"\S+", text)], words_of(text)
        if Tag.AUX in tags or Tag.VERB in tags or "'" in words[0]:
            yield words, tags


def example(words, tags, chance):
    """A phrase as someone might type it for this sentence, and the actions that make the sentence of it."""
    lower = [word.lower() for word in words]
    opening = next((place for place, word in enumerate(lower) if word not in ACTION_OF), 0)
    shape = "".join("C" if word in COPULAS else LETTERS.get(tag, "-") for word, tag in zip(lower, tags, strict=True))
    described = DESCRIPTION.fullmatch(shape, opening)
    if described and chance.random() < 0.6:
        kept = [*range(*described.span("said")), *range(*described.span("thing"))]
    elif chance.random() < 0.08:
        kept = list(range(len(words)))
    else:
        start = opening if chance.random() < 0.85 else chance.randint(0, opening)
        later = range(opening + 1, len(words))
        kept = [*range(start, opening + 1), *(at for at in later if chance.random() >= _dropped(lower, at))]
    actions = [COPY + kept.index(at) if at in kept else ACTION_OF[word] for at, word in enumerate(lower)]
    return {"words": [words[at] for at in kept], "actions": actions, "length": len(actions)}


def _dropped(words, at):
    """The chance that a word inside the sentence is left out."""
    word = words[at]
    if word in ("it", "them"):
        return 0.4 * (at == len(words) - 1)
    return 1 if word == "also" else 0.6 if word in COPULAS else 0.35 if word in ARTICLES else 0
