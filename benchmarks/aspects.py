"""Aspect-term F1 and polarity accuracy on SemEval-2014 restaurants, with a lexicon mined from unlabelled reviews.

    python benchmarks/aspects.py DATA [--reviews 20000] [--split train]
    python benchmarks/aspects.py DATA --top reviews/womens_clothing.csv.zip [--reviews 8000]

DATA holds reviews/yelp_{dense,sparse}.json.gz and aspects/semeval2014_restaurants_{train,test}.xml.
--top prints the first 100 aspects mined from one file under DATA instead.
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
TOP_ASPECTS = 100
RESTAURANTS = ["reviews/yelp_dense.json.gz", "reviews/yelp_sparse.json.gz"]
POLARITIES = {"positive": 1, "negative": -1}

Span = tuple[int, int, int]  # sentence, start, end


def mine(segmenter: Segmenter, files: list[Path], limit: int | None) -> pa.Table:
    reviews = pa.concat_tables(read_reviews(file) for file in files)
    reviews = reviews.take(np.random.default_rng(0).permutation(len(reviews))[:limit])
    shards = (reviews.slice(start, SHARD_REVIEWS) for start in range(0, len(reviews), SHARD_REVIEWS))
    counts = (count_candidates(segmenter.parse(s["text"].to_pylist()), s["rating"].to_numpy()) for s in shards)
    lexicon = build_lexicon(merge_counts(counts))
    print(f"{len(lexicon):,} aspects from {len(reviews):,} reviews")
    return lexicon


def read_semeval(path: Path) -> tuple[list[str], dict[Span, int]]:
    sentences = ElementTree.parse(path).findall("sentence")
    gold = {
        (index, int(term.attrib["from"]), int(term.attrib["to"])): POLARITIES.get(term.attrib["polarity"], 0)
        for index, sentence in enumerate(sentences)
        for term in sentence.iter("aspectTerm")
    }
    return [sentence.findtext("text", "") for sentence in sentences], gold


def find_terms(lexicon: pa.Table | None, parse: Parse) -> dict[Span, tuple[int, int]]:
    """The polarity and tone of each mention."""
    mentions = AspectTagger(lexicon).mentions(parse).to_pylist()
    return {(int(parse.text_of_edu[m["edu"]]), m["start"], m["end"]): (m["polarity"], m["tone"]) for m in mentions}


def report(found: dict[Span, tuple[int, int]], gold: dict[Span, int]) -> None:
    hits = found.keys() & gold.keys()
    print(
        f"  aspect terms, exact spans: F1 {2 * len(hits) / (len(found) + len(gold)):.3f}"
        f" (precision {len(hits) / len(found):.3f}, recall {len(hits) / len(gold):.3f})"
    )
    polarity, tone, truth = np.array([(*found[term], gold[term]) for term in hits]).T
    print(f"  the {np.count_nonzero(truth):,} positive and negative terms found; giving none counts as wrong")
    compare({"polarity (linked)": polarity, "tone (or inferred)": tone, "all positive": np.ones_like(tone)}, truth)
    if (unlinked := polarity == 0).any():
        print(f"  the {np.count_nonzero(truth[unlinked]):,} of them with no linked opinion")
        compare({"tone (inferred)": tone[unlinked], "all positive": np.ones_like(tone[unlinked])}, truth[unlinked])


def compare(answers: dict[str, np.ndarray], truth: np.ndarray) -> None:
    """The starred precisions also count the terms whose gold label is neutral or conflict."""
    polar = truth != 0
    headings = ["accuracy", "given", "of given", "recall +", "recall -", "prec +", "prec -", "prec +*", "prec -*"]
    print(" " * 22 + "".join(f"{heading:>10}" for heading in headings))
    for name, ours in answers.items():
        right, given = (ours == truth) & polar, ours != 0
        shares = [right[polar], given[polar], right[given & polar], right[truth > 0], right[truth < 0]]
        shares += [right[(ours > 0) & polar], right[(ours < 0) & polar], right[ours > 0], right[ours < 0]]
        print(f"    {name:18}" + "".join(f"{s.mean():10.3f}" if len(s) else f"{'-':>10}" for s in shares))


def print_top(lexicon: pa.Table) -> None:
    for name, ranked in (("most judged", lexicon), ("commonest", lexicon.sort_by([("count", "descending")]))):
        print(f"{name}: {', '.join(ranked['aspect'][:TOP_ASPECTS].to_pylist())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--reviews", type=int, help="mine a seeded sample of this many reviews (default: all)")
    parser.add_argument("--split", choices=["train", "test"], default="test")
    parser.add_argument("--segmenter", default="fast")
    parser.add_argument("--top", metavar="FILE", help="print the first aspects of this corpus, and score nothing")
    args = parser.parse_args()
    segmenter = Segmenter.load(args.segmenter)
    if args.top:
        print_top(mine(segmenter, [args.data / args.top], args.reviews))
        return
    lexicon = mine(segmenter, [args.data / file for file in RESTAURANTS], args.reviews)
    texts, gold = read_semeval(args.data / f"aspects/semeval2014_restaurants_{args.split}.xml")
    parse = segmenter.parse(texts)
    for name, used in (("mined lexicon", lexicon), ("no lexicon", None)):
        print(f"{name}, {args.split} split")
        report(find_terms(used, parse), gold)


if __name__ == "__main__":
    main()
