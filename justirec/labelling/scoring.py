"""A shard of reviews to segments, aspect candidates and scores.

The four steps alternate between text work and model work, so that the second kind can have a GPU to itself. Each
leaves out what the draft already holds, and all are safe to repeat.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.mining import count_candidates
from justirec.classifiers.encoding import Encoded, encode
from justirec.labelling import models
from justirec.labelling.draft import Draft
from justirec.labelling.extraction import drop_reasons, extract
from justirec.labelling.plan import Method
from justirec.labelling.reading import Shard
from justirec.labelling.removal import remove_forgotten
from justirec.segmenter.features import Decisions, word_features
from justirec.store import schemas
from justirec.store.run_folder import fingerprint
from justirec.text.segments import from_segments, span_texts, to_segments
from justirec.text.words import Words, split_words


@dataclass
class Work:
    shard: Shard
    notes: dict[str, str]
    words: Words | None = None
    features: Any = None
    decisions: Decisions | None = None
    spans: pa.Table | None = None
    encoded: Encoded | None = None


def split(draft: Draft, method: Method, shard: Shard) -> Work:
    remove_forgotten(draft, method, shard.name)
    file = draft.latest("reviews", shard.name)
    work = Work(shard, method.notes(file.read_note()))
    if not draft.holds("segments", shard.name, work.notes["segments"]):
        work.words = words = split_words(file.read_table(["text"])["text"].to_pylist())
        work.features = word_features(models.pieces(method, "segmenter"), words.forms, words.form, words.gap)
    return work


def cut(method: Method, work: Work) -> Work:
    if work.words is not None:
        work.decisions, work.features = models.segmenter(method).decide(work.words.bounds, *work.features), None
    return work


def screen(draft: Draft, method: Method, work: Work) -> Work:
    name, notes = work.shard.name, work.notes
    reviews = draft.latest("reviews", name).read_table(["review_id", "rating", "text"])
    texts, parse = reviews["text"].to_pylist(), None
    if work.words is not None and work.decisions is not None:
        parse = work.decisions.parse(work.words)
        segments = to_segments(parse, reviews["review_id"], drop_reasons(parse))
        draft.new("segments", name).write_table(segments, note=notes["segments"])
    else:
        segments = draft.latest("segments", name).read_table()

    counted_from = fingerprint(notes["segments"], reviews["rating"].to_pylist())
    if not method.settings.lexicon and not draft.holds("candidates", name, counted_from):
        parse = from_segments(segments, texts) if parse is None else parse
        draft.new("candidates", name).write_table(count_candidates(parse, reviews["rating"].to_numpy()), counted_from)

    if draft.holds("scores", name, notes["scores"]):
        return Work(work.shard, notes)
    spans = segments.filter(pc.is_null(segments["dropped"])).select(schemas.SCORES.names[:-1])
    encoded = encode(models.pieces(method, method.first_scorer), span_texts(spans, texts))
    return Work(work.shard, notes, spans=spans, encoded=encoded)


def score(draft: Draft, method: Method, work: Work) -> tuple[Shard, int]:
    """Gives the shard, and how many EDUs were scored."""
    if work.spans is None or work.encoded is None:
        return work.shard, 0
    scores = models.classifier(method, method.first_scorer).score_encoded(work.encoded)
    draft.new("scores", work.shard.name).write_table(work.spans.append_column("score", [scores]), work.notes["scores"])
    return work.shard, len(scores)


def try_out(method: Method, reviews: pa.Table) -> None:
    """All that labelling does to these reviews, with nothing written: a way to see whether one of them crashes it."""
    from justirec.aspects.tagger import AspectTagger

    texts = reviews["text"].to_pylist()
    parse = models.segmenter(method).parse(texts)
    edus = span_texts(to_segments(parse, reviews["review_id"], drop_reasons(parse)), texts)
    count_candidates(parse, reviews["rating"].to_numpy())
    for kind in method.models.keys() - {"segmenter"}:
        models.classifier(method, kind).score(edus)
    extract(reviews, parse, np.ones(len(parse)), method.threshold, AspectTagger(None))
