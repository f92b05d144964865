"""What a merge prints. Names and texts appear as their repr, so that none can steer the terminal."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from justirec.annotation.sheets import LABEL_WORDS
from justirec.annotation.votes import Ballot, Sheet, cohen_kappa, shared_labels


def report(sheets: Sequence[Sheet], ballots: Sequence[Ballot]) -> Iterator[str]:
    for number, sheet in enumerate(sheets, 1):
        good = sum(sheet.labels.values())
        counts = f"{good:,} good, {len(sheet.labels) - good:,} bad, {sheet.blank:,} blank"
        yield f"Sheet {number}, {str(sheet.file)!r}: {counts}"
    labelled = [(number, sheet) for number, sheet in enumerate(sheets, 1) if sheet.labels]
    for (first, one), (second, other) in combinations(labelled, 2):
        yield f"Cohen's kappa of sheets {first} and {second}: {_agreement(shared_labels(one, other))}"
    if disputed := [ballot for ballot in ballots if ballot.is_disputed]:
        yield f"Disagreements, with each sheet's label: {len(disputed):,}"
    for ballot in disputed:
        votes = " ".join(f"{'-' if vote is None else LABEL_WORDS[vote]:<4}" for vote in ballot.votes)
        verdict = "tie" if ballot.majority is None else LABEL_WORDS[ballot.majority]
        yield f"  {votes} -> {verdict:<4}  {ballot.edu.text!r}"


def _agreement(pairs: Sequence[tuple[bool, bool]]) -> str:
    if not pairs:
        return "undefined, as no EDU has a label in both"
    kappa = cohen_kappa(pairs)
    value = f"undefined, as both chose only {LABEL_WORDS[pairs[0][0]]}" if kappa is None else f"{kappa:.3f}"
    return f"{value} (they agree on {sum(first == second for first, second in pairs):,} of {len(pairs):,})"
