"""Reading a plan's files, and settling which reviews the run is to hold. Nothing of the run itself changes here."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa

from justirec.errors import JustirecError
from justirec.labelling import removal
from justirec.labelling.draft import Draft
from justirec.labelling.editions import Batch, Verdict, digests, editions_in, settle
from justirec.labelling.forgetting import note_departures
from justirec.labelling.passes import SECONDS_TO_SCAN, Crew, Step, each
from justirec.labelling.plan import LabelPlan, stamp
from justirec.labelling.reading import Source, read_file, source_name
from justirec.progress import Stage
from justirec.store.storage import Location

_BYTES_READ_A_SECOND = 1_000_000


class WouldRemove(JustirecError):
    pass


@dataclass
class Intake:
    sources: list[Source]
    # The shards that the run is to have: those that it has already, and those just read.
    stored: list[str]
    new: list[str]
    # The fields of `Changes`, and the items and users that they touch.
    counts: Counter[str] = field(default_factory=Counter)
    items: set[str] = field(default_factory=set)
    users: set[str] = field(default_factory=set)

    def touch(self, reviews: pa.Table) -> None:
        self.items.update(reviews["item_id"].drop_null().to_pylist())
        self.users.update(reviews["user_id"].drop_null().to_pylist())


def take_in(plan: LabelPlan, draft: Draft, crew: Crew) -> Intake:
    record = draft.run.stage("label") or {}
    stored, seen = draft.run.shards if record else [], record.get("seen", [])
    sources = _read(plan, draft, crew)
    again = [source for source in sources if plan.keeps_stored and source.content in seen]
    sources = [source for source in sources if source not in again]
    intake = Intake(sources, stored * plan.keeps_stored, [shard for source in sources for shard in source.shards])
    repeated = (draft.latest("reviews", shard) for source in again for shard in source.shards)
    intake.counts["unchanged"] = sum(file.count_rows() for file in repeated)
    # Earlier releases kept every edition of a review.
    if not sources and record.get("version") == plan.method.version:
        return intake

    batches = _batches(plan, draft, crew, stored, sources, seen)
    if not plan.keeps_stored and len(plan.items):
        _check_items(plan, batches)
    trusts_ids = any(file.options["columns"].get("review_id") for file in plan.files) or not plan.files
    verdict = settle(batches, plan.keeps_stored, trusts_ids)
    if not plan.keeps_stored and not plan.may_remove:
        _refuse_losses(plan, record, batches, verdict)
    _apply(plan, draft, batches, verdict, intake)
    return intake


def _read(plan: LabelPlan, draft: Draft, crew: Crew) -> list[Source]:
    if not plan.files:
        return []
    size, found = sum(file.location.info().size for file in plan.files), {}
    step = Step(partial(read_file, draft, plan.method, plan.additions))
    with Stage("read", "files", len(plan.files)) as stage:
        for file, source in each(crew, plan.files, [step], size / _BYTES_READ_A_SECOND):
            found[file] = source
            stage.advance(1)
    return [found[file] for file in plan.files]


def _batches(
    plan: LabelPlan, draft: Draft, crew: Crew, stored: list[str], sources: list[Source], seen: list[str]
) -> list[Batch]:
    def scan(files: dict, only: np.ndarray | None = None) -> dict[str, pa.Table]:
        step = Step(partial(_editions, only))
        return {shard: rows for (shard, _), rows in each(crew, [*files.items()], [step], SECONDS_TO_SCAN * len(files))}

    read = scan({shard: draft.latest("reviews", shard) for source in sources for shard in source.shards})
    batches = []
    for source in sources:
        batches.append(Batch(None, source.withdrawn))
        batches += [Batch(shard, read[shard], is_stale=source.content in seen) for shard in source.shards]
    only = np.concatenate([batch.editions["review"].to_numpy() for batch in batches]) if plan.keeps_labels else None
    held = scan({shard: draft.run.shard("reviews", shard) for shard in stored}, only)
    return [*(Batch(shard, held[shard], is_stored=True) for shard in stored), *batches]


def _editions(only: np.ndarray | None, shard: tuple[str, Location]) -> pa.Table:
    return editions_in(shard[1], only)


def _check_items(plan: LabelPlan, batches: list[Batch]) -> None:
    listed = digests(plan.items["item_id"].to_pylist())
    if not any(np.isin(batch.editions["item"], listed).any() for batch in batches if not batch.is_stored):
        raise JustirecError(
            f"no id in {plan.method.settings.items}, such as {plan.items['item_id'][0].as_py()!r}, is the item of any "
            "review; see the reviews' with `justirec inspect`, and choose their column with --column item_id=NAME"
        )


def _refuse_losses(plan: LabelPlan, record: dict, batches: list[Batch], verdict: Verdict) -> None:
    # A file that is given again, unchanged, still holds all that it held, even if it is now read otherwise.
    same = {source_name(file) for file in plan.files if stamp(file.location) in record.get("inputs", ())}
    lost = sum(len(rows) for at, rows in verdict.lost.items() if str(batches[at].shard).rpartition("-")[0] not in same)
    if lost:
        raise WouldRemove(
            f"this would remove {lost:,} of the run's {record['counts']['reviews']:,} reviews, which these files "
            "lack or hold in an earlier form. Nothing was changed. To keep them, use `justirec add RUN FILES`; "
            "to remove them, pass --replace"
        )


def _apply(plan: LabelPlan, draft: Draft, batches: list[Batch], verdict: Verdict, intake: Intake) -> None:
    run, is_addition = draft.run, plan.keeps_stored and bool(plan.files)
    for place, batch in enumerate(batches):
        dropped, lost = verdict.dropped.get(place, {}), verdict.lost.get(place, [])
        if batch.shard is None:
            continue
        if lost:
            note_departures(run, run.shard("reviews", batch.shard).read_table(["review_id", "user_id"]).take(lost))
        if batch.is_stored and dropped and plan.keeps_labels:
            gone = np.isin(np.arange(run.shard("reviews", batch.shard).count_rows()), [*dropped])
            intake.touch(removal.remove(draft, plan.method, batch.shard, gone))
        elif dropped:
            # A nightly export may well repeat all that the run holds, which is not worth a record.
            reasons = dict.fromkeys(dropped) if is_addition else dropped
            removal.set_aside(draft, batch.shard, run.shard if batch.is_stored else draft.latest, reasons)
        intake.counts["removed"] += len(lost)
        if not batch.is_stored:
            intake.counts.update(added=len(batch.editions) - len(dropped), unchanged=len(dropped))
        if not batch.is_stored and is_addition:
            intake.touch(left := draft.latest("reviews", batch.shard).read_table(["item_id", "user_id"]))
            if not len(left) and not draft.latest("rejects", batch.shard).count_rows():
                intake.new.remove(batch.shard)
    kept = 0 if plan.keeps_stored else sum(len(batch.editions) for batch in batches if batch.is_stored)
    same = kept and kept - intake.counts["removed"] - verdict.updated
    intake.counts.update(
        updated=verdict.updated, unchanged=same, added=-min(verdict.updated + same, intake.counts["added"])
    )
