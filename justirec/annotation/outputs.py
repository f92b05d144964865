"""The generators' test outputs, under ids that do not tell which model wrote them."""

import random
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa

from justirec.errors import JustirecError
from justirec.store.fingerprints import fingerprint
from justirec.store.run_folder import RunFolder

ID_PREFIX = "out-"  # keeps a spreadsheet from reading the digest as a number
_NOT_MODELS = ("user_id", "item_id", "target")


class Output(NamedTuple):
    id: str
    model: str
    text: str


class Example(NamedTuple):
    user_id: str
    item_id: str
    outputs: list[Output]


def draw_examples(run: RunFolder, models: Sequence[str], count: int, seed: int) -> list[Example]:
    """Only examples that every model answered, so that all are rated on the same. No `models` means all."""
    table = _read(run)
    present = _models(table)
    if unknown := [name for name in models if name not in present]:
        raise JustirecError(f"{run.root} has no justifications by {unknown[0]!r}; choose from {', '.join(present)}")
    table = table.drop_columns([name for name in present if models and name not in models])
    complete = table.select(_models(table)).append_column("row", pa.array(range(len(table)))).drop_null()["row"]
    if not len(complete):
        raise JustirecError(f"no test example of {run.root} has an output by every model; name fewer with --models")
    chance = random.Random(seed)
    rows = chance.sample(complete.to_pylist(), min(count, len(complete)))
    examples = list(_examples(table, rows))
    for example in examples:
        chance.shuffle(example.outputs)
    return examples


def find_outputs(run: RunFolder, ids: Collection[str]) -> dict[str, Output]:
    """Those of the ids that the run's present outputs still have."""
    table = _read(run)
    outputs = (output for example in _examples(table, range(len(table))) for output in example.outputs)
    return {output.id: output for output in outputs if output.id in ids}


def _read(run: RunFolder) -> pa.Table:
    if not (run / "outputs.parquet").exists():
        raise JustirecError(f"{run.root} has no generated justifications; run `justirec evaluate {run.root}`")
    return (run / "outputs.parquet").read_table()


def _models(table: pa.Table) -> list[str]:
    return [name for name in table.column_names if name not in _NOT_MODELS]


def _examples(table: pa.Table, rows: Sequence[int]) -> Iterator[Example]:
    models = _models(table)
    cells = (row for batch in table.take(pa.array(rows, pa.int64())).to_batches(4096) for row in batch.to_pylist())
    for place, row in zip(rows, cells, strict=True):
        pair = row["user_id"], row["item_id"]
        outputs = [Output(_id(place, *pair, name, row[name]), name, row[name] or "") for name in models]
        yield Example(*pair, outputs)


def _id(*parts: object) -> str:
    """Of one output alone, so that a sheet stays valid when other models are trained."""
    return ID_PREFIX + fingerprint(*parts)
