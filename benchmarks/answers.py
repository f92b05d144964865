"""Whether answers are supported, varied and on topic, on held-out (user, item) pairs. Needs no Ray.

    python benchmarks/answers.py RUN [--split test] [--pairs 200] [--judge] [--unchecked ref2seq ...] [--show 50]

--judge asks facebook/bart-large-mnli, which the product does not use, whether the evidence entails each answer. An
unchecked output has no evidence, so it gets the item's three justifications that share most words with it.
"""

import argparse
import random
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import torch

from justirec import Justifier
from justirec.evaluation.metrics import aspect_metrics
from justirec.evaluation.outputs import held_out_voices
from justirec.grounding.planner import Planner, Weights
from justirec.nn.pretrained import load_pretrained
from justirec.store.run_folder import RunFolder
from justirec.text.vocabulary import as_sentence, lower_tokens

JUDGE = "facebook/bart-large-mnli"


@cache
def judge():
    return load_pretrained("AutoTokenizer", JUDGE), load_pretrained("AutoModelForSequenceClassification", JUDGE).eval()


@torch.inference_mode()
def entailed(premises, sentences):
    tokenizer, model = judge()
    pairs = [(" ".join(map(as_sentence, texts)), sentence) for texts, sentence in zip(premises, sentences, strict=True)]
    distinct, found = sorted(set(pairs), key=lambda pair: len(pair[0] + pair[1])), {}
    for first in range(0, len(distinct), 16):
        batch = distinct[first : first + 16]
        labels = model(**tokenizer(batch, padding=True, return_tensors="pt")).logits.argmax(1)
        found.update(zip(batch, (labels == model.config.label2id["entailment"]).tolist(), strict=True))
    return np.array([found[pair] for pair in pairs])


def nearest(texts, sentence):
    words = set(lower_tokens(sentence))
    return sorted(texts, key=lambda text: (-len(words & set(lower_tokens(text))), len(text)))[:3]


def report_plans(run, corpus, rows, weights):
    """How often the user's held-out review mentions the chosen aspect."""
    mentioned = defaultdict(set)
    for row in (run / "mentions").read_table(["voice", "aspect"]).to_pylist():
        mentioned[row["voice"]].add(row["aspect"])
    planner = Planner(corpus, weights)
    ways = {
        "the item's most praised": lambda item, user: max(item.support, key=lambda a: item.support[a].positive),
        "planned": lambda item, user: planner.ranked(item, user)[0],
    }
    rows = [row for row in rows if corpus.item(row["item_id"]).profile]
    for name, choose in ways.items():
        chosen = [choose(corpus.item(row["item_id"]), corpus.user(row["user_id"])) for row in rows]
        hits = np.mean([aspect in mentioned[row["voice"]] for aspect, row in zip(chosen, rows, strict=True)])
        print(f"{name} aspect: in {hits:.3f} of {len(rows):,} held-out reviews, {len(set(chosen))} distinct")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--judge", action="store_true")
    parser.add_argument("--unchecked", nargs="+", default=[])
    parser.add_argument("--unchecked-pairs", type=int, default=200)
    parser.add_argument("--show", type=int, default=0)
    args = parser.parse_args()
    run = RunFolder.open(args.run, needs="dataset")
    justifier, every = Justifier(run, held_out_voices(run)), (run / "dataset" / args.split).read_table().to_pylist()
    corpus, rows = justifier.answering.corpus, random.Random(0).sample(every, min(args.pairs, len(every)))
    report_plans(run, corpus, every, Weights())

    answers = [justifier.justify(row["user_id"], [row["item_id"]])[0] for row in rows]
    given, lexicon = (
        [answer for answer in answers if answer.text],
        set((run / "aspects.parquet").read_table()["aspect"].to_pylist()),
    )
    known = [bool(answer.text) for answer in answers if len(corpus.item(answer.item_id).texts) >= 5]
    texts = [answer.text for answer in given]
    print(
        dict(Counter(answer.kind for answer in answers)),
        f"answered with 5 or more justifications: {np.mean(known):.1%}",
    )
    print(
        f"USR {len(set(texts)) / len(texts):.3f}, FCR {aspect_metrics(texts, [[]] * len(texts), lexicon)[0]['fcr']:.3f}"
    )
    for answer in answers[: args.show]:
        print(f"  {answer.kind}: {answer.text or answer.reason}")
    if args.judge:
        right = entailed([[cited.text for cited in answer.evidence] for answer in given], texts)
        generated = right[[answer.kind == "generated" for answer in given]]
        print(f"supported: {right.mean():.1%} of all, {generated.sum()} of {len(generated)} generated", flush=True)
    for model in args.unchecked:
        own = [
            justifier.justify(r["user_id"], [r["item_id"]], model=model, unchecked=True)[0]
            for r in rows[: args.unchecked_pairs]
        ]
        own = [answer for answer in own if answer.text]
        premises = [nearest(corpus.item(answer.item_id).texts.to_pylist(), answer.text) for answer in own]
        share = entailed(premises, [answer.text for answer in own]).mean()
        print(
            f"{model}, unchecked: {share:.1%} of {len(own)} supported",
            flush=True,
        )


if __name__ == "__main__":
    main()
