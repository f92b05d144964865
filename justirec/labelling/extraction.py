"""From an analysis to the justifications and mentions that answers rest on."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.listed import ListedAspects
from justirec.labelling.rules import stands_alone
from justirec.labelling.steps import Analysis
from justirec.points.statements import statements_of
from justirec.store import schemas
from justirec.text.inflection import aspect_name
from justirec.text.parse import Tag
from justirec.text.segments import span_texts
from justirec.text.voices import voices


def mentions_of(analysis: Analysis, lexicon: ListedAspects | None) -> pa.Table:
    """The opinions with their words: `aspect` as a name, `opinion` in lower case, and the `edu` of the aspect."""
    assert analysis.opinions is not None
    opinions, texts = analysis.opinions, analysis.texts
    if lexicon:
        opinions = lexicon.overrule(analysis.parse, opinions)
    else:
        names = [typed and aspect_name(typed) for typed in span_texts(opinions, texts)]
        opinions = opinions.append_column("aspect", pa.array(names, pa.string()))
    words = [typed and " ".join(typed.lower().split()) for typed in span_texts(opinions, texts, "opinion_")]
    edus = analysis.parse.edu_at(opinions["row"], opinions["start"])
    return opinions.append_column("opinion", pa.array(words, pa.string())).append_column("edu", [edus])


def aspects_by_edu(mentions: pa.Table, edus: np.ndarray) -> list[list[str]]:
    """The distinct aspects of each of `edus`, in the order of the text."""
    found: dict[int, dict[str, None]] = {edu: {} for edu in edus.tolist()}
    for edu, aspect in zip(mentions["edu"].to_pylist(), mentions["aspect"].to_pylist(), strict=True):
        if edu in found:
            found[edu][aspect] = None
    return [list(aspects) for aspects in found.values()]


def extract(
    reviews: pa.Table, analysis: Analysis, threshold: float, lexicon: ListedAspects | None
) -> dict[str, pa.Table]:
    """The `justifications`, `mentions` and `statements` tables."""
    assert analysis.segments is not None and analysis.scores is not None
    reviews, parse = reviews.append_column("voice", voices(reviews)), analysis.parse
    mentions, reached = mentions_of(analysis, lexicon), analysis.scores >= threshold
    kept = analysis.scored[reached]
    spans = analysis.segments.take(kept)
    justifications = {
        "text": span_texts(spans, analysis.texts),
        "score": analysis.scores[reached],
        "aspects": aspects_by_edu(mentions, kept),
        "praised": aspects_by_edu(mentions.filter(pc.greater(mentions["polarity"], 0)), kept),
        "stands_alone": (stands_alone(parse) & (parse.count(parse.tags == Tag.PROPN) == 0))[kept],
    }
    quoted = pa.table({"row": spans["row"], "text": pa.array(justifications["text"], pa.string())})
    return {
        "justifications": _with_sources(reviews, spans, justifications, schemas.JUSTIFICATIONS),
        "mentions": _with_sources(reviews, mentions, {"tone": mentions["polarity"]}, schemas.MENTIONS),
        "statements": statements_of(reviews, parse, mentions, quoted),
    }


def _with_sources(reviews: pa.Table, spans: pa.Table, more: dict, schema: pa.Schema) -> pa.Table:
    sources = reviews.select(["review_id", "user_id", "item_id", "voice", "rating"]).take(spans["row"])
    columns = {name: table[name] for table in (sources, spans) for name in table.column_names} | more
    return pa.table([columns[name] for name in schema.names], schema=schema)
