"""Whether a personal answer is on something that this user, more than another, would write about.

    python benchmarks/swap.py REVIEWS [--split dev] [--out FOLDER]

One review of each user with three or more is held out of the run. Held-out reviews of one item and of like length are
paired. Where an answer has a `because`, its aspect is looked for in the user's review and in the partner's.
"""

import argparse
import random
from collections import defaultdict
from tempfile import TemporaryDirectory

from answers import labelled
from judge import stems

from justirec import Justifier, read_reviews


def held_out(reviews):
    by_user = defaultdict(list)
    for review in reviews:
        by_user[review["user_id"]].append(review)
    chance = random.Random(0)
    return [chance.choice(own) for user, own in by_user.items() if user and len(own) >= 3]


def pairs_among(held, split):
    by_item = defaultdict(list)
    for review in sorted(held, key=lambda one: len(one["text"])):
        by_item[review["item_id"]].append(review)
    for item in sorted(by_item)[split == "test" :: 2]:
        for one, other in zip(by_item[item][::2], by_item[item][1::2], strict=False):
            yield from ((one, other), (other, one))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews")
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="half of the items each")
    parser.add_argument("--out", help="keep the run in this folder")
    args = parser.parse_args()
    reviews = read_reviews(args.reviews).to_pylist()
    held = held_out(reviews)
    hidden, pairs = set(map(id, held)), list(pairs_among(held, args.split))
    with TemporaryDirectory() as scratch:
        justifier = Justifier.load(
            labelled([one for one in reviews if id(one) not in hidden], None, args.out or scratch)
        )
        answers = [justifier.justify(own["user_id"], [own["item_id"]])[0] for own, _ in pairs]
    personal = [(set(stems(one.aspect)), pair) for one, pair in zip(answers, pairs, strict=True) if one.because]
    own, partners = (sum(words <= set(stems(pair[side]["text"])) for words, pair in personal) for side in (0, 1))
    print(f"{len(personal) / len(pairs):.0%} of {len(pairs):,} requests are personal")
    print(f"the aspect is in {own} own reviews and {partners} partners': {own / max(1, partners):.2f} times")


if __name__ == "__main__":
    main()
