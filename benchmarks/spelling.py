"""How often an EDU gets the same label raw and as NLTK's Treebank tokenizer spells it.

python benchmarks/spelling.py REVIEWS [--classifier fast]
"""

import argparse

import numpy as np
from nltk.tokenize import TreebankWordTokenizer

from justirec import Labeller, read_reviews

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews")
    parser.add_argument("--classifier", default="fast")
    args = parser.parse_args()
    labeller, tokenizer = Labeller.load(args.classifier), TreebankWordTokenizer()
    raw = [span.text for spans in labeller.segment(read_reviews(args.reviews)["text"][:1000]) for span in spans]
    spelled = [" ".join(tokenizer.tokenize(edu)) for edu in raw]
    first, second = (np.array(labeller.score(edus)) >= labeller.threshold for edus in (raw, spelled))
    differ = np.array(raw) != np.array(spelled)
    print(f"{np.mean(first == second):.2%} of {len(raw):,} EDUs")
    print(f"{np.mean((first == second)[differ]):.2%} of the {differ.sum():,} whose spellings differ")
