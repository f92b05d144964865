"""From parsed reviews to the justifications and aspect mentions that answers rest on."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.stance import not_praise
from justirec.aspects.tagger import AspectTagger
from justirec.labelling.rules import FEWEST_TOKENS, MOST_TOKENS, has_pronoun, stands_alone, token_counts
from justirec.store import schemas
from justirec.text.parse import Parse, Tag
from justirec.text.segments import span_texts
from justirec.text.voices import voices


def drop_reasons(parse: Parse) -> pa.Array:
    """Per EDU, the first rule that keeps it from the classifier, or null."""
    tokens = token_counts(parse)
    broken = {
        "too_short": tokens < FEWEST_TOKENS,
        "too_long": tokens > MOST_TOKENS,
        "pronoun": has_pronoun(parse),
        "not_praise": not_praise(parse),
    }
    flags = np.stack(list(broken.values()))
    return pa.array(list(broken)).take(pa.array(flags.argmax(0), mask=~flags.any(0)))


def aspects_by_edu(mentions: pa.Table, edus: np.ndarray) -> list[list[str]]:
    """The distinct aspects of each of `edus`, in the order of the text."""
    found: dict[int, dict[str, None]] = {edu: {} for edu in edus.tolist()}
    for edu, aspect in zip(mentions["edu"].to_pylist(), mentions["aspect"].to_pylist(), strict=True):
        if edu in found:
            found[edu][aspect] = None
    return [list(aspects) for aspects in found.values()]


def extract(
    reviews: pa.Table, parse: Parse, scores: np.ndarray, threshold: float, tagger: AspectTagger
) -> tuple[pa.Table, pa.Table]:
    """The `justifications` and `mentions` tables. `scores` has NaN for each EDU that a rule dropped."""
    reviews = reviews.append_column("voice", voices(reviews))
    mentions = tagger.mentions(parse)
    kept = np.flatnonzero(scores >= threshold)
    spans = pa.table({"row": parse.text_of_edu[kept], "start": parse.start[kept], "end": parse.end[kept]})
    justifications = {
        **_sources(reviews, parse.text_of_edu[kept]),
        "start": spans["start"],
        "end": spans["end"],
        "text": span_texts(spans, reviews["text"].to_pylist()),
        "score": scores[kept],
        "aspects": aspects_by_edu(mentions, kept),
        "praised": aspects_by_edu(mentions.filter(pc.greater(mentions["polarity"], 0)), kept),
        "stands_alone": (stands_alone(parse) & (parse.count(parse.tags == Tag.PROPN) == 0))[kept],
    }
    mentioned = _sources(reviews, parse.text_of_edu[mentions["edu"].to_numpy()]) | _columns(mentions)
    return _table(justifications, schemas.JUSTIFICATIONS), _table(mentioned, schemas.MENTIONS)


def _sources(reviews: pa.Table, rows: np.ndarray) -> dict[str, pa.ChunkedArray]:
    return _columns(reviews.select(["review_id", "user_id", "item_id", "voice", "rating"]).take(rows))


def _columns(table: pa.Table) -> dict[str, pa.ChunkedArray]:
    return dict(zip(table.column_names, table.columns, strict=True))


def _table(columns: dict, schema: pa.Schema) -> pa.Table:
    return pa.table([columns[name] for name in schema.names], schema=schema)
