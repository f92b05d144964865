"""Writing spreadsheets in which every cell stays text. `justirec.readers` reads them back."""

import csv
import io
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

import xlsxwriter

from justirec.errors import JustirecError
from justirec.readers.labels import TEXT_MARK
from justirec.store.storage import Location

TO_LABEL = ["id", "text", "label", "note"]
LABEL_WORDS = {True: "good", False: "bad"}

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_GUIDELINES = [
    "Each row is a clause from a review. Could it be shown, as it is, as the reason for a recommendation?",
    "Choose good if it praises something specific about the item and makes sense alone.",
    '    "The quality of the material is great"      "Appetizers and pasta are excellent here"',
    "Choose bad if it is vague, a fragment, a complaint, a story, or about the reviewer. Praise alone is not enough.",
    '    "It was really great"      "when the box finally arrived"      "The zip broke in a week"',
    "Leave the label blank if you cannot decide, and say why in the note.",
    "Work alone, in a copy of your own. You may sort, filter and add columns. Leave the ids and texts as they are.",
]

Rows = Sequence[Sequence[str]]


class Form(NamedTuple):
    """How a workbook looks."""

    worksheet: str
    column_widths: Sequence[int]
    choices: dict[str, Sequence[str | int]]  # the drop-down of each column to fill in
    guidelines: Sequence[str]


LABEL_FORM = Form("EDUs", [19, 90, 10, 40], {"label": list(LABEL_WORDS.values())}, _GUIDELINES)


def sheet_format(file: Location) -> str:
    suffix = PurePath(file.name).suffix.lower()
    if suffix not in (".xlsx", *_DELIMITERS):
        raise JustirecError(f"{file} should end in .xlsx, .csv or .tsv")
    return suffix


def refuse_existing(file: Location) -> None:
    if file.exists():
        raise JustirecError(f"{file} exists and may hold someone's work; choose another name")


def write_to_label(file: Location, texts_by_id: dict[str, str]) -> None:
    """No score and no earlier vote is shown, since either would sway the reader."""
    refuse_existing(file)
    write_sheet(file, [TO_LABEL, *([known_as, text, "", ""] for known_as, text in texts_by_id.items())], LABEL_FORM)


def write_sheet(file: Location, rows: Rows, form: Form) -> None:
    suffix = sheet_format(file)
    file.write_bytes(_workbook(rows, form) if suffix == ".xlsx" else _delimited(rows, _DELIMITERS[suffix]))


def _delimited(rows: Rows, delimiter: str) -> bytes:
    text = io.StringIO()
    marked = ([TEXT_MARK + cell if cell.lstrip().startswith(_FORMULA_STARTS) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter=delimiter).writerows(marked)
    # Without the BOM, Excel reads the file in the system's code page.
    return text.getvalue().encode("utf-8-sig")


def _workbook(rows: Rows, form: Form) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet(form.worksheet), book.add_format({"bold": True})
        # The quote prefix keeps a cell text even after someone clicks into it.
        plain = book.add_format({"quote_prefix": True, "text_wrap": True, "valign": "top"})
        for column, width in enumerate(form.column_widths):
            sheet.set_column(column, column, width)
        for line, row in enumerate(rows):
            for column, cell in enumerate(row):
                if cell:
                    # XlsxWriter would copy "<r>...</r>" into the file as XML.
                    text = TEXT_MARK + cell if cell.startswith("<r>") else cell
                    sheet.write_string(line, column, text, plain if line else bold)
        last = len(rows) - 1
        for name, choices in form.choices.items():
            column = rows[0].index(name)
            sheet.data_validation(1, column, last, column, {"validate": "list", "source": list(choices)})
        sheet.autofilter(0, 0, last, len(rows[0]) - 1)
        sheet.freeze_panes(1, 0)
        book.add_worksheet("Guidelines").write_column(0, 0, form.guidelines)
    return content.getvalue()
