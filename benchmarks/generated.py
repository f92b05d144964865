"""Whether Ref2Seq reads its references, and whether the generators' test outputs are true. RUN has been evaluated.

    python benchmarks/generated.py RUN [--unseen REVIEWS] [--models ref2seq ...] [--requests 30]

With --unseen, other reviews of the same items, outputs are judged as in answers.py, beside the default answer. An
output cites nothing, so for every model the evidence is the three sentences of the run's reviews that are most like it.
"""

import argparse
import math
import random
from collections import defaultdict

from judge import REVIEWS_READ, Witness, stems, verdicts
from sklearn.feature_extraction.text import TfidfVectorizer

from justirec import Justifier, read_reviews
from justirec.generators.generator import load_generator
from justirec.generators.names import JUSTIFICATIONS
from justirec.store.run_folder import RunFolder


def report_reading(run):
    model, rows = load_generator(run, "ref2seq"), (run.dataset(JUSTIFICATIONS) / "test").read_table()
    others = rows.take(random.Random(0).sample(range(len(rows)), len(rows)))
    for swapped in (None, "item_references", "user_references"):
        given = rows.drop_columns(swapped).append_column(swapped, others[swapped]) if swapped else rows
        loss, words = model.surprise(given)
        print(
            f"perplexity with {f'the {swapped} of another row' if swapped else 'its own'}: {math.exp(loss / words):.2f}"
        )


def report_truth(run, unseen, models, requests):
    outputs, reviews = (run / "outputs.parquet").read_table().to_pylist(), defaultdict(list)
    random.Random(0).shuffle(outputs)
    witnessed = {review["item_id"] for review in unseen}
    rows = list({row["item_id"]: row for row in outputs if row["item_id"] in witnessed}.values())[:requests]
    for review in (run / "reviews").read_table(["item_id", "text"]).to_pylist():
        reviews[review["item_id"]].append(review["text"])
    seen = {row["item_id"]: Witness(reviews[row["item_id"]][:REVIEWS_READ]) for row in rows}
    weigher = TfidfVectorizer(analyzer=stems, binary=True).fit(s for one in seen.values() for s in one.sentences)
    justifier, names = Justifier.load(run.root), ["default", *models]
    rows = [row | {"default": justifier.justify(row["user_id"], [row["item_id"]])[0].text} for row in rows]
    answers = [(row["item_id"], row[name]) for name in names for row in rows]
    found = list(verdicts([(item, text, seen[item].on(text or "", weigher)) for item, text in answers], unseen))
    for number, name in enumerate(names):
        own = found[number * len(rows) :][: len(rows)]
        print(f"{name}, of {len(own)}:", ", ".join(f"{key} {sum(one[key] for one in own)}" for key in own[0]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run")
    parser.add_argument("--unseen")
    parser.add_argument("--models", nargs="+", default=["attr2seq", "ref2seq", "ref2seq:personal"])
    parser.add_argument("--requests", type=int, default=30)
    args = parser.parse_args()
    report_reading(run := RunFolder.open(args.run, needs="evaluate"))
    if args.unseen:
        report_truth(run, read_reviews(args.unseen).to_pylist(), args.models, args.requests)


if __name__ == "__main__":
    main()
