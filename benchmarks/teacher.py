"""The teacher against plain BERT, in 5-fold cross-validation on the paper's train and dev rows. Needs no Ray.

    python benchmarks/teacher.py DATA [--only teacher]

DATA holds labels/label_data_{train,dev}.csv. On one core, BERT takes about 30 minutes and the teacher 20.
"""

import argparse
from pathlib import Path

import pyarrow as pa

from justirec.classifiers import cross_validation
from justirec.classifiers.fine_tuning import BERT, BERT_SCHEDULE, EncoderRecipe, target_rows
from justirec.readers import read_labels

RECIPES = {
    "bert": EncoderRecipe("bert", BERT, BERT_SCHEDULE),
    "teacher": EncoderRecipe("teacher", "FacebookAI/roberta-base", BERT_SCHEDULE.but(learning_rate=5e-5), frozen=0.5),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=RECIPES)
    args = parser.parse_args()
    labels = pa.concat_tables(read_labels(args.data / f"labels/label_data_{part}.csv") for part in ("train", "dev"))
    rows = target_rows(labels["text"], labels["label"])
    folds = cross_validation.deal(rows, 5)
    for name in [args.only] if args.only else RECIPES:
        scores = [cross_validation.held_out_scores(RECIPES[name], rows, held) for held in folds]
        print(name, cross_validation.summary(rows, folds, scores), flush=True)
