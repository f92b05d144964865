"""The bundled models as they run here, against fp32: accuracy on dev data, and speed by CPU time on one thread.

python benchmarks/precision.py DATA REVIEWS
"""

import argparse
import time

import opinions
import segmenter
import torch

from justirec import Labeller, read_reviews
from justirec.classifiers.classifier import Classifier
from justirec.labelling import steps
from justirec.opinions.labels import as_labelled, read_opinions
from justirec.opinions.reader import OpinionReader
from justirec.segmenter.passages import read_annotations
from justirec.segmenter.segmenter import Segmenter
from justirec.text.words import split_words

TIMED_REVIEWS = 1500


def timed(work, *arguments):
    """The result and the seconds of a second call, for which the kernels are compiled."""
    work(*arguments)
    began = time.process_time()
    return work(*arguments), time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", help="the folder that holds edu/gum_dev.jsonl.gz and opinions/dev.jsonl.gz")
    parser.add_argument("reviews")
    args = parser.parse_args()
    torch.set_num_threads(1)
    documents = read_annotations(f"{args.data}/edu/gum_dev.jsonl.gz", ("text", "edu_starts"))
    gold = read_opinions(f"{args.data}/opinions/dev.jsonl.gz")
    gold_words = split_words(gold_texts := [one.text for one in gold])

    labeller, analysis = Labeller.load(), steps.Analysis(read_reviews(args.reviews)["text"][:TIMED_REVIEWS].to_pylist())
    steps.split(labeller, analysis)
    words, for_segmenter, for_reader = analysis.passing
    steps.read(labeller, analysis)
    steps.screen(labeller, analysis)

    labels = []
    for name, dtype in (("fp32", torch.float32), ("default", None)):
        cutter, reader, scorer = (model.load(dtype=dtype) for model in (Segmenter, OpinionReader, Classifier))
        speed = len(words) / timed(cutter.decide, words.bounds, *for_segmenter)[1]
        print(f"{name}, segmenter: F1 {segmenter.f1(documents, cutter):.4f}, {speed:,.0f} words a second")
        f1 = opinions.score(gold, as_labelled(gold_texts, gold_words, reader.read(gold_words)))["all"]["F1"]
        speed = len(words) / timed(reader.read_features, for_reader)[1]
        print(f"{name}, opinions: F1 {f1:.4f}, {speed:,.0f} words a second")
        scores, seconds = timed(scorer.score_encoded, analysis.passing)
        labels.append(scores >= scorer.threshold)
        equal = (labels[0] == labels[-1]).mean()
        print(f"{name}, classifier: {equal:.2%} of labels as in fp32, {len(scores) / seconds:,.0f} EDUs a second")


if __name__ == "__main__":
    main()
