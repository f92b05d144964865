"""`justirec justify --pairs`"""

from functools import partial

from justirec.answers.bulk import Bulk, Part
from justirec.answers.justifier import Justifier
from justirec.config import Workers
from justirec.pipelines.stages import on_actors
from justirec.progress import Stage


def answer_parts(bulk: Bulk, parts: list[Part], workers: Workers) -> None:
    with Stage("justify", "pairs", sum(len(part.pairs) for part in parts)) as stage:
        for count in on_actors(parts, lambda: partial(bulk.write, Justifier(bulk.run)), workers):
            stage.advance(count)
