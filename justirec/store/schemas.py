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

# Only `polarity` is evidence about the aspect; `tone` may be a guess from the clause.
MENTIONS = pa.schema(
    [*_SOURCE, *_SPAN, ("aspect", pa.string()), ("opinion", pa.string()), ("polarity", pa.int8()), ("tone", pa.int8())]
)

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

# `row` is the pair's place in its file.
ANSWERS = pa.schema(
    [
        ("row", pa.int64()),
        *((name, pa.string()) for name in ("user_id", "item_id", "text", "kind", "aspect", "model")),
        ("support", pa.struct([("positive", pa.int32()), ("negative", pa.int32())])),
        ("evidence", pa.list_(pa.struct([*_SPAN, ("text", pa.string()), ("review_id", pa.string())]))),
        ("reason", pa.string()),
        ("checked", pa.bool_()),
    ]
)
