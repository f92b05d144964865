"""Answers and highlights in bulk."""

from collections.abc import Callable
from functools import partial

from justirec.answers.bulk import Part
from justirec.answers.justifier import Justifier
from justirec.config import Workers
from justirec.pipelines.stages import on_actors
from justirec.progress import Stage
from justirec.store.run_folder import RunFolder


def write_parts(run: RunFolder, parts: list[Part], write: Callable[[Justifier, Part], int], workers: Workers) -> None:
    with Stage("answer", "rows") as stage:
        for done, count in enumerate(on_actors(parts, lambda: partial(write, Justifier(run.root)), workers), 1):
            stage.advance(count, done / len(parts))
