"""Whether drafts say their phrases. The phrases are reviews' summaries of 2 to 6 words that hold one polarity.

python benchmarks/drafts.py RUN REVIEWS [--model NAME] [--phrases 500] [--show 30]

covered     the draft has the stem of each of the phrase's content words, and its negations
polarity    the bundled opinion model finds the phrase's polarity in the draft, and not the opposite
sentence    the draft has a verb, which few of the phrases have
"""

import argparse
import random

import numpy as np
from judge import stems

from justirec import Expander, Labeller, read_reviews
from justirec.answers.expander import prompt
from justirec.meaning.terms import keys_of
from justirec.text.parse import Tag

NEGATIONS = {"not", "no", "never", "too"}


def polarities(labeller, texts):
    return [{one.polarity for one in found} - {0} for found in labeller.opinions(texts)]


def with_verb(labeller, texts):
    parse = labeller.segmenter.parse(texts)
    verbs = np.isin(parse.tags, [Tag.VERB, Tag.AUX]) | parse.words.map(lambda word: word.lower() in ("it's", "i'm"))
    return np.add.reduceat(verbs, parse.words.bounds[:-1]) > 0


def covers(draft, phrase):
    return set(stems(phrase)) <= set(stems(draft)) and NEGATIONS & set(keys_of(phrase)) <= set(keys_of(draft))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run")
    parser.add_argument("reviews")
    parser.add_argument("--model")
    parser.add_argument("--phrases", type=int, default=500)
    parser.add_argument("--show", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    asked, labeller = parser.parse_args(), Labeller.load()
    summaries = set(read_reviews(asked.reviews)["summary"].drop_null().to_pylist())
    short = sorted(text for text in summaries if 2 <= len(text.split()) <= 6 and stems(text))
    judging = [(text, found) for text, found in zip(short, polarities(labeller, short), strict=True) if len(found) == 1]
    phrases, wanted = zip(*random.Random(asked.seed).sample(judging, asked.phrases), strict=True)
    drafts = Expander.load(asked.run, asked.model).expand_all(
        [prompt([one], None, None, None, None) for one in phrases]
    )
    for phrase, draft in list(zip(phrases, drafts, strict=True))[: asked.show]:
        print(f"  {phrase:45} {draft}")
    kept = np.array([found == own for found, own in zip(polarities(labeller, drafts), wanted, strict=True)])
    covered = np.mean(list(map(covers, drafts, phrases, strict=True)))
    complains = np.array([own == {-1} for own in wanted])
    print(
        f"{len(phrases)} phrases: covered {covered:.1%}, polarity {kept.mean():.1%}"
        f" ({kept[complains].mean():.1%} of {complains.sum()} complaints),"
        f" sentence {with_verb(labeller, drafts).mean():.1%} (phrases {with_verb(labeller, list(phrases)).mean():.1%})"
    )


if __name__ == "__main__":
    main()
