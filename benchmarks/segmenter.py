"""EDU-start F1 from raw text, with no gold sentences.

python benchmarks/segmenter.py GOLD.jsonl [--segmenter DIR]
"""

import argparse

from justirec.segmenter.passages import read_annotations
from justirec.segmenter.segmenter import Segmenter


def f1(documents, segmenter):
    parse = segmenter.parse([document["text"] for document in documents])
    found = set(zip(parse.text_of_edu.tolist(), parse.start.tolist(), strict=True))
    gold = {(number, start) for number, document in enumerate(documents) for start in document["edu_starts"]}
    return 2 * len(found & gold) / (len(found) + len(gold))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("gold", help="JSON Lines with text and edu_starts")
    parser.add_argument("--segmenter", default="fast")
    args = parser.parse_args()

    print(f"F1 {f1(read_annotations(args.gold, ('text', 'edu_starts')), Segmenter.load(args.segmenter)):.3f}")


if __name__ == "__main__":
    main()
