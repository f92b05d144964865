"""Writing answers or highlights into a folder, part by part. A rerun continues it."""

from collections.abc import Callable
from functools import partial

from justirec.answers.bulk import Bulk, Part
from justirec.answers.choosing import WRITER
from justirec.answers.justifier import Justifier
from justirec.answers.request import Options
from justirec.config import Compute
from justirec.generators.names import choose_generator, with_variants
from justirec.readers.pairs import read_pairs
from justirec.store.lease import sole_writer
from justirec.store.run_folder import RunFolder
from justirec.workflow.session import Session
from justirec.workflow.stages import ready_to_answer

# No more parts than this are written sooner here than Ray could start.
_PARTS_IN_PLACE = 10


def answer_pairs(where: str, pairs: str, out: str, options: Options, compute: Compute) -> int:
    run = RunFolder.open(where, needs="label")
    if uses_generator := options.unchecked or options.model not in (None, WRITER):
        choose_generator(options.model, with_variants(run.trained_generators()))
    bulk, table = Bulk.to(out, run, options), read_pairs(pairs)
    _fill(bulk, partial(bulk.begin, table), bulk.write, compute, 0 if uses_generator else _PARTS_IN_PLACE)
    return len(table)


def write_highlights(where: str, out: str, count: int, compute: Compute) -> int:
    bulk = Bulk.to(out, RunFolder.open(where, needs="label"), Options())
    _fill(
        bulk,
        partial(bulk.begin_highlights, count),
        partial(bulk.write_highlights, count),
        compute,
        5 * _PARTS_IN_PLACE,
    )
    return sum(file.count_rows() for file in bulk.out.children() if file.name.startswith("part-"))


def _fill(
    bulk: Bulk,
    begin: Callable[[], list[Part]],
    write: Callable[[Justifier, Part], int],
    compute: Compute,
    in_place: int,
) -> None:
    ready_to_answer(bulk.run, compute)
    with sole_writer(bulk.out), Session(compute, bulk.out, [bulk.run / "manifest.json"]) as session:
        parts = begin()
        if parts and (session.wants_ray or len(parts) > in_place):
            workers = session.pool()
            from justirec.pipelines.bulk import write_parts

            write_parts(bulk.run, parts, write, workers)
        elif parts:
            justifier = Justifier(bulk.run.root)
            for part in parts:
                write(justifier, part)
        bulk.finish()
