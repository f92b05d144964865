"""Several people's labels for the same EDUs: how far they agree, and what the majority says."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from justirec.errors import JustirecError
from justirec.readers.labels import LabelRow, label_rows
from justirec.store.storage import Location


@dataclass(frozen=True)
class Sheet:
    """One person's work."""

    file: Location
    rows: list[LabelRow]
    labels: dict[str, bool]  # by id

    @classmethod
    def read(cls, file: Location) -> Self:
        rows = label_rows(file)
        labels: dict[str, bool] = {}
        for row in rows:
            if row.label is not None and labels.setdefault(row.id, row.label) != row.label:
                first = next(other.line for other in rows if other.id == row.id and other.label is not None)
                raise JustirecError(
                    f"{file}: line {row.line}: the EDU of line {first} again, with the other label; "
                    "give each person a file of their own"
                )
        return cls(file, rows, labels)

    @property
    def blank(self) -> int:
        return len({row.id for row in self.rows}) - len(self.labels)


@dataclass(frozen=True)
class Ballot:
    """One EDU, and each sheet's label for it, if any."""

    edu: LabelRow
    votes: list[bool | None]

    @property
    def is_disputed(self) -> bool:
        return True in self.votes and False in self.votes

    @property
    def majority(self) -> bool | None:
        good, bad = self.votes.count(True), self.votes.count(False)
        return None if good == bad else good > bad


def collect_ballots(sheets: Sequence[Sheet]) -> list[Ballot]:
    """Each EDU that someone labelled. Its text comes from a sheet that has it intact, even in a blank row."""
    edus: dict[str, LabelRow] = {}
    for row in (row for sheet in sheets for row in sheet.rows):
        if row.id not in edus or row.is_intact:
            edus[row.id] = row
    ballots = (Ballot(edu, [sheet.labels.get(edu.id) for sheet in sheets]) for edu in edus.values())
    return [ballot for ballot in ballots if any(vote is not None for vote in ballot.votes)]


def shared_labels(one: Sheet, other: Sheet) -> list[tuple[bool, bool]]:
    return [(label, other.labels[known_as]) for known_as, label in one.labels.items() if known_as in other.labels]


def cohen_kappa(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    """Cohen 1960. None where chance alone gives full agreement: both gave one and the same label throughout."""
    total, first_good, second_good = len(pairs), sum(first for first, _ in pairs), sum(second for _, second in pairs)
    # Both shares are scaled by total squared, so that they stay whole numbers.
    observed = total * sum(first == second for first, second in pairs)
    by_chance = first_good * second_good + (total - first_good) * (total - second_good)
    return (observed - by_chance) / (total**2 - by_chance) if by_chance < total**2 else None
