"""The commands that read and answer, and change no run."""

import dataclasses
import json
import sys
from typing import Annotated, Any

from typer import Argument, Option

from justirec.cli import options as o
from justirec.cli import show
from justirec.config import column_mapping
from justirec.errors import JustirecError
from justirec.progress import console


def inspect(
    file: Annotated[str, Argument(help="A review file, folder or glob.")],
    limit: Annotated[int | None, Option(min=0, help="Stop after this many reviews.")] = None,
    column: o.Columns = None,
    encoding: o.Encoding = None,
    rating_scale: o.RatingScale = None,
) -> None:
    """Print the reviews as they are read, as JSON Lines. The column mapping and the rejects go to stderr."""
    from justirec.readers import ReviewFile, find_files

    printed = 0
    for location in find_files([file]):
        reviews = ReviewFile(location, column_mapping(column), encoding, rating_scale)
        console.print(f"{location}: {', '.join(f'{field} <- {name!r}' for field, name in reviews.mapping.items())}")
        for notice in reviews.notices:
            console.print(notice)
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
    need: Annotated[str | None, Option(help='Answer from a point that meets this, such as "quiet room".')] = None,
    avoid: Annotated[list[str] | None, Option(help="A thing, a kind or a diet to say nothing of. Repeatable.")] = None,
    max_chars: Annotated[int | None, Option(min=1, help="The longest sentence to give.")] = None,
    min_support: Annotated[int, Option(min=0, help="The fewest people who must be behind it.")] = 1,
    alternatives: Annotated[int, Option(min=0, help="How many of the next best to give too.")] = 0,
    model: Annotated[str | None, Option(help="A trained generator, in place of the bundled writer.")] = None,
    seed: o.Seed = 0,
    unchecked: Annotated[bool, Option("--unchecked", help="The generator's own words, true or not.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print what POST /v1/justify would reply.")] = False,
    pairs: Annotated[str | None, Option(help="A file of user_id and item_id, to answer in bulk.")] = None,
    out: Annotated[str | None, Option(help="The Parquet folder for the answers to --pairs.")] = None,
    *,
    compute: o.Compute,
) -> None:
    """Say why each item suits a user. Starts Ray only for many --pairs."""
    from justirec.answers.justifier import Justifier

    if bool(pairs) == bool(item) or (pairs and (not out or user or history or more_items)):
        raise JustirecError("give either --item, with --user, or --pairs with --out")
    options: dict[str, Any] = {"aspect": aspect, "need": need, "avoid": avoid or [], "max_chars": max_chars}
    options |= {"min_support": min_support, "alternatives": alternatives}
    options |= {"model": model, "seed": seed, "unchecked": unchecked}
    if pairs and out:
        print(f"{compute.run(run).justify(pairs, out, **options):,} answers in {out}")
        return
    items, justifier = _items(item, more_items), Justifier.load(run)
    answers = justifier.justify(user, items, history or (), **options)
    if as_json:
        _print_json({"answers": list(map(dataclasses.asdict, answers)), "version": justifier.version})
    else:
        show.answers(justifier, answers)


def highlights(
    run: o.Run,
    item: Annotated[list[str] | None, Option(help="An item's id. More may follow it. Default: every item.")] = None,
    more_items: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    count: Annotated[int, Option(min=1, help="The most pros, and the most cons, of an item.")] = 5,
    as_json: Annotated[bool, Option("--json", help="Print what POST /v1/highlights would reply.")] = False,
    out: Annotated[str | None, Option(help="A Parquet folder for every item's, in place of printing them.")] = None,
    *,
    compute: o.Compute,
) -> None:
    """Print items' leading pros and cons, with counts and quotes."""
    from justirec.answers.justifier import Justifier

    if out and (item or more_items):
        raise JustirecError("--out takes every item; leave out --item")
    if out:
        print(f"The highlights of {compute.run(run).highlights(out, count=count):,} items are in {out}")
        return
    justifier = Justifier.load(run)
    items = _items(item, more_items) or justifier.catalogue.item_ids()
    if as_json:
        version, found = justifier.highlights_of(list(items), count)
        _print_json({"highlights": list(map(dataclasses.asdict, found)), "version": version})
        return
    for one in items:
        show.highlights(justifier, justifier.highlights(one, count))


def _items(item: list[str] | None, more: list[str] | None) -> list[str]:
    if item and more and len(item) > 1:
        raise JustirecError("the items' order is unclear; write --item A B C, or --item A --item B --item C")
    return [*(item or []), *(more or [])]


def expand(
    run: o.Run,
    phrase: Annotated[list[str], Option(help="A few words for the draft to expand. More phrases may follow.")],
    more_phrases: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    user: Annotated[str | None, Option(help="For ExpansionNet: the id of the user to write as.")] = None,
    item: Annotated[str | None, Option(help="For ExpansionNet: the item's id.")] = None,
    title: Annotated[str | None, Option(help="For ExpansionNet: the item's title. Default: the run's.")] = None,
    model: Annotated[str | None, Option(help="A trained form of ExpansionNet. Default: the drafter.")] = None,
    seed: Annotated[int | None, Option(min=0, max=2**32 - 1, help="Sample the words. Default: the likeliest.")] = None,
) -> None:
    """Expand phrases into a draft review. It is generated, and nothing checks that it is true."""
    from justirec.answers.expander import Expander

    print(Expander.load(run, model).expand([*phrase, *(more_phrases or [])], user, item, title, seed))


def _print_json(value: object) -> None:
    # A narrower encoding would get Python's escapes, which are not JSON's.
    escaped = (sys.stdout.encoding or "utf-8").lower() != "utf-8"
    print(json.dumps(value, ensure_ascii=escaped, default=lambda time: time.isoformat()))
