"""The blind sheet on which people rate outputs, as in section 4.5 of the 2019 paper."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence

import pyarrow.compute as pc

from justirec.annotation.outputs import Example
from justirec.annotation.sheets import Form, refuse_existing, write_sheet
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location
from justirec.text.vocabulary import lower_tokens

CRITERIA = ("relevance", "informativeness", "diversity")
SCALE = (1, 2, 3, 4, 5)

_HEADER = ["id", "example", "item", "reviewers said", "justification", *CRITERIA, "note"]
_SHOWN, _CANDIDATES = 3, 30
_FORM = Form(
    "Ratings",
    [21, 11, 24, 55, 45, 12, 18, 12, 30],
    dict.fromkeys(CRITERIA, SCALE),
    [
        "Each row is a justification for recommending an item. Rate it three times, from 1 (lowest) to 5 (highest).",
        "Relevance: does it hold information that is relevant to the item?",
        "Informativeness: does it hold specific information that would help someone decide?",
        "Diversity: how distinct is it from other justifications?",
        '"Reviewers said" quotes real reviews, to show what the item is. Do not rate it.',
        "The rows of one example are about the same item, in random order. Leave a cell blank if you cannot decide.",
        "Work alone, in a copy of your own. You may sort, filter and add columns. Leave the ids as they are.",
    ],
)


def write_to_rate(file: Location, run: RunFolder, examples: Sequence[Example], titles: Mapping[str, str]) -> None:
    """Every row has its context, so that sorting loses nothing."""
    refuse_existing(file)
    real = _best_justifications(run, [example.item_id for example in examples])
    rated = {_wording(output.text) for example in examples for output in example.outputs}
    rows = [_HEADER]
    for number, example in enumerate(examples, 1):
        quotes = _quotes(real[example.item_id], example.user_id, rated)
        # Zeros in front, as the cells are text and sort as such.
        context = [str(number).zfill(len(str(len(examples)))), titles.get(example.item_id, example.item_id), quotes]
        rows += [[output.id, *context, output.text, *[""] * len(CRITERIA), ""] for output in example.outputs]
    write_sheet(file, rows, _FORM)


def _best_justifications(run: RunFolder, item_ids: list[str]) -> dict[str, list[dict]]:
    """Holds one shard at a time."""
    best: dict[str, list[dict]] = defaultdict(list)
    for file in (run / "justifications").children():
        table = file.read_table(["item_id", "user_id", "text", "stands_alone", "score"])
        for row in table.filter(pc.field("item_id").isin(item_ids)).to_pylist():
            best[row["item_id"]].append(row)
        for item_id, rows in best.items():
            best[item_id] = heapq.nlargest(_CANDIDATES, rows, key=lambda row: (row["stands_alone"], row["score"]))
    return best


def _quotes(real: list[dict], user_id: str, rated: set[str]) -> str:
    """None is also rated, which would give away a model that quotes. None is the user's, as the target is."""
    by_wording = {_wording(row["text"]): row["text"] for row in real if row["user_id"] != user_id}
    return "\n".join([f"• {text}" for wording, text in by_wording.items() if wording not in rated][:_SHOWN])


def _wording(text: str) -> str:
    return " ".join(lower_tokens(text))
