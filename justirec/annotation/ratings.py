"""Filled rating sheets: reading them, and each model's mean."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from justirec.annotation.outputs import ID_PREFIX, Output, find_outputs
from justirec.annotation.rating_sheet import CRITERIA, SCALE
from justirec.errors import JustirecError
from justirec.readers.columns import Fields
from justirec.readers.formats import naming, open_rows
from justirec.readers.labels import TEXT_MARK
from justirec.readers.rows import Reason, Row
from justirec.readers.values import to_number
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location

_FIELDS = Fields({name: name for name in ("id", "justification", *CRITERIA)})


class Rated(NamedTuple):
    """One row of a sheet."""

    line: int
    id: str
    text: str
    ratings: dict[str, float]  # by criterion, without the blanks


class Score(NamedTuple):
    mean: float
    standard_error: float | None  # None with a single output
    ratings: int


def tally(run: RunFolder, files: Sequence[Location]) -> dict[str, dict[str, Score]]:
    """By model and criterion."""
    sheets = [read_ratings(file) for file in files]
    outputs = find_outputs(run, {row.id for rows in sheets for row in rows})
    given: dict[str, dict[str, dict[str, list[float]]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for file, rows in zip(files, sheets, strict=True):
        with naming(file):
            _check_against(run, outputs, rows)
        for row in rows:
            for criterion, rating in row.ratings.items():
                given[outputs[row.id].model][criterion][row.id].append(rating)
    return {
        model: {criterion: _score(list(by_output.values())) for criterion, by_output in criteria.items()}
        for model, criteria in given.items()
    }


def read_ratings(file: Location) -> list[Rated]:
    rows: dict[str, Rated] = {}
    with open_rows(file, _FIELDS.weigher(), None) as (stream, _):
        for row in _rated_rows(stream):
            first = rows.setdefault(row.id, row)
            if any(first.ratings.setdefault(name, rating) != rating for name, rating in row.ratings.items()):
                raise JustirecError(
                    f"line {row.line}: the output of line {first.line} again, with another rating; "
                    "give each person a file of their own"
                )
        if not rows:
            raise JustirecError("no row has an id from `justirec rate export`")
    return list(rows.values())


def _rated_rows(stream: Iterator[Row]) -> Iterator[Rated]:
    for line, fields, raw in stream:
        if isinstance(fields, Reason):
            if ID_PREFIX in raw.lower():
                raise JustirecError(f"line {line}: {fields.value}; give every column a name, and save again")
            continue
        cells = {field: _cell(line, fields, field) for field in _FIELDS.synonyms}
        ratings = {name: rating for name in CRITERIA if (rating := _rating(line, name, cells[name])) is not None}
        known_as = str(cells["id"]).strip().lower()
        if known_as.startswith(ID_PREFIX):
            yield Rated(line, known_as, str(cells["justification"]), ratings)
        elif ratings:
            raise JustirecError(f"line {line}: ratings without an id; put the id back, or delete the row")


def _cell(line: int, fields: dict[str, Any], field: str) -> Any:
    found = _FIELDS.candidates(field, fields)
    if len(found) > 1:
        raise JustirecError(f"the {field} could be in {' or '.join(map(repr, found))}; keep one a file")
    if not found:
        raise JustirecError(f"line {line}: no header above it names the column `{field}`; put that back")
    return fields[found[0]]


def _rating(line: int, criterion: str, cell: Any) -> float | None:
    with suppress(ValueError):
        if (rating := to_number(cell)) is None or SCALE[0] <= rating <= SCALE[-1]:
            return rating
    raise JustirecError(
        f"line {line}: the {criterion} {str(cell)[:60]!r} is not a rating; use {SCALE[0]} to {SCALE[-1]}, "
        "or leave it blank"
    )


def _check_against(run: RunFolder, outputs: Mapping[str, Output], rows: Sequence[Rated]) -> None:
    if unknown := [row for row in rows if row.id not in outputs]:
        raise JustirecError(
            f"line {unknown[0].line}: {run.root} has no output with this id ({len(unknown):,} of {len(rows):,} rows); "
            "its outputs have changed since the export, or the sheet is another run's"
        )
    # A text that an encoding has altered does no harm. One that is another row's does.
    texts = {_unmarked(output.text) for output in outputs.values()} - {""}
    for row in rows:
        if _unmarked(row.text) != _unmarked(outputs[row.id].text) and _unmarked(row.text) in texts:
            raise JustirecError(
                f"line {row.line}: the justification belongs to another row's id; were only some columns sorted?"
            )


def _unmarked(text: str) -> str:
    return text.strip().lstrip(TEXT_MARK)


def _score(by_output: Sequence[Sequence[float]]) -> Score:
    """Ratings of one output are not independent, so they are averaged first."""
    means = [statistics.fmean(ratings) for ratings in by_output]
    error = statistics.stdev(means) / len(means) ** 0.5 if len(means) > 1 else None
    return Score(statistics.fmean(means), error, sum(map(len, by_output)))
