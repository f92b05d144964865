"""Scoring, training and decoding against the plain way, on a GPU if there is one. Needs no Ray, data or download.

    python benchmarks/core.py [--seconds 8]

BERT-base has random weights, and the texts are random words at the lengths of real ones. So the speeds are real, but
for ACMLM's sampler, which can skip few steps when nothing is likely.
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import generators
import numpy as np
import pyarrow as pa
import scoring
import torch
import transformers
from tokenizers import Tokenizer

from justirec.classifiers.classifier import Classifier
from justirec.nn.model_folder import BUNDLED, TOKENIZER
from justirec.text.vocabulary import Vocabulary, count_spellings

STUDENT, ROWS = BUNDLED / "classifier", 20_000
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


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=int, default=8)
    seconds = parser.parse_args().seconds
    transformers.logging.disable_progress_bar()
    print("on", torch.cuda.get_device_name() if torch.cuda.is_available() else f"{torch.get_num_threads()} CPU threads")
    with TemporaryDirectory() as scratch:
        bert = random_bert(transformers.BertForSequenceClassification, Path(scratch, "classifier"))
        warm_up, edus = texts(scoring.PLAIN_BATCH, 4, 26), list(dict.fromkeys(texts(20 * scoring.BERT_ROWS, 4, 26)))
        _, plain = scoring.best_plain(bert, warm_up, few := edus[: scoring.BERT_ROWS])
        for name, folder, rows in (("bert", bert, few), ("fast", "fast", edus)):
            generators.show(f"{name} scoring", scoring.timed(Classifier.load(folder).score, warm_up, rows)[1], plain)
        base = random_bert(transformers.BertForMaskedLM, Path(scratch, "masked"))
        for name in generators.PLAIN:
            generators.compare(name, *generators.prepare(name, *dataset(name), base), seconds)


if __name__ == "__main__":
    main()
