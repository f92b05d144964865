"""Choosing a reviewer's own words, when they can be shown alone."""

import re
from collections.abc import Sequence

from justirec.generators.examples import Row
from justirec.results import Evidence
from justirec.text.vocabulary import trim

# Prices, dates and health claims go out of date or do harm, so one reviewer's word is not enough for them.
_RISKY = re.compile(
    r"[\d$€£@]|https?:|www\.|\b(dollars?|bucks?|cents?|free|sale|today|tonight|yesterday|\w+days?"
    r"|allerg\w+|gluten|celiac|nuts?|peanuts?|dairy|lactose|vegan|kosher|halal|organic|health\w*|diabet\w+"
    r"|cures?|cured|heals?|healed|pain|safe|safely|non-?toxic|hypoallergenic)\b",
    re.IGNORECASE,
)
# In a shop's mouth, these would speak for the shop or point at something unseen.
_OUT_OF_CONTEXT = re.compile(
    r"\b(we|me|too|also|as well|other|either|though|however|but|again|second(ly)?|third|fourth|lastly|finally)\b",
    re.IGNORECASE,
)


def best_quote(praise: Sequence[Row]) -> Evidence | None:
    """`praise` is best first; a whole sentence wins over a clause."""
    quotes = [evidence(row) for row in praise if row["stands_alone"]]
    quotes = [quote for quote in quotes if can_be_shown(quote.text)]
    return max(quotes, key=lambda quote: quote.text[0].isupper() + (quote.text[-1] in ".!"), default=None)


def evidence(row: Row) -> Evidence:
    start, end = trim(row["text"])
    return Evidence(row["start"] + start, row["start"] + end, row["text"][start:end], row["review_id"])


def can_be_shown(text: str) -> bool:
    balanced = text.count("(") == text.count(")") and text.count('"') % 2 == 0
    return balanced and text.isprintable() and not _RISKY.search(text) and not _OUT_OF_CONTEXT.search(text)
