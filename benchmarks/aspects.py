"""Aspect-term F1 and polarity accuracy on SemEval-2014 restaurants, with a lexicon mined from unlabelled reviews.

    python benchmarks/aspects.py DATA [--reviews 20000] [--split train]

DATA holds reviews/yelp_{dense,sparse}.json.gz and aspects/semeval2014_restaurants_{train,test}.xml.
"""

import argparse
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa

from justirec import read_reviews
from justirec.aspects.mining import build_lexicon, count_candidates, merge_counts
from justirec.aspects.tagger import AspectTagger
from justirec.segmenter.segmenter import Segmenter
from justirec.text.parse import Parse

SHARD_REVIEWS = 1500
POLARITIES = {"positive": 1, "negative": -1}

Terms = dict[tuple[int, int, int], int]  # (sentence, start, end) -> polarity


def mine(segmenter: Segmenter, data: Path, limit: int | None) -> pa.Table:
    reviews = pa.concat_tables(read_reviews(data / f"reviews/yelp_{part}.json.gz") for part in ("dense", "sparse"))
    reviews = reviews.take(np.random.default_rng(0).permutation(len(reviews))[:limit])
    shards = (reviews.slice(start, SHARD_REVIEWS) for start in range(0, len(reviews), SHARD_REVIEWS))
    counts = (count_candidates(segmenter.parse(s["text"].to_pylist()), s["rating"].to_numpy()) for s in shards)
    lexicon = build_lexicon(merge_counts(counts))
    print(f"{len(lexicon):,} aspects from {len(reviews):,} reviews")
    return lexicon


def read_semeval(path: Path) -> tuple[list[str], Terms]:
    sentences = ElementTree.parse(path).findall("sentence")
    gold = {
        (index, int(term.attrib["from"]), int(term.attrib["to"])): POLARITIES.get(term.attrib["polarity"], 0)
        for index, sentence in enumerate(sentences)
        for term in sentence.iter("aspectTerm")
    }
    return [sentence.findtext("text", "") for sentence in sentences], gold


def find_terms(lexicon: pa.Table | None, parse: Parse) -> Terms:
    mentions = AspectTagger(lexicon).mentions(parse).to_pylist()
    return {(int(parse.text_of_edu[m["edu"]]), m["start"], m["end"]): m["polarity"] for m in mentions}


def report(found: Terms, gold: Terms) -> None:
    hits = found.keys() & gold.keys()
    print(
        f"  aspect terms, exact spans: F1 {2 * len(hits) / (len(found) + len(gold)):.3f}"
        f" (precision {len(hits) / len(found):.3f}, recall {len(hits) / len(gold):.3f})"
    )
    ours, theirs = np.array([(found[term], gold[term]) for term in hits if gold[term]]).T
    right = ours == theirs
    print(f"  polarity of the {len(right):,} positive and negative terms found:")
    print(f"    accuracy {right[ours != 0].mean():.3f} on the {np.mean(ours != 0):.1%} given a polarity")
    print(f"    accuracy {right.mean():.3f} if giving none counts as wrong")
    print(f"    precision {right[ours > 0].mean():.3f} for positive, {right[ours < 0].mean():.3f} for negative")
    print(f"    calling every term positive would score {np.mean(theirs > 0):.3f}")
    praised = [gold[term] > 0 for term in hits if found[term] > 0]
    print(f"  precision for positive, with neutral and conflicting terms too: {np.mean(praised):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--reviews", type=int, help="mine a seeded sample of this many reviews (default: all)")
    parser.add_argument("--split", choices=["train", "test"], default="test")
    parser.add_argument("--segmenter", default="fast")
    args = parser.parse_args()
    segmenter = Segmenter.load(args.segmenter)
    lexicon = mine(segmenter, args.data, args.reviews)
    texts, gold = read_semeval(args.data / f"aspects/semeval2014_restaurants_{args.split}.xml")
    parse = segmenter.parse(texts)
    for name, used in (("mined lexicon", lexicon), ("no lexicon", None)):
        print(f"{name}, {args.split} split")
        report(find_terms(used, parse), gold)


if __name__ == "__main__":
    main()
