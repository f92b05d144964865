"""The one analysis of what a text praises and blames, which the rules, the mentions and the points all read."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from justirec.aspects.scopes import seldom, unasserted, under_cons
from justirec.store import schemas
from justirec.text.parse import Parse, Tag


def standing_opinions(parse: Parse, found: pa.Table) -> pa.Table:
    """The opinion model's findings as rows of `opinions/`, less any praise that the text does not stand behind."""
    words, judging = parse.words, pc.coalesce(found["opinion_last"], found["aspect_last"]).to_numpy() - 1
    # By its first word, since "rarely jams" is praise.
    is_rare = seldom(parse)[pc.coalesce(found["opinion_first"], found["aspect_first"]).to_numpy()]
    is_void = (unasserted(parse) | under_cons(parse))[judging] | is_rare
    found = found.filter((found["polarity"].to_numpy() <= 0) | ~is_void)
    spans = [
        pa.array(edges).take(pc.subtract(found[f"{part}_{end}"], int(end == "last")))
        for part in ("aspect", "opinion")
        for edges, end in ((words.start, "first"), (words.end, "last"))
    ]
    return pa.table([found["row"], *spans, found["polarity"], found["confidence"]], schema=schemas.OPINIONS.remove(0))


def not_praise(parse: Parse, opinions: pa.Table) -> np.ndarray:
    """Per EDU, whether it complains as much as it praises, or has an adjective and yet praises nothing.

    One with neither, such as "Open until midnight", is left to the classifier.
    """
    edus = parse.edu_at(opinions["row"], pc.coalesce(opinions["opinion_start"], opinions["start"]))
    praise, blame = (
        np.bincount(edus[opinions["polarity"].to_numpy() == sign], minlength=len(parse)) for sign in (1, -1)
    )
    return (praise <= blame) & (blame + parse.count((parse.tags == Tag.ADJ) | unasserted(parse)) > 0)
