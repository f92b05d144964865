"""`justirec annotate ...`"""

from enum import StrEnum
from typing import Annotated

import typer
from typer import Argument, Option

from justirec.cli import options as o
from justirec.errors import JustirecError
from justirec.progress import console

app = typer.Typer(help="Have people label EDUs in spreadsheets, to train a classifier for your own domain.")


class Order(StrEnum):
    RANDOM = "random"
    UNCERTAIN = "uncertain"


@o.command(app)
def export(
    run: o.Run,
    out: Annotated[str, Option(help="A new .xlsx or .csv file.")],
    count: Annotated[int, Option(min=1, max=100_000, help="How many EDUs.")] = 500,
    order: Annotated[Order, Option(help="`uncertain` puts those nearest the run's threshold first.")] = Order.RANDOM,
    seed: o.Seed = 0,
    skip: Annotated[list[str] | None, Option(help="Labels or sheets of earlier rounds. More may follow it.")] = None,
    more_skips: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
) -> None:
    """Write a sheet of EDUs to label. Starts no Ray."""
    from justirec.annotation.selection import select_edus
    from justirec.annotation.sheets import refuse_existing, sheet_format, write_to_label
    from justirec.readers.labels import edu_id, label_rows, label_sources
    from justirec.store.run_folder import RunFolder
    from justirec.store.storage import Location

    if more_skips and not skip:
        raise JustirecError(f"export takes one run; is --skip missing before {more_skips[0]}?")
    folder, file = RunFolder.open(run, needs="label"), Location.of(out)
    sheet_format(file)
    refuse_existing(file)
    earlier = [source for name in (skip or []) + (more_skips or []) for source in label_sources(name)]
    labelled = {row.id for source in earlier for row in label_rows(source) if row.label is not None}
    edus = select_edus(folder, count, order is Order.UNCERTAIN, seed, labelled)
    if not edus:
        raise JustirecError(f"{run} has no {'unlabelled ' if labelled else ''}EDU that passed the rules")
    write_to_label(file, {edu_id(edu): edu for edu in edus})
    print(f"EDUs written to {out}: {len(edus):,}{', which is all that there are' if len(edus) < count else ''}")
    console.print("Give each person a copy. Then: justirec annotate merge SHEET... --out labels.csv")


@o.command(app)
def merge(
    sheets: Annotated[list[str], Argument(help="Filled sheets, one a person: files, folders or globs.")],
    out: Annotated[str, Option(help="The .csv or .xlsx file for the majority's labels.")],
    disagreements: Annotated[str | None, Option(help="A new sheet of the ties, for a further person.")] = None,
) -> None:
    """Report how far people agree, and write the labels to train on."""
    from justirec.annotation.merge import check_outputs, write_labels, write_ties
    from justirec.annotation.report import report
    from justirec.annotation.votes import Sheet, collect_ballots
    from justirec.readers import find_files
    from justirec.readers.labels import check_texts
    from justirec.store.storage import Location

    files, labels_file = find_files(sheets), Location.of(out)
    ties_file = Location.of(disagreements) if disagreements else None
    check_outputs(files, labels_file, ties_file)
    filled = [Sheet.read(file) for file in files]
    ballots = collect_ballots(filled)
    if not ballots:
        raise JustirecError(f"no row of {', '.join(sheets)} has a label yet; fill in the `label` column, and save")
    notice = check_texts(ballot.edu for ballot in ballots)
    ties = [ballot for ballot in ballots if ballot.majority is None]
    decided = [ballot for ballot in ballots if ballot.majority is not None]
    if ties_file:
        write_ties(ties_file, ties)
    if decided:
        write_labels(labels_file, decided)

    print(*report(filled, ballots), sep="\n")
    if ties:
        advice = f"have a further person label {disagreements}" if ties_file else "--disagreements FILE writes them"
        print(f"Ties left out: {len(ties):,}; {advice}")
    if notice:
        console.print(notice)
    if not decided:
        raise JustirecError(f"every EDU is a tie, so nothing was written to {out}")
    good = sum(bool(ballot.majority) for ballot in decided)
    print(f"Labels written to {out}: {good:,} good, {len(decided) - good:,} bad")
    console.print(f"Train on them: justirec train classifier --labels {out} --out DIR")
