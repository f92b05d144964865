"""`justirec evaluate`: each generator's own output for the test rows, and its metrics. The driver sees only those."""

from collections.abc import Sequence
from functools import partial

from justirec.config import Workers
from justirec.evaluation.outputs import Writer, pieces_to_write
from justirec.evaluation.results import measure, write_results
from justirec.pipelines.stages import on_actors, on_tasks
from justirec.progress import Stage
from justirec.store.run_folder import RunFolder


def evaluate(run: RunFolder, models: Sequence[str], workers: Workers) -> None:
    pieces = [piece for name in models for piece in pieces_to_write(run, name)]
    with Stage("evaluate", "outputs", sum(piece.rows for piece in pieces)) as stage:
        for piece, _ in zip(pieces, on_actors(pieces, partial(Writer, run), workers), strict=True):
            stage.note = piece.generator
            stage.advance(piece.rows)
        stage.note = ""
        measured = dict(zip(models, on_tasks(models, partial(measure, run)), strict=True))
        list(on_tasks([measured], partial(write_results, run)))
