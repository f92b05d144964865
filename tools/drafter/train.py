"""Trains the bundled drafter.

python tools/drafter/train.py REVIEWS...
"""

import argparse
import json
import random
from collections import Counter

import pyarrow as pa
import torch
from pairs import example, sentences

from justirec.config import Schedule
from justirec.generators.drafter import Drafter, DrafterSettings
from justirec.nn.batches import Rows
from justirec.nn.loop import learn
from justirec.nn.model_folder import BUNDLED, RECORD, WEIGHTS
from justirec.nn.recipe import Recipe, save_weights
from justirec.text.vocabulary import Vocabulary

SENTENCES_A_FILE, PHRASES_A_SENTENCE, DEV_SENTENCES = 30_000, 3, 2000


class DrafterRecipe(Recipe):
    name, schedule = "drafter", Schedule(epochs=2, batch_size=128, learning_rate=5e-3)

    def __init__(self, vocabulary):
        self.vocabulary = vocabulary

    def build(self):
        self.model = Drafter(DrafterSettings(), self.vocabulary)
        return self.model

    def collate(self, rows, training):
        return self.model.inputs(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reviews", nargs="+")
    found = [list(sentences(file, SENTENCES_A_FILE)) for file in parser.parse_args().reviews]
    chance, distinct = random.Random(0), list({tuple(one[0]): one for some in found for one in some}.values())
    chance.shuffle(distinct)
    dev, train = distinct[:DEV_SENTENCES], distinct[DEV_SENTENCES:]
    vocabulary = Vocabulary.build(Counter(word.lower().strip(",") for words, _ in train for word in words), 4, 6000)

    def rows(some):
        return Rows.of(pa.Table.from_pylist([example(*one, chance) for one in some * PHRASES_A_SENTENCE]))

    model, record = learn(DrafterRecipe(vocabulary), rows(train), rows(dev), torch.device("cpu"))
    (folder := BUNDLED / "drafter").mkdir(exist_ok=True)
    model.save("drafter", folder)
    save_weights(model, folder / WEIGHTS, torch.float16)
    (folder / RECORD).write_text(json.dumps({"sentences": list(map(len, found)), **record}, indent=2) + "\n")


if __name__ == "__main__":
    main()
