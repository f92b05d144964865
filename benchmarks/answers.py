"""Whether answers are telling, and whether their counts are right, by reviews that the run has never seen.

    python benchmarks/answers.py REVIEWS [--unseen FILE] [--items FILE] [--fewest 30] [--split dev] [--counts 50]

It labels REVIEWS or, with no --unseen, a random half of them. Half of the items are for tuning ("dev").

    supported   the sentences around its evidence entail the answer
    confirmed   so do the three sentences of the item's unseen reviews that are most like it
    telling     both, and it is confirmed for at most one of the four most similar items
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
from judge import BREAK, entailments, sentences_around, stems, verdicts

from justirec import Justifier, Run, read_reviews
from justirec.aspects.synonyms import sense_of

JUDGED_A_POINT, MANY = 8, 30


def labelled(reviews, items, folder):
    """A run in `folder`, which is kept if it is up to date."""
    file = Path(folder, "reviews.parquet")
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.Table.from_pylist(reviews), file)
    (run := Run(Path(folder, "run"))).label(file, items=items)
    return run


def report_telling(name, answers, texts, unseen, shown):
    def context(answer):
        around = (sentences_around(texts[one.review_id], one.start, one.end) for one in answer.evidence)
        return " ".join(dict.fromkeys(around))

    found = list(verdicts([(one.item_id, one.text, context(one)) for one in answers], unseen))
    for answer, verdict in zip(answers[:shown], found, strict=False):
        print(f"  {''.join(key[0] if yes else '-' for key, yes in verdict.items())} {answer.text or answer.code}")
    shares = ", ".join(f"{key} {sum(one[key] for one in found) / len(found):.0%}" for key in found[0])
    print(f"{name}, {len(found)} requests: {shares}", flush=True)
    return [verdict["telling"] for verdict in found]


def report_counts(run, justifier, items, reviews, chance):
    """Of those who count for a point, how many say it; and of those who say it, how many count."""
    texts, precision, recall = {one["review_id"]: one["text"] for one in reviews}, [], []
    for item_id in items:
        point = chance.choice([one.point for one in justifier.catalogue.item(item_id).pros if one.point.aspect][:5])
        wanted = [("item_id", "=", item_id), ("kind", "=", "opinion"), ("polarity", "=", 1)]
        said = pq.read_table(Path(run, "statements"), filters=wanted).to_pylist()
        counted = {one["review_id"]: one for one in said if counts_for(one, point, said)}
        for one in chance.sample(list(counted.values()), min(JUDGED_A_POINT, len(counted))):
            span = one["start"], one["start"] + len(one["text"])
            precision.append((sentences_around(texts[one["review_id"]], *span), point.text))
        words = set(stems(point.aspect))
        naming = [one for one in reviews if one["item_id"] == item_id and words <= set(stems(one["text"]))]
        for one in chance.sample(naming, min(2 * JUDGED_A_POINT, len(naming))):
            premise = " ".join(part for part in BREAK.split(one["text"]) if words & set(stems(part)))
            recall.append((one["review_id"] in counted, (premise, point.text)))
    replies = entailments([*precision, *(pair for _, pair in recall)])
    right, found = [replies[pair] for pair in precision], [is_counted for is_counted, pair in recall if replies[pair]]
    print(f"counts of {len(items)} points: precision {sum(right) / len(right):.2f} of {len(right)} people", end=", ")
    print(f"recall {sum(found) / len(found):.2f} of {len(found)}")


def counts_for(statement, point, others):
    """As a run counts, from what a point stores."""

    def says(one):
        is_on_it = sense_of(one["aspect"]) == sense_of(point.aspect) or (point.is_of_the_item and not one["aspect"])
        is_on_it &= bool(point.qualities or one["link"])
        return is_on_it and (one["rating"] or 5) >= 3 and f"{one['verb']} {one['words']}".strip() in point.paraphrases

    own = [one for one in others if one["review_id"] == statement["review_id"] and says(one)]
    return says(statement) and len({one["words"] for one in own}) >= len(point.qualities)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews")
    parser.add_argument("--unseen", help="other reviews of the same items")
    parser.add_argument("--items", help="their titles")
    parser.add_argument("--fewest", type=int, default=1, help="ask only of items with this many reviews in the run")
    parser.add_argument("--split", choices=["dev", "test", "all"], default="test")
    parser.add_argument("--requests", type=int, default=100)
    parser.add_argument("--personal", type=int, default=0, help="also judge so many answers that have a `because`")
    parser.add_argument("--counts", type=int, default=0, help="also judge the counts of so many points")
    parser.add_argument("--show", type=int, default=0)
    parser.add_argument("--out", help="keep the run in this folder")
    args = parser.parse_args()
    reviews = read_reviews(args.reviews).to_pylist()
    if args.unseen:
        unseen = read_reviews(args.unseen).to_pylist()
    else:
        random.Random(0).shuffle(reviews)
        reviews, unseen = reviews[::2], reviews[1::2]
    sizes, witnessed = Counter(one["item_id"] for one in reviews), {one["item_id"] for one in unseen}
    items, chance = sorted(sizes), random.Random(1)
    chance.shuffle(items)
    items = {"dev": items[::2], "test": items[1::2], "all": items}[args.split]
    items = [item for item in items if sizes[item] >= args.fewest and item in witnessed][: args.requests]

    with TemporaryDirectory() as scratch:
        run = labelled(reviews, args.items, args.out or scratch)
        justifier, texts = Justifier.load(run), {one["review_id"]: one["text"] for one in reviews}
        answers = [justifier.justify(None, [item])[0] for item in items]
        telling = report_telling("anonymous", answers, texts, unseen, args.show)
        if large := [is_telling for item, is_telling in zip(items, telling, strict=True) if sizes[item] >= MANY]:
            print(f"of the {len(large)} items with {MANY} reviews or more: telling {sum(large) / len(large):.0%}")
        if args.personal:
            users = sorted({one["user_id"] for one in reviews} - {None})
            asked = (
                justifier.justify(chance.choice(users), [chance.choice(items)])[0] for _ in range(50 * args.personal)
            )
            personal = [answer for answer in asked if answer.because][: args.personal]
            report_telling("personal", personal, texts, unseen, args.show)
            alike = [justifier.justify(None, [answer.item_id])[0] for answer in personal]
            report_telling("anonymous, on the same items", alike, texts, unseen, 0)
        if args.counts:
            praised = [item for item in items if any(one.point.aspect for one in justifier.catalogue.item(item).pros)]
            report_counts(run, justifier, praised[: args.counts], reviews, chance)


if __name__ == "__main__":
    main()
