"""ABAE's F1 on Citysearch's single-label Food, Staff and Ambience sentences (Ganu et al. 2009).

    python benchmarks/abae.py DATA RUN

RUN is a run of restaurant reviews with `justirec train abae` done. He et al. name each aspect by reading its words.
Here it takes the name whose seed words are nearest to it, so no label plays a part.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score
from torch.nn import functional as F

from justirec.aspects.abae import Abae
from justirec.run_folder import RunFolder

SEEDS = {
    "Food": "food dish chicken sauce dessert cake wine tasty flavor portion",
    "Staff": "staff waiter waitress server manager service rude attentive",
    "Ambience": "ambience atmosphere decor music lighting cozy seating room",
}
# An aspect further than this from every name, such as prices or anecdotes, gets none.
LEAST_COSINE = 0.2


def names_of(model):
    centres = [model.vectors[model.encode([words.split()])[0]].mean(0) for words in SEEDS.values()]
    cosines = np.stack([F.cosine_similarity(model.aspects.detach(), centre).numpy() for centre in centres], axis=1)
    return np.where(cosines.max(1) >= LEAST_COSINE, np.array(list(SEEDS))[cosines.argmax(1)], "")


def report(model, data):
    files = (data / f"aspects/citysearch_{part}.txt" for part in ("sentences", "labels"))
    pairs = zip(*(file.read_text(encoding="utf-8").splitlines() for file in files), strict=True)
    sentences, gold = zip(*((text, label.strip()) for text, label in pairs if label.strip() in SEEDS), strict=True)
    names, shares = names_of(model), model.shares(sentences)
    for name, words in zip(names, model.top_words(), strict=True):
        print(f"{name:<9}", *words[:10])
    for how, found in (
        ("the top aspect, named or not", names[shares.argmax(1)]),
        ("the top named aspect", names[(shares * (names != "")).argmax(1)]),
    ):
        scores = f1_score(gold, found, labels=list(SEEDS), average=None)
        each = ", ".join(f"{name} {score:.3f}" for name, score in zip(SEEDS, scores, strict=True))
        print(f"{len(gold):,} sentences, by {how}: macro-F1 {scores.mean():.3f} ({each})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("run")
    args = parser.parse_args()
    report(Abae.load(RunFolder.open(args.run, needs="abae").model("abae")), args.data)
