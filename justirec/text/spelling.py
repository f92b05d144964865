"""One spelling for raw and pre-tokenised text, so that a classifier cannot tell them apart."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

_REWRITES = [
    (r"[\s\p{Z}]{2,}|[\t\n\r\x{a0}]", " "),
    (r"[“”]|``|''", '"'),
    (r"[‘’]", "'"),
    (r"(?i)\b(can|gon|wan|got) (not|na|ta)\b", r"\1\2"),
    (r"(?i) ((?:n't|'s|'re|'ve|'ll|'d|'m)\b|[.,!?;:%)])", r"\1"),
]
_ANY_REWRITE = "|".join(f"(?:{pattern})" for pattern, _ in _REWRITES)


def respell(edus: Sequence[str]) -> pa.Array:
    texts = pa.array([edu.encode(errors="replace") for edu in edus], pa.string())
    # Most EDUs need nothing, and one search is cheaper than five rewrites.
    affected = pc.match_substring_regex(texts, _ANY_REWRITE)
    rewritten = texts.filter(affected)
    for pattern, replacement in _REWRITES:
        rewritten = pc.replace_substring_regex(rewritten, pattern, replacement)
    return pc.replace_with_mask(texts, affected, rewritten)
