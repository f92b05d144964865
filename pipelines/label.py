"""`justirec label`, `relabel` and `forget`: reviews to tagged justifications (2019, section 2)."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from justirec.aspects.mining import build_lexicon, merge_counts
from justirec.classifiers.cascade import Band, calibrate, in_band
from justirec.config import Workers
from justirec.errors import JustirecError
from justirec.labelling import models, rescoring, scoring
from justirec.labelling.draft import LEXICON, SHARDED, Draft
from justirec.labelling.plan import LabelPlan, Method
from justirec.labelling.reading import Shard, read_file, shards_of, source_name
from justirec.labelling.tagging import Outcome, tag
from justirec.pipelines.quarantine import quarantine
from justirec.pipelines.stages import Step, on_actors, on_tasks, through
from justirec.pipelines.tracker import Crashed, Tracker
from justirec.progress import Stage
from justirec.readers import ReviewFile
from justirec.store.run_folder import RunFolder, fingerprint, table_fingerprint
from justirec.store.storage import Location
from justirec.text.voices import stable_hash

_ATTEMPTS = 3
_SHARDS_MERGED_TOGETHER = 32
_CALIBRATION_PIECE = 250


def label(plan: LabelPlan, run: RunFolder, workers: Workers) -> Outcome:
    # More threads would add in another order, and so let the number of workers tip a score over the threshold.
    draft, workers = Draft.begin(run), workers.but(cpus=min(1, workers.cpus))
    if plan.files is None:
        draft.discard("reviews", "rejects", "sources")
    for _ in range(_ATTEMPTS - 1):
        try:
            return _Labelling(plan, draft, workers).finish()
        except Crashed as crash:
            # The next attempt keeps all that this one finished.
            quarantine(draft, plan.method, crash.shards, workers)
    return _Labelling(plan, draft, workers).finish()


class _Labelling:
    def __init__(self, plan: LabelPlan, draft: Draft, workers: Workers) -> None:
        self.plan, self.draft, self.workers = plan, draft, workers
        self.shards: list[Shard] = []
        self.blanks: Counter[str] = Counter()

    def finish(self) -> Outcome:
        plan, draft, method = self.plan, self.draft, self.plan.method
        self._score()
        band = (plan.band or self._calibrate()) if method.settings.cascade else None
        if band:
            self._rescore(band)
        lexicon = self._mine() if plan.lexicon is None else plan.lexicon
        (draft.folder / LEXICON).write_table(lexicon)
        draft.new("items", "items").write_table(plan.items)

        outcome, step = Outcome(self.blanks), Step(partial(tag, draft, method, table_fingerprint(lexicon), band))
        with Stage("tag", "reviews") as stage:
            for part in self._each_shard([step], stage, lambda part: part.counts["reviews"]):
                outcome += part
        if not outcome.counts["reviews"] and not method.forgotten:
            raise JustirecError("no review is left to label")

        counts = {name: count for name, count in outcome.counts.items() if name not in ("gained", "lost")}
        record = (
            plan.record()
            | {"counts": counts | {"aspects": len(lexicon), "shards": len(self.shards)}}
            | ({"cascade": {"band": band}} if band else {})
        )
        # Of what came out, not of what went in: a file that is only touched outdates no model.
        content = fingerprint(outcome.content, table_fingerprint(plan.items))
        draft.commit(self._kept(), {"fingerprint": content, "built_from": {}, **record})
        return outcome

    def _score(self) -> None:
        draft, method, files = self.draft, self.plan.method, self.plan.files
        # For a new threshold, or to forget, the stored scores do: no actor need start, and no GPU be taken.
        uses_model = files is not None or not method.has_scored(draft.run.labels())
        steps = [
            Step(partial(scoring.split, draft, method)),
            Step(partial(scoring.cut, method), uses_model),
            Step(partial(scoring.screen, draft, method)),
            Step(partial(scoring.score, draft, method), uses_model),
        ]
        with Stage("score", "EDUs") as stage:
            if files is None:
                self.shards = [Shard(name) for name in draft.run.shards]
                earlier = draft.run.labels()["counts"]
                self.blanks.update({name: count for name, count in earlier.items() if name.startswith("left blank")})
                list(self._each_shard(steps, stage, int))
                return
            refusal = draft.folder / ".refusal.json"
            refusal.remove()
            results = through(files, steps, self.workers, read=partial(_read, draft, method, refusal))
            tracker = Tracker(stage, sum(file.location.info().size for file in files), int)
            try:
                for _ in tracker.follow(results):
                    # The reader runs far ahead, and its error would otherwise wait in line behind every shard.
                    if refusal.exists():
                        raise JustirecError(refusal.read_json())
            finally:
                refusal.remove()
            for file in files:
                shards, blanks = shards_of(draft, source_name(file))
                if not shards:
                    raise tracker.error or JustirecError(f"the task that read {file.location} died; is memory short?")
                self.shards += shards
                self.blanks += blanks
            tracker.check(self.shards)

    def _calibrate(self) -> Band:
        draft, method = self.draft, self.plan.method
        with Stage("calibrate", "EDUs") as stage:
            samples = self._each_shard([Step(partial(rescoring.sample, draft))], stage, lambda _: 0)
            sample = next(samples)
            for more in samples:
                sample = rescoring.lowest_tickets(pa.concat_tables([sample, more]))
            texts, known = sample["text"].to_pylist(), rescoring.known_scores(draft, method)
            unknown = sorted({text for text in texts if stable_hash(text) not in known})
            pieces = [
                unknown[first : first + _CALIBRATION_PIECE] for first in range(0, len(unknown), _CALIBRATION_PIECE)
            ]
            for piece, scores in zip(pieces, on_actors(pieces, partial(_slow, method), self.workers), strict=True):
                known.update(zip(map(stable_hash, piece), scores.tolist(), strict=True))
                stage.advance(len(piece))
            known = {digest: known[digest] for digest in map(stable_hash, texts)}
            rescoring.keep_scores(draft, method, known)
            fast, slow = sample["score"].to_numpy(), np.array([known[stable_hash(text)] for text in texts], np.float32)
            band = calibrate(fast, slow, method.threshold, method.settings.agreement)
            share = in_band(fast, band).mean() if len(fast) else 1
            stage.note = f"rescoring {band[0]:.3f} to {band[1]:.3f}, about {share:.0%} of EDUs"
        return band

    def _rescore(self, band: Band) -> None:
        draft, method = self.draft, self.plan.method
        steps = [
            Step(partial(rescoring.select, draft, method, band, rescoring.known_scores(draft, method))),
            Step(partial(rescoring.rescore, draft, method), uses_model=True),
        ]
        with Stage("rescore", "EDUs") as stage:
            list(self._each_shard(steps, stage, int))

    def _mine(self) -> pa.Table:
        names, size = [shard.name for shard in self.shards], _SHARDS_MERGED_TOGETHER
        groups, merged = (
            [names[first : first + size] for first in range(0, len(names), size)],
            partial(_merged, self.draft),
        )
        return build_lexicon(merge_counts(on_tasks(groups, merged)) if len(groups) > 2 else merged(names))

    def _each_shard(self, steps: list[Step], stage: Stage, units: Callable[[Any], int]) -> Iterator[Any]:
        tracker = Tracker(stage, sum(shard.weight for shard in self.shards), units)
        yield from tracker.follow(through(self.shards, steps, self.workers))
        tracker.check(self.shards)

    def _kept(self) -> dict[str, Iterable[str]]:
        settings, files = self.plan.method.settings, self.plan.files
        unused = {"rescores": not settings.cascade, "candidates": bool(settings.lexicon)}
        stored = [file.name.removesuffix(".parquet") for file in (self.draft.run / "sources").children()]
        return {table: [shard.name for shard in self.shards] for table in SHARDED if not unused.get(table)} | {
            "items": ["items"],
            "sources": stored if files is None else map(source_name, files),
            "calibration": ["sample"] if settings.cascade else [],
        }


def _read(draft: Draft, method: Method, refusal: Location, file: ReviewFile) -> Iterator[Shard]:
    try:
        yield from read_file(draft, method, file)
    except JustirecError as error:
        refusal.write_json(str(error))
        raise


def _slow(method: Method) -> Callable[[list[str]], np.ndarray]:
    return models.classifier(method, "classifier").score


def _merged(draft: Draft, shards: list[str]) -> pa.Table:
    return merge_counts(draft.latest("candidates", shard).read_table() for shard in shards)
