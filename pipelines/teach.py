"""A teacher's outputs on unlabelled text, for its student to learn from."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from justirec.config import Workers
from justirec.errors import JustirecError
from justirec.nn.model_folder import model_fingerprint
from justirec.pipelines.stages import on_actors
from justirec.progress import Stage
from justirec.store.fingerprints import fingerprint
from justirec.store.storage import Location


def score_with_teachers(
    edus: list[str], teachers: Sequence[Location], workers: Workers, kept: Location | None
) -> pa.Table:
    """`text`, and the teachers' mean `score`. The folder `kept` saves scoring the same EDUs again."""
    file = kept / f"{fingerprint(edus, list(map(model_fingerprint, teachers)))}.parquet" if kept else None
    if file and file.exists():
        return file.read_table()
    scored = _teach(edus, 1024, "EDUs", partial(_load_classifiers, teachers), workers)
    if file:
        file.write_table(scored)
    return scored


def cut_with_teacher(texts: list[str], teacher: Location, workers: Workers) -> pa.Table:
    """Passages whose targets are the teacher's probabilities."""
    return _teach(texts, 256, "reviews", partial(_load_segmenter, teacher), workers)


def read_with_teacher(texts: list[str], teacher: Location, workers: Workers) -> pa.Table:
    """Passages whose targets are an opinion model's probabilities."""
    worded = [text for text in texts if text.strip()]
    if not worded:
        raise JustirecError("the reviews hold no text for the teacher to read")
    return _teach(worded, 256, "reviews", partial(_load_opinion_reader, teacher), workers)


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


def _load_opinion_reader(folder: Location) -> Teacher:
    from justirec.opinions.reader import OpinionReader
    from justirec.opinions.teaching import taught_passages

    return partial(taught_passages, OpinionReader.load(folder))
