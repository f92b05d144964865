"""How well the bundled vectors tell whether a text supports a claim, against counting shared words.

python benchmarks/meaning.py DATA
"""

import argparse
import gzip
import json

from judge import stems
from sklearn.metrics import roc_auc_score

from justirec.meaning.vectors import embed


def coverage(text, claim):
    """The mean, over a claim's words, of each one's cosine with the nearest word of the text."""
    said, claimed = (embed(words.lower().split()) for words in (text, claim))
    return (claimed @ said.T).max(1).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", help="the folder that holds support/")
    data = parser.parse_args().data
    print("| AUC | Shared words | Cosine | Nearest words |\n|---|---|---|---|")
    for name in ("abkpa", "thinkp", "reviewnli_test"):
        with gzip.open(f"{data}/support/{name}.jsonl.gz") as lines:
            rows = [json.loads(line) for line in lines]
        texts, claims, truth = ([row[field] for row in rows] for field in ("text", "claim", "supported"))
        pairs = list(zip(texts, claims, strict=True))
        shared = [len(set(stems(text)) & set(stems(claim))) / max(1, len(set(stems(claim)))) for text, claim in pairs]
        ways = shared, (embed(texts) * embed(claims)).sum(1), [coverage(*pair) for pair in pairs]
        print(f"| {name} |", " | ".join(f"{roc_auc_score(truth, scores):.2f}" for scores in ways), "|")


if __name__ == "__main__":
    main()
