"""Reviews a second in each step of labelling, with the models on a GPU if there is one. Needs no Ray.

    python benchmarks/steps.py REVIEWS

The reviews are taken a shard at a time, and the first shard is not timed. On a GPU, the last shard's results are also
compared with a CPU's in fp32.
"""

import argparse
from collections import Counter
from itertools import islice
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import torch
from scoring import DEVICE, clock

from justirec import Labeller, read_reviews
from justirec.classifiers.classifier import Classifier
from justirec.labelling.steps import STEPS, Analysis
from justirec.opinions.reader import OpinionReader
from justirec.segmenter.segmenter import Segmenter
from justirec.text.ragged import bounds_of

SHARD_CHARS, SHARDS = 2_000_000, 4


def shards(texts):
    numbers = bounds_of(np.array([len(text) for text in texts]))[:-1] // SHARD_CHARS
    return ([texts[row] for row in np.flatnonzero(numbers == number)] for number in np.unique(numbers))


def analysed(models, texts, seconds):
    analysis = Analysis(texts)
    for step in STEPS:
        began = clock()
        step(models, analysis)
        seconds[step] += clock() - began
    return analysis


def findings(analysis, threshold):
    good = analysis.segments.take(analysis.scored[analysis.scores >= threshold])
    tables = {"EDUs": analysis.segments, "opinions": analysis.opinions.drop_columns("confidence"), "good EDUs": good}
    return {name: {tuple(row.values()) for row in table.to_pylist()} for name, table in tables.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reviews")
    first, *others = islice(shards(read_reviews(parser.parse_args().reviews)["text"].to_pylist()), 1 + SHARDS)
    labeller, seconds = Labeller.load(), Counter()
    analysed(labeller, first, Counter())
    for texts in others:
        last = analysed(labeller, texts, seconds)
    for step, runs_a_model in STEPS.items():
        where = DEVICE.type if runs_a_model else "cpu"
        print(f"{step.__name__}, on the {where}: {sum(map(len, others)) / seconds[step]:,.0f} reviews a second")
    if DEVICE.type == "cuda":
        with patch.object(torch.cuda, "is_available", lambda: False):
            kinds = {"segmenter": Segmenter, "reader": OpinionReader, "scorer": Classifier}
            exact = {name: kind.load(dtype=torch.float32) for name, kind in kinds.items()}
        expected = analysed(SimpleNamespace(**exact, pieces=labeller.pieces), last.texts, Counter())
        ours, theirs = (findings(one, labeller.scorer.threshold) for one in (last, expected))
        for name, found in ours.items():
            print(f"{name}: {len(found & theirs[name]) / len(found | theirs[name]):.2%} are the same on a CPU")


if __name__ == "__main__":
    main()
