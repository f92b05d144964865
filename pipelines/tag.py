"""Apply the threshold and the lexicon to a scored shard. Needs no model."""

from collections import Counter

import numpy as np
import pyarrow.compute as pc

from justirec.aspects.tagger import AspectTagger
from justirec.grounding.extraction import extract
from justirec.run_folder import RunFolder
from justirec.text.segments import from_segments


def tag_shard(run: RunFolder, threshold: float, shard: str) -> Counter[str]:
    reviews, segments, scored = (run.shard(table, shard).read_table() for table in ("reviews", "segments", "scores"))
    scores = np.full(len(segments), np.nan, np.float32)
    scores[pc.is_null(segments["dropped"]).to_numpy()] = scored["score"].to_numpy()
    parse = from_segments(segments, reviews["text"].to_pylist())
    tagger = AspectTagger((run / "aspects.parquet").read_table())
    justifications, mentions = extract(reviews, parse, scores, threshold, tagger)
    run.shard("justifications", shard).write_table(justifications)
    run.shard("mentions", shard).write_table(mentions)
    return Counter(
        reviews=len(reviews),
        justifications=len(justifications),
        mentions=len(mentions),
        with_user=pc.count(justifications["user_id"]).as_py(),
        with_item=pc.count(justifications["item_id"]).as_py(),
    )
