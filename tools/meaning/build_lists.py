"""Makes the bundled word lists: spellings, capitals, first names, swearing, diseases, antonyms and WordNet's kinds.

python tools/meaning/build_lists.py DATA CACHE --cuss FOLDER --names FOLDER
"""

import argparse
import gzip
import re
import string
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from sources import (
    ANIMAL,
    ARTIFACT,
    CORPORA,
    FOOD,
    PLANT,
    SUBSTANCE,
    Synset,
    records,
    scowl,
    senses,
    spellings,
    synsets,
)

from justirec import read_reviews
from justirec.meaning.bundle import FOLDER, read_table
from justirec.meaning.terms import key_of, term_of, unaccented


def write(name: str, lines: Iterable[str]) -> None:
    ordered = sorted(set(lines))
    (FOLDER / f"{name}.txt.gz").write_bytes(gzip.compress("\n".join(ordered).encode(), mtime=0))
    print(f"{name}: {len(ordered):,}")


def slips(word: str) -> set[str]:
    """The spellings that are one slip of the fingers away."""
    cuts = [(word[:i], word[i:]) for i in range(len(word) + 1)]
    near = {left + right[1:] for left, right in cuts} | {a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1}
    near |= {a + letter + b[skip:] for a, b in cuts for letter in string.ascii_lowercase for skip in (0, 1)}
    return near - {word}


def dictionary(counts: Counter[str]) -> tuple[set[str], dict[str, str]]:
    """The ordinary words, and the proper spelling of those that take capitals."""
    written = read_table("spelling.txt")
    sizes = scowl("words|contractions", 70)
    proper = {
        word.lower(): word for word in sorted(scowl("upper|proper-names|abbreviations", 60)) if not word.islower()
    }
    forms: dict[str, Counter[str]] = {}
    for spelling, count in counts.items():
        forms.setdefault(spelling.lower(), Counter())[spelling] = count

    def mostly_capitals(word: str, share: float) -> bool:
        seen = forms.get(word, Counter())
        return seen.total() >= 10 and seen[word] <= (1 - share) * seen.total()

    def misspelled(word: str) -> bool:
        if len(word) < 4 or re.search(r"(.)\1\1|([aiuhyw])\2$", word):
            return True
        near = slips(word) | {word[:i] + "'" + word[i:] for i in range(len(word))}
        if len(word) >= 8:
            near = {far for close in near for far in (close, *(close[:i] + close[i + 1 :] for i in range(len(close))))}
        related = (key_of(word), word + "s")
        return any(
            other in sizes and ("'" in other or counts[other] > 2 * counts[word])
            for other in near
            if other not in related
        )

    # The large lists hold rare words that are more often names or slips: "jane", "wether".
    words = {word for word, size in sizes.items() if size <= 35 or (size <= 60 and not mostly_capitals(word, 0.6))}
    words -= {word for word in words if sizes[word] > 35 and word in proper and not counts[word] >= 5}
    words |= {
        word for word, size in sizes.items() if size > 60 and word not in proper and not mostly_capitals(word, 0.6)
    }
    foods = {w for sense in synsets("noun").values() if sense.topic == FOOD for w in sense.words if w.islower()}
    words |= {word for word in foods if word.isalpha() and word not in proper}
    words |= set(map(unaccented, words))
    listed = {word for name in ("kinds.txt", "rules_out.txt") for row in read_table(name).values() for word in row}
    added = {word for word in listed if word.isalpha() and len(word) > 3 and word not in proper}
    added = {word for word in added if not mostly_capitals(word, 0.7) and counts[word + "s"] <= 5 * counts[word]}
    added |= {word + "s" for word in listed if counts[word + "s"] >= 5 and word not in proper}
    for word, count in counts.items():
        new = count >= 12 and word.islower() and word not in words and word not in proper
        if new and not mostly_capitals(word, 0.6) and not misspelled(word):
            added.add(word)
    words = (words | added | set(written["right"])) - set(written["wrong"])

    capitals = {word: spelled for word, spelled in proper.items() if word not in words and len(word) > 1}
    for word, seen in forms.items():
        spelled = seen.most_common(1)[0][0]
        is_known = word in proper or (seen.total() >= 25 and (len(word) < 5 or not misspelled(word)))
        if word not in words and len(word) > 1 and mostly_capitals(word, 0.6) and not spelled.islower() and is_known:
            capitals[word] = spelled
    capitals |= {spelled.lower(): spelled for spelled in written["capitals"]}
    for word in written["wrong"]:
        capitals.pop(word, None)
    return words - set(capitals), capitals


def first_names(folder: Path) -> set[str]:
    """The census's first names, with the newer and foreign ones that it lacks."""
    rows = [line.split() for path in folder.glob("dist.*.first") for line in path.read_text().splitlines()]
    return {row[0].lower() for row in rows if len(row[0]) > 2} | set(read_table("unfit.txt")["first name"])


def swearing(folder: Path, words: set[str], counts: Counter[str]) -> set[str]:
    """The words that `cuss` is sure of. It takes many ordinary words for slurs, so those are left to unfit.txt."""
    rated = re.findall(r"^  '?([^':\n]+)'?: 2", (folder / "index.js").read_text(), re.MULTILINE)
    ordinary = words | {word.lower() for word in scowl("upper|proper-names", 60)}
    return {word for word in rated if word not in ordinary and len(word) > 4 and counts[word.title()] < 3}


def below(nouns: dict[str, Synset], top: str) -> set[str]:
    return {top}.union(*(below(nouns, kind) for kind in nouns[top].linked("~")))


