"""Reviews that are a Ray Dataset already: as a stage of it, or as the input of a run."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, TypeGuard, get_args

from pydantic import ValidationError

from justirec.aspects.lexicon import read_lexicon
from justirec.config import Compute, Device, LabelSettings, column_mapping, invalid
from justirec.errors import JustirecError
from justirec.labelling.draft import INCOMING
from justirec.labelling.plan import Method
from justirec.labelling.streaming import Output, RowLabeller
from justirec.labelling.tombstones import Tombstones
from justirec.readers.arrow_rows import arrow_rows, json_lines
from justirec.readers.rating_scales import parse_scale
from justirec.readers.reviews import Reading, converter_for
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location

if TYPE_CHECKING:
    from ray.data import Dataset

Path = str | PathLike[str]


def label_dataset(
    reviews: Dataset,
    output: Output = "justifications",
    *,
    workers: int | None = None,
    device: Device | None = None,
    classifier: Path = "fast",
    segmenter: Path = "fast",
    opinions: Path = "fast",
    threshold: float | None = None,
    lexicon: Path | None = None,
    column: dict[str, str] | None = None,
    rating_scale: str | int | None = None,
) -> Dataset:
    """A lazy Dataset of these reviews' justifications or opinions, with the columns that they have in a run.

    "reviews" gives the cleaned texts that their offsets count in, and "rejects" the rows that are left out. The first
    rows are read at once, to find the columns and the rating scale. The options are those of `Run` and `Run.label`.
    """
    if not is_dataset(reviews):
        raise JustirecError(f"expected a Ray Dataset, but got {reviews!r:.60}; `Run.label` takes files")
    if output not in get_args(Output):
        raise JustirecError(f"output {output!r} is none of {', '.join(get_args(Output))}")
    from justirec.cluster.resources import model_workers
    from justirec.pipelines.labelling import labelled, tables_in

    models = {"classifier": fspath(classifier), "segmenter": fspath(segmenter), "opinions": fspath(opinions)}
    try:
        compute, settings = Compute(workers=workers, device=device), LabelSettings().but(**models, threshold=threshold)
    except ValidationError as error:
        raise invalid(error) from None
    listed = read_lexicon(fspath(lexicon)) if lexicon else None
    method = Method.of(settings, Tombstones(), listed)
    scale = parse_scale(str(rating_scale)) if rating_scale else None
    with closing(tables_in(reviews)) as tables:
        converter, _ = converter_for(arrow_rows(tables), column_mapping(column), scale, {})
    label = RowLabeller(method, Reading("the Dataset", converter), listed, output)
    pool = model_workers(compute.workers, compute.device, share_gpus=True) if label.uses_models else None
    return labelled(reviews, label, pool)


def is_dataset(value: Any) -> TypeGuard[Dataset]:
    """Without importing Ray, which whoever has a Dataset has done."""
    return "ray.data" in sys.modules and isinstance(value, sys.modules["ray.data"].Dataset)


@contextmanager
def as_file(reviews: Dataset, run: RunFolder) -> Iterator[Location]:
    """For the run's writer. The Dataset runs once, to its end, and so never competes with the models for CPUs."""
    from justirec.pipelines.labelling import tables_in

    file = run / INCOMING / "dataset.jsonl"
    try:
        # Only makes its folder: `create` would end by copying the whole on an object store.
        file.write_bytes(b"")
        with file.filesystem.open_output_stream(file.path) as stream:
            for table in tables_in(reviews):
                stream.writelines(map(json_lines, table.to_batches(4096)))
        yield file
    finally:
        file.parent.remove()
