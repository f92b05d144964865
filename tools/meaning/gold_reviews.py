"""Writes the texts of the gold opinion sets as reviews, eight to an item, for their many domains.

python tools/meaning/gold_reviews.py DATA OUT.jsonl
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from sources import records

REVIEWS_AN_ITEM, SENTENCES_A_REVIEW = 8, 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    args, domains, lines = parser.parse_args(), defaultdict(list), []
    for row in records(args.data / "opinions" / "train.jsonl.gz"):
        domains[f"{row['source']}-{row['domain']}"].append(row["text"])
    for domain, texts in domains.items():
        # Only DMASTE's texts are whole reviews.
        size = 1 if domain.startswith("dmaste") else SENTENCES_A_REVIEW
        for number, first in enumerate(range(0, len(texts), size)):
            ids = {"item_id": f"{domain}/{number // REVIEWS_AN_ITEM}", "user_id": f"u{len(lines) + 1}"}
            lines.append(json.dumps(ids | {"text": " ".join(texts[first : first + size])}) + "\n")
    args.out.write_text("".join(lines))


if __name__ == "__main__":
    main()