def diseases(nouns: dict[str, Synset], order: dict[str, list[str]], counts: Counter[str]) -> set[str]:
    """Words that name nothing but an illness or a symptom, and that reviews do not use loosely."""
    tops = [order["ill health"][0], order["symptom"][0], order["disorder"][0]]
    ill = set().union(*(below(nouns, top) for top in tops))
    named = {word for word, keys in order.items() if word.isalpha() and len(word) > 4 and ill.issuperset(keys)}
    other = set(senses("verb")) | set(senses("adj"))
    return {word for word in named - other if counts[word] + counts[word.title()] < 15 and key_of(word) not in other}


def hypernyms(nouns: dict[str, Synset], order: dict[str, list[str]]) -> Iterable[str]:
    """Each concrete thing's three nearest kinds. Reviews mean the food, where a word can be one."""
    broad = set(read_table("exclusion_words.txt")["broad"])
    for word, keys in order.items():
        key = next((key for key in keys[:3] if nouns[key].topic == FOOD), keys[0])
        topic = nouns[key].topic
        if topic not in (ANIMAL, ARTIFACT, FOOD, PLANT, SUBSTANCE) or word not in nouns[key].words:
            continue
        if word.count(" ") > (topic in (FOOD, ARTIFACT)) or term_of(word) != word:
            continue
        kinds: list[str] = []
        while len(kinds) < 3 and (above := nouns[key].linked("@")) and nouns[above[0]].words[0] not in broad:
            key = above[0]
            kinds.append(term_of(nouns[key].words[0]))
        if kinds := [kind for kind in kinds if kind != word]:
            yield f"{word}: {', '.join(kinds)}"


def antonyms() -> Iterable[str]:
    opposite: dict[str, set[str]] = {}
    adjectives = synsets("adj")
    for sense in adjectives.values():
        for symbol, target, joins in sense.pointers:
            if symbol == "!":
                one, other = sense.words[int(joins[:2], 16) - 1], adjectives[target].words[int(joins[2:], 16) - 1]
                if (one + other).isalpha() and min(len(one), len(other)) > 3:
                    opposite.setdefault(key_of(one), set()).add(key_of(other))
    return (f"{word}: {', '.join(sorted(others))}" for word, others in opposite.items())


def gradable(data: Path, words: set[str], counts: Counter[str]) -> set[str]:
    """The adjectives that end a clause after "very" or the like. WordNet's need one use, and others several."""
    degrees = "very|so|really|super|too|quite|extremely|incredibly|absolutely|surprisingly|wonderfully"
    graded = re.compile(rf"\b(?:{degrees}) ([a-z]{{3,}})(?=[.,!]| and | but | to | for |$)")
    texts = [(data / "reviews" / name, field) for name, field in CORPORA.items()]
    uses = Counter(
        word
        for path, field in [*texts, (data / "opinions" / "train.jsonl.gz", "text")]
        for record in records(path)
        for word in graded.findall((record.get(field) or "").lower())
    )
    adjectives, verbs = senses("adj"), senses("verb")
    found = {word for word in words & set(uses) if word in adjectives and uses[word] >= 1 + (word in verbs)}
    found |= {
        word
        for word, count in uses.items()
        if count >= 4 and word in words and re.search("([^l]y|ed|ing|ful|ble)$", word)
    }
    found = {word for word in found if uses[word] >= counts[word] / 300}
    compared = {
        word
        for word in found
        if re.search("(er|est)$", word) and re.sub("(er|est)$", "er" if word.endswith("est") else "est", word) in words
    }
    return (
        found
        - (compared - set(read_table("spelling.txt")["not compared"]))
        - set(read_table("spelling.txt")["not gradable"])
    )


def kind_words(data: Path, adjectives: set[str]) -> set[str]:
    """Those whose reviews have clearly more stars than the others of their corpus."""
    uses, gains = Counter[str](), Counter[str]()
    for name in CORPORA:
        reviews = read_reviews(data / "reviews" / name).select(["text", "rating"]).drop_null().to_pydict()
        usual = fmean(reviews["rating"])
        for text, rating in zip(reviews["text"], reviews["rating"], strict=True):
            used = adjectives.intersection(re.findall("[a-z]+", text.lower()))
            uses.update(used)
            gains.update(dict.fromkeys(used, rating - usual))
    return {word for word, count in uses.items() if gains[word] / (count + 50) > 0.1} - set(
        read_table("spelling.txt")["not kind"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with reviews/")
    parser.add_argument("cache", type=Path, help="a folder for the counts")
    parser.add_argument("--cuss", type=Path, required=True, help="the unpacked npm package cuss")
    parser.add_argument("--names", type=Path, required=True, help="the folder with the census's dist.*.first")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)

    counts = spellings(args.data, args.cache)
    words, capitals = dictionary(counts)
    nouns, order = synsets("noun"), senses("noun")
    write("words", words)
    write("capitals", capitals.values())
    names = first_names(args.names)
    # A name that is also a word, or that reviews mostly write in lower case, proves nothing by itself.
    doubtful = {n for n in names if n in words or counts[n] > max(counts[n.title()], 4)}
    write("first_names", names - doubtful)
    write("doubtful_names", {n for n in doubtful if counts[n] < 40 * (counts[n.title()] + 1)})
    write("swearing", swearing(args.cuss, set(scowl("words", 70)), counts))
    write("diseases", diseases(nouns, order, counts))
    write("hypernyms", hypernyms(nouns, order))
    write("gradable", adjectives := gradable(args.data, words, counts))
    write("kind_words", kind_words(args.data, adjectives))
    write("antonyms", antonyms())


if __name__ == "__main__":
    main()
