"""An independent judge of answers: facebook/bart-large-mnli, which the product neither uses nor learns from."""

import re
from collections import defaultdict
from functools import cache, cached_property

import numpy as np
import torch
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from justirec.nn.hardware import best_dtype
from justirec.nn.pretrained import load_pretrained

JUDGE = "facebook/bart-large-mnli"
REVIEWS_READ, SIMILAR_ITEMS, SENTENCES_READ = 150, 4, 3
WORD, BREAK = re.compile(r"[^\W\d_]+"), re.compile(r"(?<=[.!?])\s+|\n+")
stemmed = cache(PorterStemmer().stem)


@cache
def _judge():
    model = load_pretrained("AutoModelForSequenceClassification", JUDGE, dtype=best_dtype(torch.device("cpu"), 1024))
    return load_pretrained("AutoTokenizer", JUDGE), model.eval()


@torch.inference_mode()
def entailments(pairs):
    """By (premise, sentence), whether the first entails the second."""
    (tokenizer, model), found = _judge(), {}
    distinct = sorted(set(pairs), key=lambda pair: (len(pair[0]) + len(pair[1]), pair))
    for first in range(0, len(distinct), 16):
        batch = distinct[first : first + 16]
        inputs = tokenizer(batch, padding=True, truncation="only_first", max_length=320, return_tensors="pt")
        verdicts = model(**inputs).logits.argmax(1) == model.config.label2id["entailment"]
        found.update(zip(batch, verdicts.tolist(), strict=True))
    return found


def sentences_around(text, start, end):
    """The whole sentences that a span lies in."""
    cuts = [0, *(found.end() for found in BREAK.finditer(text)), len(text)]
    return text[max(cut for cut in cuts if cut <= start) : min(cut for cut in cuts if cut >= end)].strip()


def stems(text):
    return [stemmed(word) for word in WORD.findall(text.lower()) if word not in ENGLISH_STOP_WORDS]


class Witness:
    """What one item's unseen reviews say."""

    def __init__(self, reviews):
        self.reviews, parts = reviews, (part.strip() for review in reviews for part in BREAK.split(review))
        self.sentences = [part for part in parts if 2 <= len(part.split()) <= 40]

    def on(self, answer, weigher):
        """The few sentences that cover most of an answer's words between them."""
        rows, uncovered, taken = weigher.transform(self.sentences), weigher.transform([answer]).toarray()[0], []
        while len(taken) < SENTENCES_READ:
            fit = rows.sign() @ uncovered + 0.3 * (rows @ uncovered)
            fit[taken] = -1
            taken.append(fit.argmax())
            uncovered[rows[taken[-1]].indices] *= 0.3
        return " ".join(self.sentences[row] for row in taken)

    @cached_property
    def own_names(self):
        """What a tenth of the reviews say, and mostly with a capital: the item's name, or its town's."""
        spellings = defaultdict(lambda: [0, 0])
        for review in self.reviews:
            inside = set(re.findall(r"(?<=[a-z,] )[^\W\d_]{2,}", review))
            for word in {one.lower() for one in inside}:
                spellings[word][0] += 1
                spellings[word][1] += any(one.lower() == word and one[0].isupper() for one in inside)
        return {word for word, (n, capital) in spellings.items() if 10 * n >= len(self.reviews) and capital >= 0.7 * n}

    def anonymous(self, answer):
        """An item's own name does not set it apart."""
        marked = WORD.sub(lambda word: "§" if word[0].lower() in self.own_names else word[0], answer)
        return re.sub("§('s|[ -]?§)*", "place", marked)


def verdicts(answers, unseen):
    """For each (item, sentence or None, the sentences around its evidence): is it supported, confirmed and telling?"""
    by_item = defaultdict(list)
    for review in unseen:
        by_item[review["item_id"]].append(review["text"])
    items = sorted(by_item)
    witnesses = {item: Witness(by_item[item][:REVIEWS_READ]) for item in items}
    weigher = TfidfVectorizer(analyzer=stems, binary=True).fit(s for one in witnesses.values() for s in one.sentences)
    wholes = (" ".join(witnesses[item].sentences) for item in items)
    profiles = TfidfVectorizer(analyzer=stems, sublinear_tf=True, min_df=3).fit_transform(wholes)

    def questions(item, text, context):
        nearest = np.argsort(-(profiles @ profiles[items.index(item)].T).toarray()[:, 0])
        similar = [witnesses[items[place]] for place in nearest[: SIMILAR_ITEMS + 1] if items[place] != item]
        anonymous = witnesses[item].anonymous(text)
        own = [(context, text), (witnesses[item].on(text, weigher), text)]
        return own + [(other.on(anonymous, weigher), anonymous) for other in similar[:SIMILAR_ITEMS]]

    asked = [questions(*answer) if answer[1] else [] for answer in answers]
    replies = entailments(pair for pairs in asked for pair in pairs)
    for pairs in asked:
        supported, confirmed, *elsewhere = [replies[pair] for pair in pairs] or (False, False)
        telling = supported and confirmed and sum(elsewhere) < 2
        yield {"answered": bool(pairs), "supported": supported, "confirmed": confirmed, "telling": telling}
