"""EDU-start F1 from raw text, with no gold sentences, and words a second.

python benchmarks/segmenter.py GOLD.jsonl [--segmenter DIR]
"""

import argparse
import time

from justirec.segmenter.passages import read_annotations
from justirec.segmenter.segmenter import Segmenter


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("gold", help="JSON Lines with text and edu_starts")
    parser.add_argument("--segmenter", default="fast")
    args = parser.parse_args()

    documents, segmenter = read_annotations(args.gold, ("text", "edu_starts")), Segmenter.load(args.segmenter)
    began = time.perf_counter()
    parse = segmenter.parse([document["text"] for document in documents])
    speed = len(parse.words) / (time.perf_counter() - began)
    found = set(zip(parse.text_of_edu.tolist(), parse.start.tolist(), strict=True))
    gold = {(number, start) for number, document in enumerate(documents) for start in document["edu_starts"]}
    print(f"F1 {2 * len(found & gold) / (len(found) + len(gold)):.3f}, {speed:,.0f} words a second")


if __name__ == "__main__":
    main()
