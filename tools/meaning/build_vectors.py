"""Distils the bundled word vectors from two sentence models.

python tools/meaning/build_vectors.py DATA CACHE
"""

import argparse
import gzip
from itertools import combinations, product
from pathlib import Path

import numpy as np
import torch
from sources import ANIMAL, ARTIFACT, FOOD, PLANT, encode, senses, synsets
from torch.nn.functional import embedding, normalize, relu
from vocabulary import chosen_words, review_phrases

from justirec.meaning.bundle import FOLDER, read_table
from justirec.meaning.qualities import qualities
from justirec.meaning.terms import term_of
from justirec.meaning.vectors import Reader
from justirec.text.words import word_set

# The first knows more things; the second knows better which descriptions agree.
TEACHERS = {"sentence-transformers/all-mpnet-base-v2": 0.6, "sentence-transformers/paraphrase-MiniLM-L6-v2": 0.4}
WIDTH, STEPS, BATCH = 256, 400, 512
LIGHT = word_set("""a an the this that these those my our your their its his her i we you they it is are was were be
been being am has have had do does did of to for in on at with by from as and or but so very really super extremely
incredibly quite rather fairly somewhat absolutely totally truly just too overly highly especially particularly always
also such bit slightly definitely simply completely amazingly surprisingly unbelievably ridiculously insanely
wonderfully perfectly nicely terribly awfully exceptionally remarkably seriously kinda even all some more most would
will can s""")
# They weigh half, so that "good wifi" is about wifi and "nice and quiet" about quiet.
GENERAL = ("good", "bad", "okay")

Pairs = list[tuple[str, str]]


def teach(phrases: list[str], cache: Path) -> torch.Tensor:
    """The teachers' vectors side by side, centred and cut to their main directions."""
    both = torch.cat([encode(name, phrases, cache) * share**0.5 for name, share in TEACHERS.items()], 1)
    both -= both.mean(0)
    sample = both[::2]
    spread, directions = torch.linalg.eigh(sample.T @ sample)
    # The widest directions mostly tell good from bad and word from phrase, so they are damped.
    return normalize(both @ (directions[:, -WIDTH:] * spread[-WIDTH:] ** -0.15))


def written_pairs() -> tuple[Pairs, Pairs, Pairs]:
    """From the tables: words that mean the same, opposites, and members with their kinds."""
    known = qualities()
    groups = [*known.words.values()]
    groups += [[*map(term_of, (name, *others))] for name, others in read_table("synonyms.txt").items()]
    same = [pair for group in groups for pair in combinations(group, 2)]
    opposite = [
        pair
        for name, others in known.contrary.items()
        for other in others
        for pair in product(known.words[name][:8], known.words[other])
    ]
    members = [(term_of(thing), term_of(kind)) for kind, things in read_table("kinds.txt").items() for thing in things]
    return same, opposite, members


def wordnet_pairs() -> tuple[Pairs, Pairs, Pairs]:
    """Synonyms, antonyms, and different things of one kind, each in the commonest sense of both words."""
    same, opposite, siblings = [], [], []
    for part in ("noun", "adj"):
        all_senses, order = synsets(part), senses(part)
        main = {key: [w for w in sense.words if order[w.lower()][0] == key] for key, sense in all_senses.items()}
        for key, sense in all_senses.items():
            same += combinations(main[key], 2)
            opposite += [pair for other in sense.linked("!") for pair in product(main[key], main.get(other, ()))]
            if part == "noun" and sense.topic in (ANIMAL, ARTIFACT, FOOD, PLANT):
                siblings += combinations([main[kind][0] for kind in sense.linked("~") if main[kind]], 2)
    return same, opposite, siblings


