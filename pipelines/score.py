"""The model actors: segment a shard, apply the rules, score what is left, and count aspect candidates."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

import justirec
from justirec import schemas
from justirec.aspects.mining import count_candidates
from justirec.config import LabelSettings
from justirec.grounding.extraction import drop_reasons
from justirec.run_folder import RunFolder, fingerprint
from justirec.text.segments import from_segments, span_texts, to_segments

if TYPE_CHECKING:
    from justirec.classifiers.classifier import Classifier
    from justirec.segmenter.segmenter import Segmenter


class ShardScorer:
    """Safe to retry. A file whose note shows the same text and models is kept, and a model loads only if needed."""

    def __init__(self, run: RunFolder, settings: LabelSettings, models: dict[str, str]) -> None:
        self.run, self.settings, self.models = run, settings, models

    @cached_property
    def segmenter(self) -> "Segmenter":
        from justirec.segmenter.segmenter import Segmenter

        return Segmenter.load(self.settings.segmenter)

    @cached_property
    def classifier(self) -> "Classifier":
        from justirec.classifiers.classifier import Classifier

        return Classifier.load(self.settings.classifier)

    def __call__(self, shard: str) -> tuple[Counter[str], pa.Table]:
        reviews_file, segments_file, scores_file = (self.run.shard(t, shard) for t in ("reviews", "segments", "scores"))
        reviews = reviews_file.read_table(["review_id", "rating", "text"])
        texts = reviews["text"].to_pylist()

        cut_by = fingerprint(justirec.__version__, reviews_file.read_note(), self.models["segmenter"])
        if segments_file.read_note() == cut_by:
            segments = segments_file.read_table()
            parse = from_segments(segments, texts)
        else:
            parse = self.segmenter.parse(texts)
            segments = to_segments(parse, reviews["review_id"], drop_reasons(parse))
            segments_file.write_table(segments, note=cut_by)

        passed = segments.filter(pc.is_null(segments["dropped"])).select(schemas.SCORES.names[:-1])
        scored_by = fingerprint(cut_by, self.models["classifier"])
        if scores_file.read_note() != scored_by:
            scores = self.classifier.score(span_texts(passed, texts))
            scores_file.write_table(passed.append_column("score", pa.array(scores)), note=scored_by)

        counts = Counter(f"dropped: {reason}" for reason in segments["dropped"].drop_null().to_pylist())
        counts.update(reviews=len(reviews), edus=len(segments), scored=len(passed))
        return counts, count_candidates(parse, reviews["rating"].to_numpy())
