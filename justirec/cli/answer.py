"""The commands that read and answer, and change no run."""

import dataclasses
import json
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from justirec.cli import options as o
from justirec.errors import JustirecError
from justirec.progress import console

if TYPE_CHECKING:
    from justirec.store.run_folder import RunFolder


def inspect(
    file: Annotated[str, Argument(help="A review file, folder or glob.")],
    limit: Annotated[int | None, Option(min=0, help="Stop after this many reviews.")] = None,
    column: o.Columns = None,
    encoding: o.Encoding = None,
) -> None:
    """Print the reviews as they are read, as JSON Lines. The column mapping and the rejects go to stderr."""
    from justirec.readers import ReviewFile, find_files

    printed = 0
    for location in find_files([file]):
        reviews = ReviewFile(location, o.column_mapping(column), encoding)
        console.print(f"{location}: {', '.join(f'{field} <- {name!r}' for field, name in reviews.mapping.items())}")
        for chunk in reviews.chunks():
            for reject in chunk.rejects.to_pylist():
                console.print(f"line {reject['line']} rejected: {reject['reason']}")
            for cause, count in chunk.notes.items():
                console.print(f"left blank: {cause} ({count})")
            for review in chunk.reviews.to_pylist():
                if printed == limit:
                    return
                _print_json(review)
                printed += 1


def justify(
    run: o.Run,
    item: Annotated[list[str] | None, Option(help="An item's id. More may follow it.")] = None,
    more_items: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    user: Annotated[str | None, Option(help="The user's id. Default: nobody in particular.")] = None,
    history: Annotated[list[str] | None, Option(help="A review by the user that the run does not hold.")] = None,
    aspect: Annotated[str | None, Option(help="Answer on this aspect or not at all.")] = None,
    model: Annotated[str | None, Option(help="Which trained generator to use.")] = None,
    seed: o.Seed = 0,
    unchecked: Annotated[bool, Option("--unchecked", help="The generator's own words, true or not.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print what POST /v1/justify would reply.")] = False,
    pairs: Annotated[str | None, Option(help="A file of user_id and item_id, to answer in bulk on Ray.")] = None,
    out: Annotated[str | None, Option(help="The Parquet folder for the answers to --pairs.")] = None,
    *,
    compute: o.Compute,
) -> None:
    """Say why each item suits a user. Starts Ray only for --pairs."""
    from justirec.answers.justifier import Justifier
    from justirec.cli.show import show_answers
    from justirec.generators.names import choose_generator, with_variants
    from justirec.store.run_folder import RunFolder

    if bool(pairs) == bool(item) or (pairs and (not out or user or history or more_items)):
        raise JustirecError("give either --item, with --user, or --pairs with --out")
    if item and more_items and len(item) > 1:
        raise JustirecError("the items' order is unclear; write --item A B C, or --item A --item B --item C")
    folder = RunFolder.open(run, needs="label")
    if pairs and out:
        model = choose_generator(model, with_variants(folder.trained_generators()), required=unchecked)
        options = {"aspect": aspect, "model": model, "seed": seed, "unchecked": unchecked}
        _justify_pairs(folder, pairs, out, options, compute)
        return
    items = [*(item or []), *(more_items or [])]
    justifier = Justifier(folder, only=([user] if user else [], items))
    answers = justifier.justify(user, items, history or (), aspect, model, seed, unchecked)
    if as_json:
        reply = {"answers": [dataclasses.asdict(answer) for answer in answers], "version": justifier.version}
        _print_json(reply)
    else:
        show_answers(folder, answers)


def _justify_pairs(run: "RunFolder", pairs: str, out: str, options: dict, compute: o.Compute) -> None:
    from justirec.answers.bulk import Bulk
    from justirec.readers.pairs import read_pairs
    from justirec.store.lease import sole_writer
    from justirec.workflow.session import Session

    bulk, table = Bulk.to(out, run, **options), read_pairs(pairs)
    with sole_writer(bulk.out):
        if parts := bulk.begin(table):
            with Session(compute, bulk.out, [run / "aspects.parquet"]) as session:
                workers = session.pool()
                from justirec.pipelines.bulk import answer_parts

                answer_parts(bulk, parts, workers)
        bulk.finish()
    print(f"{len(table):,} answers in {bulk.out}")


def expand(
    run: o.Run,
    phrase: Annotated[list[str], Option(help="A few words for the draft to expand. More phrases may follow.")],
    more_phrases: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    user: Annotated[str | None, Option(help="The id of the user to write as.")] = None,
    item: Annotated[str | None, Option(help="The item's id.")] = None,
    title: Annotated[str | None, Option(help="The item's title. Default: the run's for --item.")] = None,
    model: Annotated[str | None, Option(help="Which form of ExpansionNet. Default: the fullest trained.")] = None,
    seed: Annotated[int | None, Option(min=0, max=2**32 - 1, help="Sample the words. Default: the likeliest.")] = None,
) -> None:
    """Expand phrases into a draft review. It is generated, and nothing checks that it is true."""
    from justirec.answers.expander import Expander

    print(Expander.load(run, model).expand([*phrase, *(more_phrases or [])], user, item, title, seed))


def _print_json(value: object) -> None:
    # A narrower encoding would get Python's escapes, which are not JSON's.
    escaped = (sys.stdout.encoding or "utf-8").lower() != "utf-8"
    print(json.dumps(value, ensure_ascii=escaped, default=lambda time: time.isoformat()))
