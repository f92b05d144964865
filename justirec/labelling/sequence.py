"""`label`, `add`, `relabel` and `forget`: the order in which a plan becomes a run's labels (2019, section 2)."""

from collections import Counter
from dataclasses import replace
from functools import partial

from justirec.errors import JustirecError
from justirec.labelling.draft import Draft
from justirec.labelling.forgetting import shards_to_forget
from justirec.labelling.indexing import Change, index
from justirec.labelling.intake import Intake, WouldRemove, take_in
from justirec.labelling.passes import SECONDS_TO_SCAN, Crashed, Crew, Step, each
from justirec.labelling.plan import LabelPlan, Method, stamp
from justirec.labelling.quarantine import quarantine
from justirec.labelling.removal import remove_forgotten
from justirec.labelling.rescoring import rescored
from justirec.labelling.shards import steps_to_label
from justirec.labelling.tally import WORDINGS, Tally, tally_run
from justirec.progress import Stage
from justirec.results import Changes
from justirec.store.fingerprints import fingerprint, table_fingerprint
from justirec.store.keyed import write_sorted
from justirec.store.run_folder import RunFolder
from justirec.store.swap import ASPECTS, PENDING, SHARDED, swap

_ATTEMPTS = 3
# Of a stored shard of reviews, with the bundled models and with none.
_BYTES_SCORED_A_SECOND, _BYTES_TAGGED_A_SECOND = 120_000, 600_000


def label(plan: LabelPlan, run: RunFolder, crew: Crew) -> Changes:
    """Reads the files, labels the shards that need it, counts, makes the points, and swaps the result in."""
    before, purpose = run.stage("label") or {}, fingerprint(plan.record(), [stamp(one.location) for one in plan.files])
    draft = Draft.begin(run, purpose, checks_every_shard=not plan.keeps_labels)
    try:
        intake = _forget(plan, draft, crew) if plan.keeps_labels and run.is_forgetting() else take_in(plan, draft, crew)
    except WouldRemove:
        (run / PENDING).remove()
        raise
    change, same_items = intake.change, plan.keeps_labels and plan.items == (run / "items").read_table()
    if same_items and not (intake.sources or run.is_forgetting()):
        (run / PENDING).remove()
        return Changes(unchanged=intake.counts["unchanged"], counts=before["counts"])

    if not same_items:
        write_sorted(draft.new("items", "items"), plan.items, "item_id", 256)
    if plan.lexicon is not None:
        (draft.folder / ASPECTS).write_table(plan.lexicon)
    shards = [*intake.stored, *change.new]
    needs_models = bool(change.new) or not plan.method.has_scored(before)
    method = _label_shards(draft, plan.method, change.new if plan.keeps_labels else shards, needs_models, crew)

    compares = not plan.files and not plan.keeps_labels
    tally = tally_run(draft, shards, change if plan.keeps_labels else None, method.band, compares, crew)
    if not tally.counts["reviews"] and not method.forgotten and not plan.keeps_labels:
        raise JustirecError("no review is left to label")
    aspects = tally.aspects.summary() if plan.lexicon is None else plan.lexicon
    (draft.folder / ASPECTS).write_table(aspects)

    record = _record(plan, method, before if plan.keeps_stored else {}, intake, tally)
    record["counts"] |= {"aspects": len(aspects), "shards": len(shards)}
    if plan.keeps_labels:
        reviews = {f"reviews {what}": intake.counts[what] for what in ("added", "updated", "removed")}
        record["change"] = reviews | {"items touched": len(change.items)}
    kept = _kept(plan, run, intake)
    # A run of an earlier release that only forgets gets its points when it is next asked for answers.
    if "buckets" in before or not plan.keeps_labels:
        since = change if plan.keeps_labels else None
        record["buckets"], files = index(draft, shards, tally.counts["reviews"], since, crew)
        kept |= files
    swap(run, kept, record, removes_reviews=intake.counts["removed"] > 0)
    rejected = _rejected(record) - (_rejected(before) if plan.keeps_stored else 0)
    return Changes(
        **intake.counts,
        **tally.changes,
        rejected=rejected,
        items=sorted(change.items),
        examples=tally.examples,
        counts=record["counts"],
    )


def _forget(plan: LabelPlan, draft: Draft, crew: Crew) -> Intake:
    intake, shards = Intake([], draft.run.shards, Change()), shards_to_forget(draft.run)
    step = Step(partial(remove_forgotten, draft, plan.method))
    for shard, removed in each(crew, shards, [step], 10 * SECONDS_TO_SCAN * len(shards)):
        intake.counts["removed"] += len(removed)
        intake.change.thin(shard, removed)
    return intake


def _label_shards(draft: Draft, method: Method, shards: list[str], needs_models: bool, crew: Crew) -> Method:
    """Gives the method, with its band if it is a cascade."""
    if not shards:
        return method
    if method.settings.cascade:
        _pass("score", draft, replace(method, band=None), shards, needs_models, crew)
        method, needs_models = rescored(draft, method, shards, crew), False
    _pass("label" if needs_models else "tag", draft, method, shards, needs_models, crew)
    return method


def _pass(name: str, draft: Draft, method: Method, shards: list[str], needs_models: bool, crew: Crew) -> None:
    sizes = {shard: draft.latest("reviews", shard).info().size for shard in shards}
    total = sum(sizes.values())
    seconds = total / (_BYTES_SCORED_A_SECOND if needs_models else _BYTES_TAGGED_A_SECOND)
    if needs_models and any(getattr(method.settings, kind) != "fast" for kind in method.models):
        seconds = float("inf")
    with Stage(name, "reviews") as stage:
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                for shard, reviews in each(crew, [*sizes], steps_to_label(draft, method, needs_models), seconds):
                    del sizes[shard]
                    stage.advance(reviews, 1 - sum(sizes.values()) / total)
                return
            except Crashed as crash:
                if attempt == _ATTEMPTS:
                    raise
                quarantine(draft, method, crash.pieces, crew)


def _record(plan: LabelPlan, method: Method, before: dict, intake: Intake, tally: Tally) -> dict:
    """The manifest's `label` stage. `before` is the earlier one, if its reviews stay."""
    blanks = Counter({name: count for name, count in before.get("counts", {}).items() if name.startswith("left blank")})
    conventions = before.get("conventions", {})
    for source in intake.sources:
        blanks.update(source.blanks)
    for file in plan.files:
        conventions = conventions | file.conventions
    return plan.record() | {
        # Of what came out, not of what went in: a file that is only touched outdates no model.
        "fingerprint": fingerprint(tally.content, table_fingerprint(plan.items)),
        "built_from": {},
        "content": tally.content,
        "counts": {**tally.counts, **blanks},
        "seen": [*before.get("seen", []), *(source.content for source in intake.sources)],
        "conventions": conventions,
        **({"cascade": {"band": method.band}} if method.band else {}),
    }


def _kept(plan: LabelPlan, run: RunFolder, intake: Intake) -> dict:
    stored = [file.name.removesuffix(".parquet") for file in (run / "sources").children()]
    cascade = ["rescores"] * plan.method.settings.cascade
    return {table: [*intake.stored, *intake.change.new] for table in (*SHARDED, "opinions", "statements", *cascade)} | {
        "items": ["items"],
        WORDINGS: [WORDINGS],
        "sources": stored if plan.keeps_stored else [source.name for source in intake.sources],
        "calibration": ["sample"] * len(cascade),
    }


def _rejected(record: dict) -> int:
    return sum(count for name, count in record["counts"].items() if name.startswith("rejected"))
