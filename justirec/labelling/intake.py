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
from justirec.labelling.filing import PLACES, Files
from justirec.labelling.forgetting import note_departures
from justirec.labelling.indexing import Change
from justirec.labelling.passes import SECONDS_TO_SCAN, Crew, Step, each
from justirec.labelling.plan import LabelPlan, stamp
from justirec.labelling.reading import Source, read_files, source_name
from justirec.store.storage import Location


class WouldRemove(JustirecError):
    pass


@dataclass
class Intake:
    sources: list[Source]
    # The shards that the run has already, and is to keep.
    stored: list[str]
    change: Change
    # The fields of `Changes`.
    counts: Counter[str] = field(default_factory=Counter)


def take_in(plan: LabelPlan, draft: Draft, crew: Crew) -> Intake:
    record = draft.run.stage("label") or {}
    stored, seen = draft.run.shards if record else [], record.get("seen", [])
    sources = read_files(plan, draft, crew) if plan.files else []
    again = [source for source in sources if plan.keeps_stored and source.content in seen]
    sources = [source for source in sources if source not in again]
    intake = Intake(sources, stored * plan.keeps_stored, Change([one for source in sources for one in source.shards]))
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


def _batches(
    plan: LabelPlan, draft: Draft, crew: Crew, stored: list[str], sources: list[Source], seen: list[str]
) -> list[Batch]:
    def scan(files: dict, only: np.ndarray | None = None) -> dict[str, pa.Table]:
        step = Step(partial(_editions, only))
        return {shard: rows for (shard, _), rows in each(crew, [*files.items()], [step], SECONDS_TO_SCAN * len(files))}

    read = {shard: editions for source in sources for shard, editions in source.editions.items()}
    read |= scan({one: draft.latest("reviews", one) for source in sources for one in source.shards if one not in read})
    batches = []
    for source in sources:
        batches.append(Batch(None, source.withdrawn))
        batches += [Batch(shard, read[shard], is_stale=source.content in seen) for shard in source.shards]
    only = np.concatenate([batch.editions["review"].to_numpy() for batch in batches]) if plan.keeps_labels else None
    if only is not None and (files := Files.of(draft.run)):
        stored = sorted(files.shards_with(PLACES, set(only.tolist())))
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
            intake.change.thin(batch.shard, removal.remove(draft, plan.method, batch.shard, gone))
        elif dropped:
            # A nightly export may well repeat all that the run holds, which is not worth a record.
            reasons = dict.fromkeys(dropped) if is_addition else dropped
            removal.set_aside(draft, batch.shard, run.shard if batch.is_stored else draft.latest, reasons)
        intake.counts["removed"] += len(lost)
        if not batch.is_stored:
            intake.counts.update(added=len(batch.editions) - len(dropped), unchanged=len(dropped))
        if not batch.is_stored and is_addition:
            intake.change.touch(left := draft.latest("reviews", batch.shard).read_table(["item_id"]))
            if not len(left) and not draft.latest("rejects", batch.shard).count_rows():
                intake.change.new.remove(batch.shard)
    kept = 0 if plan.keeps_stored else sum(len(batch.editions) for batch in batches if batch.is_stored)
    same = kept and kept - intake.counts["removed"] - verdict.updated
    intake.counts.update(
        updated=verdict.updated, unchanged=same, added=-min(verdict.updated + same, intake.counts["added"])
    )
