"""Scoring, training and decoding against the plain way, on a GPU if there is one. Needs no Ray, data or download.

    python benchmarks/core.py [--steps 8] [--only scoring ref2seq expansionnet acmlm]

BERT-base has random weights, and the texts are random words at the lengths of real ones. So the speeds are real, but
for ACMLM's sampler, which can skip few steps when nothing is likely.
"""

import argparse
import shutil
from tempfile import TemporaryDirectory

import generators
import numpy as np
import pyarrow as pa
import scoring
import torch
import transformers
from tokenizers import Tokenizer

from justirec.classifiers.classifier import Classifier
from justirec.nn.model_folder import TOKENIZER
from justirec.text.vocabulary import Vocabulary, count_spellings

STUDENT, ROWS = scoring.STUDENT, 20_000
KNOWN = Tokenizer.from_file(str(STUDENT / TOKENIZER)).get_vocab()
WORDS = np.array([word for word in sorted(KNOWN, key=KNOWN.get) if word.isascii() and word.isalpha()])
RANDOM = np.random.default_rng(0)


def texts(count, shortest, longest):
    """Words by Zipf's law, and short texts commoner than long ones."""
    lengths = RANDOM.triangular(shortest, shortest, longest, count).astype(int)
    words = WORDS[(len(WORDS) ** RANDOM.random(lengths.sum())).astype(int) - 1]
    return [" ".join(some) for some in np.split(words, lengths.cumsum()[:-1])]


def dataset(name):
    """Nine rows a user, as on the restaurants, and a hundred items."""
    users, items = np.arange(ROWS) // 9, RANDOM.integers(100, size=ROWS)
    references, titles = np.array(texts(5 * ROWS, 4, 22)).reshape(-1, 5), np.array(texts(100, 8, 40))
    rows = {
        "text": texts(ROWS, 20, 100) if name == "expansionnet" else texts(ROWS, 4, 22),
        "user_id": users.astype(str),
        "item_id": items.astype(str),
        "user_references": references[users].tolist(),
        "item_references": references[-1 - items].tolist(),
        "summary": texts(ROWS, 2, 10),
        "title": titles[items],
    } | dict.fromkeys(("aspects", "persona", "profile"), [["food", "staff"]] * ROWS)
    vocabulary = Vocabulary.build(count_spellings(rows["text"]), 6, 30_000)
    return pa.table(rows), vocabulary, WORDS[:1500].reshape(15, 100).tolist()


def random_bert(kind, folder):
    kind(transformers.BertConfig()).save_pretrained(folder)
    for file in STUDENT.glob("tokenizer*"):
        shutil.copy(file, folder)
    return str(folder)


def compare_scorers(bert):
    """Each against the same weights in plain transformers."""
    warm_up, edus = texts(scoring.PLAIN_BATCH, 4, 26), list(dict.fromkeys(texts(10 * scoring.BERT_ROWS, 4, 26)))
    for name, folder, rows in (("bert", bert, edus[: scoring.BERT_ROWS]), ("fast", str(STUDENT), edus)):
        ours = scoring.timed(Classifier.load(folder).score, warm_up, rows)[1]
        generators.show(f"{name} scoring", ours, scoring.best_plain(folder, warm_up, rows)[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = ["scoring", *generators.PLAIN]
    parser.add_argument("--only", nargs="+", default=parts, choices=parts)
    parser.add_argument("--steps", type=int, default=8)
    args = parser.parse_args()
    transformers.logging.disable_progress_bar()
    print("on", torch.cuda.get_device_name() if torch.cuda.is_available() else f"{torch.get_num_threads()} CPU threads")
    for name in args.only:
        with TemporaryDirectory() as folder:
            if name == "scoring":
                compare_scorers(random_bert(transformers.BertForSequenceClassification, folder))
            else:
                base = random_bert(transformers.BertForMaskedLM, folder) if name == "acmlm" else None
                generators.compare(name, *generators.prepare(name, *dataset(name), base), args.steps)


if __name__ == "__main__":
    main()
