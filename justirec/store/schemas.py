"""The columns of every table in a run folder."""

import pyarrow as pa

REVIEWS = pa.schema(
    [
        ("review_id", pa.string()),
        ("user_id", pa.string()),
        ("item_id", pa.string()),
        ("rating", pa.float32()),
        ("time", pa.timestamp("ms", tz="UTC")),
        ("summary", pa.string()),
        ("text", pa.string()),
    ]
)

ITEMS = pa.schema([("item_id", pa.string()), ("title", pa.string())])

REJECTS = pa.schema([("file", pa.string()), ("line", pa.int64()), ("reason", pa.string()), ("raw", pa.string())])

# A span's `start` and `end` count characters of `reviews.text`.
_SPAN = [("start", pa.int32()), ("end", pa.int32())]
# `row` is the review's place in its shard; ids can repeat.
_IN_SHARD = [("review_id", pa.string()), ("row", pa.int32())]
# Copies of one review share a `voice`.
_SOURCE = [("review_id", pa.string()), ("user_id", pa.string()), ("item_id", pa.string()), ("voice", pa.int64())]
_STRINGS = pa.list_(pa.string())

SEGMENTS = pa.schema(
    [*_IN_SHARD, *_SPAN, ("opens_sentence", pa.bool_()), ("tags", pa.binary()), ("dropped", pa.string())]
)

SCORES = pa.schema([*_IN_SHARD, *_SPAN, ("score", pa.float32())])

JUSTIFICATIONS = pa.schema(
    [
        *_SOURCE,
        *_SPAN,
        ("text", pa.string()),
        ("score", pa.float32()),
        ("aspects", _STRINGS),
        ("praised", _STRINGS),
        ("stands_alone", pa.bool_()),
        ("rating", pa.float32()),
    ]
)

# The span is the aspect's. Either span is null where the text has no words for it.
_JUDGEMENT = [*_SPAN, ("opinion_start", pa.int32()), ("opinion_end", pa.int32()), ("polarity", pa.int8())]
OPINIONS = pa.schema([*_IN_SHARD, *_JUDGEMENT, ("confidence", pa.float32())])

MENTIONS = pa.schema(
    [
        *_SOURCE,
        *_SPAN,
        ("aspect", pa.string()),
        ("opinion", pa.string()),
        ("polarity", pa.int8()),
        ("tone", pa.int8()),
        ("opinion_start", pa.int32()),
        ("opinion_end", pa.int32()),
    ]
)

# A `person` is a user or, for an unsigned review, a text. The core is the part of `text` that the statement needs.
STATEMENTS = pa.schema(
    [
        *_SOURCE,
        ("person", pa.int64()),
        *(REVIEWS.field(name) for name in ("rating", "time")),
        ("kind", pa.string()),
        ("polarity", pa.int8()),
        *((name, pa.string()) for name in ("aspect", "subject", "verb", "words", "text", "terms")),
        *((name, pa.int8()) for name in ("number", "role", "link")),
        *((name, pa.int32()) for name in ("start", "core_start", "core_end")),
        ("is_sentence", pa.bool_()),
        ("sentence_words", pa.int32()),
    ]
)
TASTES = pa.schema(
    map(STATEMENTS.field, ["user_id", "voice", "time", "kind", "polarity", "aspect", "verb", "words", "text"])
)
SHARES = pa.schema([("key", pa.string()), ("millionths", pa.int64())])
# `points` is the JSON of an `ItemPoints`.
POINTS = pa.schema([("item_id", pa.string()), ("points", pa.large_string()), ("shares", pa.list_(pa.struct(SHARES)))])

EXAMPLES = pa.schema(
    [
        *_SOURCE,
        ("text", pa.string()),
        ("aspects", _STRINGS),
        ("user_references", _STRINGS),
        ("item_references", _STRINGS),
        ("persona", _STRINGS),
        ("profile", _STRINGS),
    ]
)

EXPANSIONS = pa.schema([*_SOURCE, ("text", pa.string()), ("summary", pa.string()), ("title", pa.string())])

_SUPPORT = pa.struct([(name, pa.int32()) for name in ("positive", "negative", "aspect_positive", "aspect_negative")])
_EVIDENCE = pa.list_(
    pa.struct([*_SPAN, *((name, pa.string()) for name in ("text", "review_id", "time")), ("rating", pa.float64())])
)
_SAID = [("text", pa.string()), ("aspect", pa.string()), ("support", _SUPPORT), ("evidence", _EVIDENCE)]
_POINTS = pa.list_(pa.struct([*_SAID, ("years", pa.list_(pa.list_(pa.int32())))]))

# `row` is the pair's place in its file.
ANSWERS = pa.schema(
    [
        ("row", pa.int64()),
        *((name, pa.string()) for name in ("user_id", "item_id", "text", "kind", "aspect", "model")),
        ("support", _SUPPORT),
        ("evidence", _EVIDENCE),
        ("reason", pa.string()),
        ("checked", pa.bool_()),
        ("because", pa.string()),
        ("alternatives", _POINTS),
        ("code", pa.string()),
        ("known_user", pa.bool_()),
        ("version", pa.string()),
    ]
)

HIGHLIGHTS = pa.schema(
    [
        ("item_id", pa.string()),
        ("pros", _POINTS),
        ("cons", _POINTS),
        ("reviewers", pa.int32()),
        ("version", pa.string()),
    ]
)
