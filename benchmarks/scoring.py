"""EDUs a second of our scorers against the best plain transformers code for BERT, in one run. Needs no Ray.

    python benchmarks/scoring.py BERT_DIR REVIEWS [--labels FILE] [--save-edus FILE]

Uses a GPU if there is one. Tokenising is timed and loading is not; no EDU is scored twice by one scorer.
"""

import argparse
import json
import random
import time
from pathlib import Path

import torch
from sklearn.metrics import average_precision_score, f1_score

from justirec import Labeller, read_reviews
from justirec.classifiers.classifier import Classifier
from justirec.hardware import best_device
from justirec.pretrained import load_pretrained
from justirec.text.readers import read_labels

DEVICE = best_device()
PLAIN_BATCH, BERT_ROWS = (2048, 16_384) if DEVICE.type == "cuda" else (64, 1024)


def plain_scorer(folder, dtype):
    """Batches sorted by length and padded to their longest."""
    tokenizer = load_pretrained("AutoTokenizer", folder)
    model = load_pretrained("AutoModelForSequenceClassification", folder, dtype=dtype).to(DEVICE).eval()

    @torch.inference_mode()
    def score(edus):
        sizes = dict(zip(edus, map(len, tokenizer(edus)["input_ids"]), strict=True))
        edus = sorted(edus, key=sizes.get)
        for first in range(0, len(edus), PLAIN_BATCH):
            batch = tokenizer(edus[first : first + PLAIN_BATCH], padding=True, return_tensors="pt")
            model(**batch.to(DEVICE)).logits.float().softmax(1).cpu()

    return score


def rate(score, warm_up, edus):
    score(warm_up)
    began = time.perf_counter()
    score(edus)
    return len(edus) / (time.perf_counter() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bert")
    parser.add_argument("reviews")
    parser.add_argument("--labels", help="also give F1 on these labelled EDUs")
    parser.add_argument("--save-edus", type=Path, help="write the EDUs, one a line, to time other tools on")
    args = parser.parse_args()

    labelled = Labeller.load().label(read_reviews(args.reviews)["text"][:4000], all=True)
    edus = sorted({" ".join(edu.text.split()) for row in labelled for edu in row if edu.dropped in (None, "low_score")})
    random.Random(0).shuffle(edus)
    warm_up, edus = edus[:PLAIN_BATCH], edus[PLAIN_BATCH:]
    if args.save_edus:
        args.save_edus.write_text("\n".join(edus), encoding="utf-8")

    plain = [plain_scorer(args.bert, dtype) for dtype in (torch.float32, torch.bfloat16)]
    faster = max(plain, key=lambda score: rate(score, warm_up[:4], warm_up))
    baseline = rate(faster, warm_up, edus[:BERT_ROWS])
    print(json.dumps({"scorer": "plain", "edus": BERT_ROWS, "edus_a_second": round(baseline, 1)}))
    for name, rows in ((args.bert, BERT_ROWS), ("fast", BERT_ROWS), ("fast", len(edus))):
        classifier = Classifier.load(name)
        speed = rate(classifier.score, warm_up, edus[:rows])
        result = {"scorer": name, "edus": rows, "edus_a_second": speed, "times_plain": speed / baseline}
        if args.labels:
            labels = read_labels(args.labels).to_pydict()
            scores = classifier.score(labels["text"])
            result["f1"] = f1_score(labels["label"], scores >= classifier.threshold)
            result["average_precision"] = average_precision_score(labels["label"], scores)
        print(
            json.dumps({key: round(value, 3) if isinstance(value, float) else value for key, value in result.items()})
        )


if __name__ == "__main__":
    main()
