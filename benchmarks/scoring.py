"""EDUs a second of our scorers against the best plain transformers code for BERT, in one run. Needs no Ray.

    python benchmarks/scoring.py BERT_DIR REVIEWS [--save-edus FILE]

Uses a GPU if there is one. Tokenising is timed; loading and calibration are not. The EDUs are distinct.
With one thread, the clock is CPU time.
"""

import argparse
import random
import time
from pathlib import Path

import torch

from justirec import Labeller, read_reviews
from justirec.classifiers.cascade import SAMPLE, Cascade, calibrate
from justirec.classifiers.classifier import Classifier
from justirec.config import LabelSettings
from justirec.nn.hardware import best_device
from justirec.nn.model_folder import BUNDLED
from justirec.nn.pretrained import load_pretrained

DEVICE = best_device()
clock = time.process_time if DEVICE.type == "cpu" and torch.get_num_threads() == 1 else time.perf_counter
STUDENT = BUNDLED / "classifier"
PLAIN_BATCH, BERT_ROWS = (2048, 16_384) if DEVICE.type == "cuda" else (64, 1024)


def plain_scorer(folder, dtype):
    """Batches sorted by length and padded to their longest."""
    tokenizer = load_pretrained("AutoTokenizer", folder)
    model = load_pretrained("AutoModelForSequenceClassification", folder, dtype=dtype).to(DEVICE).eval()

    @torch.inference_mode()
    def score(edus):
        sizes = dict(zip(edus, map(len, tokenizer(edus)["input_ids"]), strict=True))
        edus, scores = sorted(edus, key=sizes.get), []
        for first in range(0, len(edus), PLAIN_BATCH):
            batch = tokenizer(edus[first : first + PLAIN_BATCH], padding=True, return_tensors="pt")
            scores += model(**batch.to(DEVICE)).logits.float().softmax(1)[:, 1].tolist()
        return dict(zip(edus, scores, strict=True))

    return score


def timed(score, warm_up, edus):
    """The scores, and EDUs a second."""
    score(warm_up)
    began = clock()
    return score(edus), len(edus) / (clock() - began)


def best_plain(folder, warm_up, edus):
    """The scores in fp32, and the speed in the faster of that and bf16."""
    exact, rounded = (plain_scorer(folder, dtype) for dtype in (torch.float32, torch.bfloat16))
    scores, speed = timed(exact, warm_up, edus)
    # Emulated, bf16 would take many minutes.
    if DEVICE.type == "cuda" or timed(rounded, warm_up[:4], warm_up[:8])[1] > speed / 2:
        speed = max(speed, timed(rounded, warm_up, edus)[1])
    return scores, speed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bert")
    parser.add_argument("reviews")
    parser.add_argument("--save-edus", type=Path, help="write the EDUs, one a line, to time other tools on")
    args = parser.parse_args()

    labelled = Labeller.load().label(read_reviews(args.reviews)["text"][:4000], all=True)
    edus = sorted({" ".join(edu.text.split()) for row in labelled for edu in row if edu.dropped in (None, "low_score")})
    random.Random(0).shuffle(edus)
    warm_up, sample, edus = edus[:PLAIN_BATCH], edus[-SAMPLE:], edus[PLAIN_BATCH:-SAMPLE]
    if args.save_edus:
        args.save_edus.write_text("\n".join(edus), encoding="utf-8")

    few, more = edus[:BERT_ROWS], edus[: 4 * BERT_ROWS]
    plain_scores, baseline = best_plain(args.bert, warm_up, few)
    print(f"plain: {baseline:,.1f} EDUs a second")
    print(f"fast's weights, the plain way: {best_plain(str(STUDENT), warm_up, edus)[1]:,.1f} EDUs a second")

    def show(name, scorer, rows, reference=()):
        scores, speed = timed(scorer.score, warm_up, rows)
        agreed = [
            (ours >= bert.threshold) == (theirs >= bert.threshold)
            for ours, theirs in zip(scores, reference, strict=False)
        ]
        equal = f", {sum(agreed) / len(agreed):.2%} of labels equal" if agreed else ""
        print(
            f"{name}, {len(rows):,} EDUs: {speed:,.1f} a second, {speed / baseline:.2f} times plain{equal}", flush=True
        )
        return scores

    bert, fast = Classifier.load(args.bert), Classifier.load()
    bert_scores = show("bert", bert, few, [plain_scores[edu] for edu in few])
    show("fast", fast, few)
    show("fast", fast, edus)
    band = calibrate(fast.score(sample), bert.score(sample), bert.threshold, LabelSettings().agreement)
    show(
        f"cascade, rescoring {band[0]:.3f} to {band[1]:.3f}",
        Cascade(fast, bert, band),
        more,
        [*bert_scores, *bert.score(more[len(few) :])],
    )


if __name__ == "__main__":
    main()
