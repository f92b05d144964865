"""Corpora of any size and shape, from the sentences of one review file."""

import gzip
import json
import random
import re
from collections import defaultdict

from justirec import Labeller, read_reviews

REVIEWS_A_USER, REVIEWS_AN_ITEM = 10, 50


def recombined(file, count):
    """Each review has the length and rating of a real one, and sentences drawn from all reviews with that rating."""
    chance, reviews = random.Random(0), read_reviews(file).select(["rating", "summary", "text"]).to_pylist()
    sentences = defaultdict(list)
    for review in reviews:
        review["sentences"] = re.split(r"(?<=[.!?])\s+", review["text"])
        sentences[review["rating"]] += review["sentences"]
    return [
        {
            "rating": model["rating"],
            "summary": model["summary"],
            "text": " ".join(chance.choices(sentences[model["rating"]], k=len(model["sentences"]))),
        }
        for model in chance.choices(reviews, k=count)
    ]


def praising(file, count):
    """Reviews of five justifications each."""
    chance, texts = random.Random(0), read_reviews(file)["text"][:4000]
    praise = [edu.text for edus in Labeller.load().label(texts) for edu in edus if edu.text.endswith(".")]
    return [{"rating": 5, "text": " ".join(map(str.capitalize, chance.sample(praise, 5)))} for _ in range(count)]


def write(reviews, file, skewed=False):
    """With even ids or, if `skewed`, half of the reviews by the user u0 and the other half on the item i0."""
    return write_lines(with_ids(reviews, item_count(len(reviews)), skewed), file)


def item_count(reviews):
    return max(5, reviews // REVIEWS_AN_ITEM)


def with_ids(reviews, items, skewed=False):
    chance = random.Random(0)
    for number, review in enumerate(reviews):
        user, item = number // REVIEWS_A_USER, chance.randrange(items)
        if skewed:
            user, item = (0, item) if number % 2 else (user, 0)
        yield {"review_id": f"r{number}", "user_id": f"u{user}", "item_id": f"i{item}", **review}


def write_lines(rows, file):
    with gzip.open(file, "wt", compresslevel=1, encoding="utf-8") as out:
        out.writelines(json.dumps(row) + "\n" for row in rows)
    return file


class Corpus:
    """The files of `size` reviews, of more that come later, of their items' titles, and of five items for each user."""

    def __init__(self, source, size, folder):
        self.size, self.item_ids = size, [f"i{number}" for number in range(item_count(size))]
        self.reviews, self.later, self.items, self.pairs = (
            folder / f"{name}.json.gz" for name in ("reviews", "later", "items", "pairs")
        )
        if not self.pairs.exists():
            rows = list(with_ids(recombined(source, size + min(size // 10, 1000)), len(self.item_ids)))
            write_lines(rows[:size], self.reviews)
            write_lines(rows[size:], self.later)
            write_lines(({"item_id": one, "title": f"Model number {one[1:]}"} for one in self.item_ids), self.items)
            write_lines(({name: row[name] for name in ("user_id", "item_id")} for row in rows[:size:2]), self.pairs)
