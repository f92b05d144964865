"""`justirec evaluate`: each generator's own output for the test rows, and its metrics."""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

import justirec
from justirec.config import Workers
from justirec.evaluation.outputs import ROWS_A_PIECE, Writer, measure
from justirec.evaluation.report import report
from justirec.generators.names import GENERATORS
from justirec.pipelines.stages import on_actors
from justirec.progress import Stage
from justirec.run_folder import RunFolder, fingerprint

_FILES = {2019: "outputs.parquet", 2018: "outputs-2018.parquet"}
_SHOWN = ("user_id", "item_id", "summary", "title", "text")


def evaluate(run: RunFolder, models: Sequence[str], workers: Workers) -> None:
    _write_outputs(run, models, workers)
    values, intervals, sides = {}, {}, dict[int, pa.Table]()
    for name in models:
        kind, written = GENERATORS[name], run.shard("outputs", name).read_table()
        test = (run.dataset(kind.dataset) / "test").read_table()
        values[name], intervals[name] = measure(run, name, test, written)
        shown = test.select(["voice", *(column for column in _SHOWN if column in test.column_names)])
        side = sides.get(kind.paper, shown.rename_columns({"text": "target"}))
        sides[kind.paper] = side.append_column(
            name, written["output"].take(pc.index_in(side["voice"], written["voice"]))
        )
    for paper, file in _FILES.items():
        (run / file).remove()
        if paper in sides:
            (run / file).write_table(sides[paper].drop_columns("voice"))
    rows = len(sides[max(sides)])
    (run / "metrics.json").write_json({"test_rows": rows, "models": values, "intervals": intervals})
    (run / "report.html").write_bytes(report(run).encode())


def _write_outputs(run: RunFolder, models: Sequence[str], workers: Workers) -> None:
    """Those of an unchanged model are kept."""
    notes = {
        name: fingerprint(justirec.__version__, run.require(GENERATORS[name].weights_of or name)) for name in models
    }
    stale = [name for name in models if run.shard("outputs", name).read_note() != notes[name]]
    files = [(name, file) for name in stale for file in (run.dataset(GENERATORS[name].dataset) / "test").children()]
    sizes = [len(file.read_table(["voice"])) for _, file in files]
    pieces = [
        (name, file.name, first)
        for (name, file), size in zip(files, sizes, strict=True)
        for first in range(0, size, ROWS_A_PIECE)
    ]
    parts: list[pa.Table] = []
    with Stage("evaluate", "outputs", sum(sizes)) as stage:
        for place, part in enumerate(on_actors(pieces, partial(Writer, run), workers)):
            stage.note = name = pieces[place][0]
            stage.advance(len(part))
            parts.append(part)
            if place + 1 == len(pieces) or pieces[place + 1][0] != name:
                run.shard("outputs", name).write_table(pa.concat_tables(parts), notes[name])
                parts = []
        stage.note = ""
