"""The files that a merge writes: the majority's labels, and the ties for a further person."""

from collections.abc import Sequence

from justirec.annotation.sheets import (
    LABEL_FORM,
    LABEL_WORDS,
    refuse_existing,
    sheet_format,
    write_sheet,
    write_to_label,
)
from justirec.annotation.votes import Ballot
from justirec.errors import JustirecError
from justirec.readers.formats import naming
from justirec.readers.labels import read_grids
from justirec.store.storage import Location

_MERGED = ["id", "text", "label", "votes"]


def check_outputs(sheets: Sequence[Location], out: Location, ties_out: Location | None) -> None:
    inputs = {str(Location.of(sheet.path) if sheet.is_local else sheet) for sheet in sheets}
    for file in filter(None, [out, ties_out]):
        sheet_format(file)
        if str(file) in inputs:
            raise JustirecError(f"{file} is one of the sheets to merge; write to another file")
    if str(out) == str(ties_out):
        raise JustirecError("--out and --disagreements name the same file")
    if not _is_unedited_merge(_rows_in(out)):
        refuse_existing(out)


def write_ties(file: Location, ties: Sequence[Ballot]) -> None:
    """A sheet that already asks about all of these stays as it is, so that a merge can be repeated."""
    texts_by_id = {tie.edu.id: tie.edu.text for tie in ties}
    if not texts_by_id.keys() <= {cells[0] for cells in _rows_in(file)}:
        write_to_label(file, texts_by_id)


def write_labels(file: Location, decided: Sequence[Ballot]) -> None:
    rows = [_MERGED]
    for ballot in decided:
        votes = [LABEL_WORDS[vote] for vote in ballot.votes if vote is not None]
        rows.append([ballot.edu.id, ballot.edu.text, LABEL_WORDS[bool(ballot.majority)], " ".join(votes)])
    write_sheet(file, rows, LABEL_FORM)


def _is_unedited_merge(rows: list[list[str]]) -> bool:
    """A label that goes against its votes is someone's correction."""
    return rows[:1] == [_MERGED] and all(
        len(cells) == len(_MERGED) and 2 * cells[3].split().count(cells[2]) > len(cells[3].split())
        for cells in rows[1:]
    )


def _rows_in(file: Location) -> list[list[str]]:
    """None at all if the file is missing, or is no spreadsheet."""
    try:
        with naming(file):
            return [list(map(str, cells)) for grid in read_grids(file)[:1] for _, cells in grid]
    except JustirecError:
        return []
