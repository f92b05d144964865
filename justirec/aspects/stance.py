"""The labelling rule that keeps complaints, denied praise and wishes from being justifications."""

import numpy as np

from justirec.aspects.opinions import Opinions
from justirec.text.parse import Parse, Tag


def not_praise(parse: Parse) -> np.ndarray:
    """Per EDU, whether it complains, denies praise, or is a wish, a condition, hearsay or a question."""
    opinions = Opinions(parse)
    text = opinions.text
    polarity = opinions.in_context(text.index, opinions.general)[:-1]
    praise, blame = parse.count(polarity > 0), parse.count(polarity < 0)
    content = (opinions.flags | ~(text.tagged(Tag.PUNCT, Tag.CCONJ) | opinions.contrast))[:-1]
    unasserted = parse.count(opinions.unasserted[:-1] & content) > 0
    wishes = parse.count(opinions.wished[:-1] & content) > 0
    # In "pricey but delicious" the last word wins.
    turned = text.scope(opinions.contrast, text.opens_edu)[:-1]
    redeemed = parse.count(turned & (polarity > 0)) > parse.count(turned & (polarity < 0))
    return ((blame > 0) & (blame >= praise) & ~redeemed) | (unasserted & (praise == 0)) | wishes
