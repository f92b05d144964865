"""ABAE's F1 on Citysearch's single-label Food, Staff and Ambience sentences (Ganu et al. 2009).

    python benchmarks/abae.py DATA RUN --food 0 2 --staff 14 --ambience 3

RUN is a run of restaurant reviews with `justirec train abae` done. As in He et al., name the aspects by reading the
words that it printed; those about prices, anecdotes and so on get no name.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from justirec.aspects.abae import Abae
from justirec.store.run_folder import RunFolder

LABELS = ["Food", "Staff", "Ambience"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("run")
    for label in LABELS:
        parser.add_argument(f"--{label.lower()}", dest=label, type=int, nargs="+", required=True)
    args = parser.parse_args()
    files = (args.data / f"aspects/citysearch_{part}.txt" for part in ("sentences", "labels"))
    pairs = zip(*(file.read_text(encoding="utf-8").splitlines() for file in files), strict=True)
    sentences, gold = zip(*((text, label.strip()) for text, label in pairs if label.strip() in LABELS), strict=True)
    shares = Abae.load(RunFolder.open(args.run, needs="abae").model("abae")).shares(sentences)
    names = np.full(shares.shape[1], "", object)
    for label in LABELS:
        names[getattr(args, label)] = label
    for how, weights in (("the top aspect, named or not", shares), ("the top named aspect", shares * (names != ""))):
        scores = f1_score(gold, names[weights.argmax(1)].tolist(), labels=LABELS, average=None)
        each = ", ".join(f"{name} {score:.3f}" for name, score in zip(LABELS, scores, strict=True))
        print(f"{len(gold):,} sentences, by {how}: macro-F1 {scores.mean():.3f} ({each})")


if __name__ == "__main__":
    main()
