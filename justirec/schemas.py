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
