"""`justirec evaluate`: each generator's own output for the test rows, and its metrics."""

from collections.abc import Callable, Sequence
from functools import partial

import pyarrow as pa

from justirec.config import Workers
from justirec.evaluation.metrics import text_metrics
from justirec.evaluation.report import report
from justirec.pipelines.stages import on_actors
from justirec.progress import Stage
from justirec.run_folder import RunFolder
from justirec.storage import Location

_ROWS_A_PIECE = 256

Piece = tuple[Location, int]  # a file of test rows, and the first row to take


def evaluate(run: RunFolder, models: Sequence[str], workers: Workers) -> None:
    files = (run / "dataset" / "test").children()
    pieces = [(file, first) for file in files for first in range(0, len(file.read_table(["voice"])), _ROWS_A_PIECE)]
    outputs = (run / "dataset" / "test").read_table(["user_id", "item_id", "text"]).rename_columns({"text": "target"})
    metrics = {}
    for name in models:
        written: list[str] = []
        with Stage("evaluate", f"{name} outputs", len(outputs)) as stage:
            for sentences in on_actors(pieces, partial(_load_writer, run.model(name)), workers):
                written += sentences
                stage.advance(len(sentences))
        metrics[name] = text_metrics(written, outputs["target"].to_pylist())
        outputs = outputs.append_column(name, pa.array(written))
    (run / "outputs.parquet").write_table(outputs)
    (run / "metrics.json").write_json({"test_rows": len(outputs), "models": metrics})
    (run / "report.html").write_bytes(report(run, metrics, outputs).encode())


def _load_writer(folder: Location) -> Callable[[Piece], list[str]]:
    from justirec.generators.generator import Generator

    generator = Generator.load(folder)
    return lambda piece: [
        beam[0] for beam in generator.candidates(piece[0].read_table().slice(piece[1], _ROWS_A_PIECE))
    ]
