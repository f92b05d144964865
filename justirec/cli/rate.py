"""`justirec rate ...`"""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from justirec.cli import options as o
from justirec.errors import JustirecError
from justirec.progress import console

if TYPE_CHECKING:
    from justirec.annotation.ratings import Score

app = typer.Typer(help="Have people rate the generators' outputs blind, as in the 2019 paper's Table 7.")


@o.command(app)
def export(
    run: o.Run,
    out: Annotated[str, Option(help="A new .xlsx or .csv file.")],
    count: Annotated[int, Option(min=1, max=10_000, help="How many test examples. Each has a row a model.")] = 100,
    models: Annotated[str, Option(help="Generators, with commas between. Default: all that were evaluated.")] = "",
    seed: o.Seed = 0,
) -> None:
    """Write a blind sheet of outputs to rate. Starts no Ray."""
    from justirec.annotation.outputs import draw_examples
    from justirec.annotation.rating_sheet import write_to_rate
    from justirec.store.run_folder import RunFolder
    from justirec.store.storage import Location

    folder = RunFolder.open(run, needs="label")
    examples = draw_examples(folder, models.replace(",", " ").split(), count, seed)
    write_to_rate(Location.of(out), folder, examples, folder.titles([example.item_id for example in examples]))
    outputs = sum(len(example.outputs) for example in examples)
    remark = ", which is all that there are" if len(examples) < count else ""
    print(f"Outputs written to {out}: {outputs:,}; examples: {len(examples):,}{remark}")
    console.print(f"Give each person a copy. Then: justirec rate tally {run} SHEET...")


@o.command(app)
def tally(
    run: o.Run,
    sheets: Annotated[list[str], Argument(help="Filled sheets, one a person: files, folders or globs.")],
) -> None:
    """Print each model's mean ratings beside the paper's. Starts no Ray."""
    from justirec.annotation import ratings
    from justirec.evaluation.published import HUMAN_2019 as PAPER
    from justirec.evaluation.tables import ABSENT, Table, beside, caption, to_markdown
    from justirec.readers import find_files
    from justirec.store.run_folder import RunFolder

    scores = ratings.tally(RunFolder.open(run, needs=None), find_files(sheets))
    if not scores:
        raise JustirecError(f"no row of {', '.join(sheets)} has a rating yet; fill in the sheet, and save")
    rows = [
        [model, *(beside(_shown(own[name]) if name in own else ABSENT, PAPER, model, name) for name in PAPER.metrics)]
        for model, own in sorted(scores.items())
    ]
    title = f"{caption(PAPER)}\nMean ± standard error, and the number of ratings"
    print(to_markdown(Table(title, ["Model", *map(str.capitalize, PAPER.metrics)], rows)))


def _shown(score: Score) -> str:
    error = "" if score.standard_error is None else f" ± {score.standard_error:.2f}"
    return f"{score.mean:.2f}{error}, n={score.ratings:,}"
