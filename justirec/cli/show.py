"""What the commands print when they are done."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from justirec.evaluation.funnel import funnel
from justirec.labelling.forgetting import models_that_saw
from justirec.results import Answer
from justirec.run_folder import RunFolder

if TYPE_CHECKING:
    from justirec.labelling.tagging import Outcome

_SAMPLE_USERS, _ITEMS_EACH = 2, 3


def show_summary(run: RunFolder) -> None:
    print(f"\n{run.root}")
    for what, count, remark in funnel(run):
        print(f"  {what:<18}{count:>12,}  {remark}".rstrip())
    if stale := [name for name in run.manifest()["stages"] if not run.stage(name)]:
        print(f"  now out of date: {', '.join(stale)}")
    if saw := models_that_saw(run):
        print(f"  trained on reviews that are now forgotten: {', '.join(saw)}; train again to be rid of them")


def show_changes(outcome: "Outcome | None") -> None:
    for change in ("gained", "lost"):
        print(f"{change}: {outcome.counts[change] if outcome else 0:,} justifications")
        for score, text in outcome.examples.get(change, []) if outcome else []:
            _print(f"  {score:.2f}  {text}")


def show_metrics(run: RunFolder) -> None:
    for model, metrics in (run / "metrics.json").read_json()["models"].items():
        print(f"  {model}: {', '.join(f'{name} {value:.2f}' for name, value in metrics.items())}")
    print(f"  report: {run / 'report.html'}")


def show_answers(run: RunFolder, answers: Sequence[Answer]) -> None:
    import pyarrow.compute as pc

    items = (run / "items").read_table().filter(pc.field("item_id").isin([answer.item_id for answer in answers]))
    titles = {row["item_id"]: f" ({row['title'][:60]})" for row in items.to_pylist() if row["title"]}
    for answer in answers:
        name = answer.item_id + titles.get(answer.item_id, "")
        if answer.text is None:
            _print(f"{name}: no answer: {answer.reason}")
            continue
        support = answer.support
        _print(f'{name}: "{answer.text}"' if answer.kind == "quote" else f"{name}: {answer.text}")
        _print(
            f"    {answer.kind}; {answer.aspect}: {support.positive} positive and {support.negative} negative reviews"
        )
        for cited in answer.evidence:
            _print(f'    review {cited.review_id}: "{cited.text}"')


def show_samples(run: RunFolder) -> None:
    from justirec.justifier import Justifier

    justifier = Justifier(run)
    pairs = (run / "outputs.parquet").read_table(["user_id", "item_id"]).drop_null()
    items = pairs["item_id"].unique()
    for place, user in enumerate(pairs["user_id"][:_SAMPLE_USERS].to_pylist()):
        print()
        _print(f"For user {user}:")
        show_answers(run, justifier.justify(user, items[place * _ITEMS_EACH :][:_ITEMS_EACH].to_pylist()))


def _print(line: str) -> None:
    # Ids and titles come from users' files, and must not steer the terminal.
    print(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line))
