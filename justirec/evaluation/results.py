"""From the generators' outputs to `metrics.json` and the side-by-side tables."""

import math
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from justirec.evaluation.metrics import aspect_coverage, aspect_metrics, named_aspects, text_metrics
from justirec.evaluation.outputs import gather, test_files
from justirec.generators.names import GENERATORS, JUSTIFICATIONS
from justirec.nn.model_folder import ASPECT_WORDS
from justirec.store.run_folder import RunFolder

# A generator's metrics, and the intervals of those that have one.
Measured = tuple[dict[str, float], dict[str, Any]]

_FILES = {2019: "outputs.parquet", 2018: "outputs-2018.parquet"}
_SHOWN = ("user_id", "item_id", "summary", "title", "text")


def measure(run: RunFolder, name: str) -> Measured:
    written, test = gather(run, name), _test_rows(run, name)
    outputs, targets = written["output"].to_pylist(), test["text"].to_pylist()
    values, intervals = text_metrics(outputs, targets)
    if words := sum(written["words"].to_pylist()):
        values = {"perplexity": math.exp(sum(written["loss"].to_pylist()) / words)} | values
    listed = (run / "aspects.parquet").read_table().to_pylist()
    lexicon = {name for row in listed for name in (row["aspect"], *(row.get("synonyms") or ()))}
    tagged = GENERATORS[name].dataset == JUSTIFICATIONS
    wanted = test["aspects"].to_pylist() if tagged else [named_aspects(target, lexicon) for target in targets]
    more, more_intervals = aspect_metrics(outputs, wanted, lexicon)
    if planned := [(output, plan) for output, plan in zip(outputs, written["plan"].to_pylist(), strict=True) if plan]:
        more["has_planned_aspect"] = sum(bool(named_aspects(output, [plan])) for output, plan in planned) / len(planned)
    if GENERATORS[name].paper == 2018 and run.stage("abae"):
        more |= aspect_coverage(outputs, targets, (run.model("abae") / ASPECT_WORDS).read_json())
    return values | more, intervals | more_intervals


def write_results(run: RunFolder, measured: dict[str, Measured]) -> None:
    sides: dict[int, pa.Table] = {}
    for name in measured:
        paper, written = GENERATORS[name].paper, run.shard("outputs", name).read_table(["voice", "output"])
        if paper not in sides:
            test = _test_rows(run, name)
            shown = test.select(["voice", *(column for column in _SHOWN if column in test.column_names)])
            sides[paper] = shown.rename_columns({"text": "target"})
        outputs = written["output"].take(pc.index_in(sides[paper]["voice"], written["voice"]))
        sides[paper] = sides[paper].append_column(name, outputs)
    for paper, file in _FILES.items():
        (run / file).remove()
        if paper in sides:
            (run / file).write_table(sides[paper].drop_columns("voice"))
    values, intervals = ({name: both[part] for name, both in measured.items()} for part in (0, 1))
    (run / "metrics.json").write_json({"test_rows": len(sides[max(sides)]), "models": values, "intervals": intervals})


def _test_rows(run: RunFolder, name: str) -> pa.Table:
    return pa.concat_tables(file.read_table() for file, _ in test_files(run, name))