def fit(entries: list[str], start: torch.Tensor, phrases: list[str], targets: torch.Tensor) -> torch.Tensor:
    """Moves and weighs the words so that their sums match the teachers, synonyms meet and opposites part."""
    reader = Reader(entries)
    row = reader.row

    def rows_of(pairs: Pairs) -> torch.Tensor:
        return torch.tensor([(row[a], row[b]) for a, b in pairs if a in row and b in row and a != b])

    def cosines(table: torch.Tensor, pairs: torch.Tensor) -> torch.Tensor:
        return (table[pairs[:, 0]] * table[pairs[:, 1]]).sum(1)

    same, opposite, members = written_pairs()
    synonyms, antonyms, siblings = wordnet_pairs()
    alike = {frozenset(pair) for pair in same + members + synonyms}
    siblings += [pair for things in read_table("kinds.txt").values() for pair in combinations(map(term_of, things), 2)]
    different = [*combinations(qualities().named, 2), *combinations(map(term_of, read_table("synonyms.txt")), 2)]
    # Each rule: pairs, the cosine that they should reach (above it if the sign is 1, below it if -1), and a weight.
    likely = rows_of(synonyms)
    rules = [
        (rows_of(same), 0.88, 1, 6.0),
        (likely[cosines(start, likely) > 0.4], 0.8, 1, 1.0),
        (rows_of(members), 0.5, 1, 1.0),
        (rows_of(opposite), 0.2, -1, 3.0),
        (rows_of(antonyms), 0.3, -1, 1.0),
    ]
    for pairs, limit in ((siblings, 0.58), (different, 0.5)):
        apart = rows_of([pair for pair in pairs if frozenset(pair) not in alike])
        near = torch.cat([cosines(start, part) for part in apart.split(20_000)]) > limit - 0.15
        rules.append((apart[near], limit, -1, 4.0))

    read = [reader.entries(phrase) for phrase in phrases]
    usable = [i for i, words in enumerate(read) if all(word in row for word in words) and len(words) <= 5]
    padded = torch.tensor([[row[word] for word in read[i]] + [-1] * (5 - len(read[i])) for i in usable])
    targets = targets[usable]

    table, log_weight = start.clone().requires_grad_(), torch.zeros(len(entries), 1, requires_grad=True)
    optimiser = torch.optim.SparseAdam([{"params": [table], "lr": 0.004}, {"params": [log_weight], "lr": 0.02}])
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.1, STEPS)

    def look_up(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Unit vectors, and how far they have strayed from the teachers'."""
        vectors = normalize(embedding(rows, table, sparse=True), dim=-1)
        return vectors, 1 - (vectors * start[rows]).sum(-1)

    for _ in range(STEPS):
        chosen = torch.randint(len(padded), (BATCH,))
        rows, present = padded[chosen].clamp(min=0), padded[chosen] >= 0
        vectors, strayed = look_up(rows)
        logs = embedding(rows, log_weight, sparse=True)
        sums = normalize((vectors * logs.exp() * present[..., None]).sum(1))
        loss = (1 - (sums * targets[chosen]).sum(1)).mean() + 0.5 * (strayed * present).mean() + 0.02 * (logs**2).mean()
        for pairs, limit, sign, weight in rules:
            vectors, strayed = look_up(pairs[torch.randint(len(pairs), (BATCH // 2,))])
            cosine = (vectors[:, 0] * vectors[:, 1]).sum(1)
            loss = loss + weight * 0.25 * relu(sign * (limit - cosine)).mean() + 0.5 * strayed.mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()

    weight = log_weight.detach().exp()[:, 0].clamp(0.3, 1.2)
    weight[[row[word] for word in qualities().named if word in row]] = 1.0
    weight[[row[word] for name in GENERAL for word in qualities().words[name]]] = 0.5
    weight[[row[word] for word in map(term_of, LIGHT) if word in row]] = 0.08
    weight[row["not"]] = 1.3
    return normalize(table.detach()) * weight[:, None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with reviews/ and opinions/")
    parser.add_argument("cache", type=Path, help="a folder for the counts and the teachers' vectors")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)

    words, phrases = chosen_words(args.data, args.cache), review_phrases(args.data)
    listed = {term for pairs in written_pairs() for pair in pairs for term in pair if term.count(" ") <= 1}
    entries = words + sorted(listed - set(words))
    taught = teach(entries + phrases, args.cache)
    vectors = fit(entries, taught[: len(entries)], phrases, taught[len(entries) :]).numpy()

    scales = np.abs(vectors).max(1) / 127
    np.save(FOLDER / "vectors.npy", np.rint(vectors / scales[:, None]).astype(np.int8))
    np.save(FOLDER / "vector_scales.npy", scales)
    (FOLDER / "vector_words.txt.gz").write_bytes(gzip.compress("\n".join(entries).encode(), mtime=0))


if __name__ == "__main__":
    main()
