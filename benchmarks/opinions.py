"""An opinion model against labelled sets, and the words that it reads in a second.

python benchmarks/opinions.py DATA [--split dev] [--model DIR] [--source NAME] [--reviews FILE]

F1 is of (aspect, polarity), for praise and complaints with a named aspect. Spans need only overlap, since the sets
draw them differently. Triplet F1 is of exact (aspect, opinion, polarity), as in the papers on ASTE.
"""

import argparse
import time
from collections import Counter, defaultdict

import torch

from justirec.opinions.labels import as_labelled, read_opinions
from justirec.opinions.reader import OpinionReader
from justirec.readers import ReviewFile
from justirec.store.storage import Location
from justirec.text.words import split_words

TIMED_REVIEWS = 10_000


def tally(gold, found):
    counts = Counter()
    for name, polarity in (("praise", 1), ("complaints", -1)):
        true, guessed = (
            sorted({one.aspect for one in text.opinions if one.aspect and one.polarity == polarity})
            for text in (gold, found)
        )
        counts[name, "gold"], counts[name, "found"] = len(true), len(guessed)
        for start, end in guessed:
            overlapping = [span for span in true if span[0] < end and start < span[1]]
            if overlapping:
                true.remove(overlapping[0])
                counts[name, "right"] += 1
    true, guessed = ({one for one in text.opinions if one.aspect and one.opinion} for text in (gold, found))
    for side, triplets in (("gold", true), ("found", guessed), ("right", true & guessed)):
        counts["triplets", side] = len(triplets)
    return counts


def figures(counts):
    def f1(*names):
        right, gold, found = (sum(counts[name, side] for name in names) for side in ("right", "gold", "found"))
        return 2 * right / max(gold + found, 1)

    return {
        "F1": f1("praise", "complaints"),
        "Praise precision": counts["praise", "right"] / max(counts["praise", "found"], 1),
        "Complaint recall": counts["complaints", "right"] / max(counts["complaints", "gold"], 1),
        "Triplet F1": f1("triplets"),
    }


def score(gold, found):
    """The figures of each source and domain, and of "all"."""
    totals = defaultdict(Counter)
    for truth, guess in zip(gold, found, strict=True):
        for group in ("all", f"{truth.source}/{truth.domain}"):
            totals[group].update(tally(truth, guess))
    return {group: figures(counts) for group, counts in sorted(totals.items())}


def speed(reader, path):
    """On one core, from words to opinions."""
    torch.set_num_threads(1)
    texts = []
    for chunk in ReviewFile(Location.of(path)).chunks():
        texts += chunk.reviews["text"].to_pylist()
        if len(texts) >= TIMED_REVIEWS:
            break
    shards = [split_words(texts[first : first + 1000]) for first in range(0, min(len(texts), TIMED_REVIEWS), 1000)]
    began = time.process_time()
    for words in shards:
        reader.read(words)
    return sum(map(len, shards)) / (time.process_time() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", help="the folder that holds opinions/dev.jsonl.gz and opinions/test.jsonl.gz")
    parser.add_argument("--split", default="test")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--source", help="score this source alone, with spans drawn its way")
    parser.add_argument("--reviews", help="a review file to time the model on")
    args = parser.parse_args()

    reader = OpinionReader.load(args.model, args.source)
    gold = read_opinions(f"{args.data}/opinions/{args.split}.jsonl.gz")
    gold = [one for one in gold if args.source in (None, one.source)]
    texts = [one.text for one in gold]
    words = split_words(texts)
    scores = score(gold, as_labelled(texts, words, reader.read(words)))
    print("| Set |", " | ".join(scores["all"]), "|\n" + "|---" * 5 + "|")
    for group, values in scores.items():
        print(f"| {group} |", " | ".join(f"{value:.3f}" for value in values.values()), "|")
    if args.reviews:
        print(f"{speed(reader, args.reviews):,.0f} words a second")


if __name__ == "__main__":
    main()
