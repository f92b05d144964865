"""A teacher's outputs on a sample of unlabelled text, for its student to learn from."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.config import Workers
from justirec.errors import JustirecError
from justirec.pipelines.stages import on_actors
from justirec.progress import Stage
from justirec.run_folder import RunFolder
from justirec.storage import Location
from justirec.text.readers import ReviewFile
from justirec.text.segments import span_texts

_CHARS_A_WORD = 4.6


def sample_edus(runs: Sequence[RunFolder], count: int, seed: int) -> list[str]:
    """Distinct EDUs that passed the rules, from each run in equal shares."""
    chance = random.Random(seed)
    shares = [_sample(_scored_edus(run, chance), count / len(runs), chance, lambda _: 1) for run in runs]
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


def _scored_edus(run: RunFolder, chance: random.Random) -> Iterator[list[str]]:
    for shard in chance.sample(run.shards, len(run.shards)):
        segments = run.shard("segments", shard).read_table()
        texts = run.shard("reviews", shard).read_table(["text"])["text"].to_pylist()
        yield span_texts(segments.filter(pc.is_null(segments["dropped"])), texts)


def _sample(groups: Iterable[list[str]], wanted: float, chance: random.Random, size: Callable[[str], int]) -> list[str]:
    """Draws from the first groups only, up to twenty times what is wanted, so that a huge corpus costs no more."""
    pool: dict[str, None] = {}
    pooled = 0
    for group in groups:
        pool.update(dict.fromkeys(group))
        pooled += sum(map(size, group))
        if pooled >= 20 * wanted:
            break
    sample = []
    for text in chance.sample(list(pool), len(pool)):
        if wanted <= 0:
            break
        sample.append(text)
        wanted -= size(text)
    return sample


def score_with_teachers(edus: list[str], teachers: Sequence[Location], workers: Workers) -> pa.Table:
    """`text`, and the teachers' mean `score`."""
    return _teach(edus, 1024, "EDUs", partial(_load_classifiers, teachers), workers)


def cut_with_teacher(texts: list[str], teacher: Location, workers: Workers) -> pa.Table:
    """Passages whose targets are the teacher's probabilities."""
    return _teach(texts, 256, "reviews", partial(_load_segmenter, teacher), workers)


Teacher = Callable[[list[str]], pa.Table]


def _teach(texts: list[str], size: int, unit: str, load: Callable[[], Teacher], workers: Workers) -> pa.Table:
    pieces = [texts[first : first + size] for first in range(0, len(texts), size)]
    tables = []
    with Stage("teacher", unit, len(texts)) as stage:
        for piece, table in zip(pieces, on_actors(pieces, load, workers), strict=True):
            tables.append(table)
            stage.advance(len(piece))
    return pa.concat_tables(tables)


def _load_classifiers(folders: Sequence[Location]) -> Teacher:
    from justirec.classifiers.classifier import Classifier

    teachers = [Classifier.load(folder) for folder in folders]
    return lambda edus: pa.table({"text": edus, "score": np.mean([one.score(edus) for one in teachers], axis=0)})


def _load_segmenter(folder: Location) -> Teacher:
    from justirec.segmenter.passages import predicted_passages
    from justirec.segmenter.segmenter import Segmenter

    return partial(predicted_passages, Segmenter.load(folder))
