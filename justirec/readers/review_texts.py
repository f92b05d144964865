"""A row's general, liked and disliked cells as one text."""

import re
from typing import Any

from justirec.readers.rows import MAX_TEXT_CHARS, Reason
from justirec.readers.values import as_typed
from justirec.text.own_words import own_words

# What a site or a reviewer puts in a box that has to be filled.
_PLACEHOLDER = re.compile(
    r"[\W\d]*+(?:n[/. ]?a|nil|null|nan|no|nope|not applicable|not really"
    r"|there are no comments available for this review"
    r"|no (?:negative|positive|con|pro|comment|complaint|dislike|issue)s?"
    r"|(?:absolutely )?(?:nothing|none)(?: at all| really| much| so far| yet| to (?:say|report|add|dislike))?)?\W*+",
    re.IGNORECASE,
)


def review_text(value: Any) -> str | Reason:
    """The reviewer's words in a cell, or why there are none."""
    if value is None:
        return Reason.NO_TEXT
    if value != value or value in ("NaN", "nan"):
        return Reason.NAN_TEXT
    try:
        text = own_words(value if type(value) is str else as_typed(value))
    except ValueError:
        return Reason.ENCODING if isinstance(value, bytes) else Reason.NESTED_TEXT
    return Reason.LONG_TEXT if len(text) > MAX_TEXT_CHARS else text or Reason.EMPTY_TEXT


def with_pros_and_cons(general: Any, pros: Any, cons: Any) -> str | Reason:
    """The cons come last, so that all that follows their heading is theirs."""
    parts = []
    for heading, value in (("", general), ("Pros:\n", pros), ("Cons:\n", cons)):
        if heading and type(value) is list and all(type(point) is str for point in value):
            value = "\n".join(value)
        text = review_text(value)
        if text is Reason.LONG_TEXT or text is Reason.NESTED_TEXT or text is Reason.ENCODING:
            return text
        if not isinstance(text, Reason) and not _PLACEHOLDER.fullmatch(text):
            parts.append(heading + text)
    text = "\n\n".join(parts)
    return Reason.LONG_TEXT if len(text) > MAX_TEXT_CHARS else text or Reason.EMPTY_TEXT
