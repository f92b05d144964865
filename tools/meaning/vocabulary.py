"""Which words get a vector, and the phrases that the vectors are fitted on."""

import random
import re
from collections import Counter
from pathlib import Path

from sources import ARTIFACT, FOOD, SUBSTANCE, records, scowl, senses, spellings, synsets

from justirec.text.inflection import singular

WORDS, PHRASES = 36_000, 22_000


def chosen_words(data: Path, cache: Path) -> list[str]:
    """The words of the reviews, then the dictionary's commoner ones, so that other domains are covered too."""
    counts: Counter[str] = Counter()
    for spelling, count in spellings(data, cache).items():
        counts[singular(spelling)] += count
    sizes = scowl("words", 70)
    score = {word: count * (3.0 if word in sizes else 0.5) for word, count in counts.items()}
    goods = {w for sense in synsets("noun").values() if sense.topic in (ARTIFACT, FOOD, SUBSTANCE) for w in sense.words}
    goods |= set(senses("adj"))
    nouns = senses("noun")
    for word, size in sizes.items():
        if word == singular(word):
            bonus = (
                20 if size <= 20 else 9 if word in goods and size <= 50 else 6 if word in nouns and size <= 35 else 0
            )
            score[word] = score.get(word, 0) + bonus
    for sense in synsets("noun").values():
        if sense.topic == FOOD:
            for word in map(singular, sense.words):
                score[word] = score.get(word, 0) + 9
    ranked = sorted((word for word in score if re.fullmatch("[a-z]+", word)), key=lambda word: (-score[word], word))
    return ranked[:WORDS]


def review_phrases(data: Path) -> list[str]:
    """Aspects, the words that judge them, and the two together, of 2 to 5 words."""
    found = set()
    for record in records(data / "opinions" / "train.jsonl.gz"):
        for opinion in record["opinions"]:
            parts = [record["text"][slice(*span)].lower() for span in (opinion["opinion"], opinion["aspect"]) if span]
            found |= {*parts, " ".join(parts)}
    phrases = sorted(phrase for phrase in found if re.fullmatch(r"[a-z']+( [a-z']+){1,4}", phrase))
    return random.Random(0).sample(phrases, min(PHRASES, len(phrases)))
