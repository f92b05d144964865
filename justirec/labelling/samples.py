"""Seeded samples of a corpus, for models that need only a part of it."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.errors import JustirecError
from justirec.meaning.dictionary import is_gradable
from justirec.readers import ReviewFile
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.text.segments import span_texts

_MOST_RATED_ROWS = 200_000
_CHARS_A_WORD = 4.6
# Half of all EDUs score below this, and teach a student little.
_PLAINLY_BAD, _ONE_BAD_IN = 0.05, 6
# An adjective is looked for in this many times as many words as are kept, and kept in so many sentences.
_WORDS_SEARCHED, _USES, _PLAIN_USES = 40, 30, 8


def sample_edus(runs: Sequence[RunFolder], count: int, seed: int) -> list[str]:
    """Distinct EDUs that passed the rules, from each run in equal shares, with few that are plainly not good."""
    chance = random.Random(seed)
    shares = [
        _sample(_texts(run, "scores", chance, _instructive), count / len(runs), chance, lambda _: 1) for run in runs
    ]
    edus = list(dict.fromkeys(edu for share in shares for edu in share))
    if len(edus) < 10:
        raise JustirecError(f"the runs hold {len(edus)} distinct EDUs that pass the rules, too few to train on")
    return edus


def sample_texts(files: Sequence[Location], words: int, seed: int) -> list[str]:
    """Whole reviews, of about `words` words together, from each file in equal shares."""
    chance, texts = random.Random(seed), []
    for file in files:
        chunks = (chunk.reviews["text"].to_pylist() for chunk in ReviewFile(file).chunks())
        texts += _sample(chunks, words * _CHARS_A_WORD / len(files), chance, len)
    return texts


def sample_adjectives(files: Sequence[Location], words: int, seed: int) -> list[str]:
    """Short sentences, about `words` words of them, in which a rare adjective is met as often as a common one.

    Each is also said plainly of a few things. A random sample would hardly show that "hearty" is praise.
    """
    chance, uses, sentences = random.Random(seed), Counter[str](), []
    reviews = sample_texts(files, _WORDS_SEARCHED * words, seed)
    for review in chance.sample(reviews, len(reviews)):
        for sentence in re.split(r"(?<=[.!?])\s+", review):
            found = re.findall("[a-z]+", sentence.lower())
            if 3 <= len(found) <= 22 and (rare := {one for one in found if uses[one] < _USES and is_gradable(one)}):
                uses.update(rare)
                sentences.append(sentence)
    contexts: dict[str, list[str]] = defaultdict(list)
    for one in sentences:
        if found_plainly := re.match(r"(The [a-z]+(?: [a-z]+)? (?:is|was|are|were)) (.*)", one):
            for adjective in filter(is_gradable, re.findall("[a-z]+", found_plainly[2])):
                contexts[adjective].append(found_plainly[1])
    anything = [opening for some in contexts.values() for opening in some]
    plain = [
        f"{chance.choice(contexts[one] or anything)} {one}." for one in uses for _ in range(_PLAIN_USES) if anything
    ]
    return plain + _sample([sentences], words * _CHARS_A_WORD, chance, len)


def sample_sentences(run: RunFolder, count: int, seed: int) -> list[str]:
    chance = random.Random(seed)
    return _sample(_texts(run, "segments", chance, _sentences), count, chance, lambda _: 1, spare=2)


def sample_rated(files: Sequence[Location], count: int) -> pa.Table:
    """The `text` of the shortest reviews, half with 4 or 5 stars and half with 1 or 2; `label` is true of the first."""
    tables, rows = [], 0
    for chunk in (chunk for file in files for chunk in ReviewFile(file).chunks()):
        tables.append(chunk.reviews.select(["text", "rating"]))
        if (rows := rows + len(chunk.reviews)) >= _MOST_RATED_ROWS:
            break
    reviews = pa.concat_tables(tables)
    reviews = reviews.take(pc.sort_indices(pc.utf8_length(reviews["text"])))
    halves = (reviews.filter(stars)[: count // 2] for stars in (pc.field("rating") >= 4, pc.field("rating") <= 2))
    chosen = pa.concat_tables(halves)
    return pa.table({"text": chosen["text"], "label": pc.greater(chosen["rating"], 3)})


def _texts(
    run: RunFolder, table: str, chance: random.Random, choose: Callable[[pa.Table], pa.Table]
) -> Iterator[list[str]]:
    """The spans that `choose` makes of each shard of a table."""
    for shard in chance.sample(run.shards, len(run.shards)):
        texts = run.shard("reviews", shard).read_table(["text"])["text"].to_pylist()
        yield span_texts(choose(run.shard(table, shard).read_table()), texts)


def _instructive(scores: pa.Table) -> pa.Table:
    return scores.filter((scores["score"].to_numpy() >= _PLAINLY_BAD) | (np.arange(len(scores)) % _ONE_BAD_IN == 0))


def _sentences(segments: pa.Table) -> pa.Table:
    opens = segments["opens_sentence"].to_numpy()
    ends = segments["end"].filter(np.roll(opens, -1))
    return segments.select(["row", "start"]).filter(opens).append_column("end", ends)


def _sample(
    groups: Iterable[list[str]], wanted: float, chance: random.Random, size: Callable[[str], int], spare: int = 20
) -> list[str]:
    """Draws from the first groups only, up to `spare` times what is wanted, so that a huge corpus costs no more."""
    pool: dict[str, None] = {}
    pooled = 0
    for group in groups:
        pool.update(dict.fromkeys(group))
        pooled += sum(map(size, group))
        if pooled >= spare * wanted:
            break
    sample = []
    for text in chance.sample(list(pool), len(pool)):
        if wanted <= 0:
            break
        sample.append(text)
        wanted -= size(text)
    return sample
