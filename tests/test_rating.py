import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pytest
from python_calamine import load_workbook
from test_annotation import COMMAND, load, save

from justirec.errors import JustirecError
from justirec.store import schemas
from justirec.store.run_folder import RunFolder

ROWS = 12
OUTPUTS = {
    "user_id": [f"u{row}" for row in range(ROWS)],
    "item_id": ["pan", "lid"] * (ROWS // 2),
    "target": ["The target is secret."] * ROWS,
    "lexrank": ["It heats evenly."] * ROWS,
    "ref2seq": [f'=1+{row}, a 12" café; pan' for row in range(ROWS)],
    "acmlm": [None, *(f"Fine 🍜 {row}" for row in range(1, ROWS))],
}
RATING_BY_START = {"I": 2, "=": 4, "F": 5}


def rate(*arguments):
    COMMAND.main(["rate", *map(str, arguments)], standalone_mode=False)


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = RunFolder.to_write("run")
    real = [("x", "and it heats evenly"), ("u2", "Mine is light"), ("y", 'The 12" base is thick'), ("z", "It is cheap")]
    for shard, (user, text) in enumerate(real):
        row = {"user_id": user, "item_id": "pan", "text": text, "score": 1 - shard / 10, "stands_alone": True}
        run.shard("justifications", str(shard)).write_table(pa.Table.from_pylist([row], schemas.JUSTIFICATIONS))
    run.shard("items", "0").write_table(pa.table({"item_id": ["pan"], "title": ["@Steel pan"]}))
    (run / "outputs.parquet").write_table(pa.table(OUTPUTS))
    run.finish("label", "digest")
    return run


def exported(*options, name="sheet.csv"):
    rate("export", "run", "--out", name, *options)
    return load(name)


def filled(*options):
    header, *rows = exported(*options)
    return [header, *([*row[:5], RATING_BY_START[row[4].lstrip("'")[0]], 3, "", ""] for row in rows)]


def tallied(capsys, *sheets):
    capsys.readouterr()
    rate("tally", "run", *sheets)
    lines = [line.strip("| ").split("|") for line in capsys.readouterr().out.splitlines() if line.startswith("|")]
    return {model.strip(): list(map(str.strip, cells)) for model, *cells in lines[2:]}


def test_a_sheet_is_blind():
    _, *rows = exported()
    assert len(rows) == len({row[0] for row in rows}) == 3 * (ROWS - 1)
    assert not re.search("lexrank|ref2seq|acmlm|secret", Path("sheet.csv").read_text(encoding="utf-8"))
    assert {place % 3 for place, row in enumerate(rows) if row[4] == "It heats evenly."} == {0, 1, 2}


def test_context_holds_neither_an_output_nor_the_users_own_words():
    context = {row[4][4:6]: row[2:4] for row in exported() if row[4].startswith("'=")}
    assert context["4,"] == ["'@Steel pan", '• Mine is light\n• The 12" base is thick\n• It is cheap']
    assert context["2,"][1] == '• The 12" base is thick\n• It is cheap'
    assert context["1,"] == ["lid", ""]


def test_the_seed_and_the_options_decide_the_sheet():
    first = exported("--count", 4, "--models", "ref2seq,lexrank", name="a.csv")
    assert len(first) == 9
    assert first == exported("--count", 4, "--models", "lexrank, ref2seq", name="b.csv")
    assert first != exported("--count", 4, "--models", "ref2seq,lexrank", "--seed", 1, name="c.csv")


def test_a_workbook_has_drop_downs_and_no_formula():
    rate("export", "run", "--out", "sheet.xlsx")
    assert load_workbook("sheet.xlsx").sheet_names == ["Ratings", "Guidelines"]
    cells = zipfile.ZipFile("sheet.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in cells
    assert cells.count(b'"1,2,3,4,5"') == 3
    with pytest.raises(JustirecError, match="has a rating yet"):
        rate("tally", "run", "sheet.xlsx")


def test_export_refuses(run):
    Path("mine.csv").write_text("work")
    with pytest.raises(JustirecError, match="someone's work"):
        rate("export", "run", "--out", "mine.csv")
    assert Path("mine.csv").read_text() == "work"
    with pytest.raises(JustirecError, match="'target'; choose from lexrank, ref2seq, acmlm"):
        exported("--models", "target")
    (run / "outputs.parquet").write_table(pa.table(OUTPUTS).slice(0, 1))
    with pytest.raises(JustirecError, match="name fewer"):
        exported()
    (run / "outputs.parquet").remove()
    with pytest.raises(JustirecError, match="justirec evaluate"):
        exported()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.xlsx", {}),
        ("a.csv", {}),
        ("a.csv", {"encoding": "cp1252", "delimiter": ";"}),
        ("a.txt", {"encoding": "utf-16", "delimiter": "\t"}),
    ],
)
def test_tally_recovers_the_models_from_sheets_as_spreadsheets_save_them(capsys, name, options):
    header, *rows = filled()
    moved = [["Seen", *map(str.title, reversed(header))], *([1, *reversed(row)] for row in sorted(rows))]
    assert tallied(capsys, save(name, [["Round one"], [], *moved, ["the end"]], **options)) == {
        "acmlm": ["5.00 ± 0.00, n=11 (3.23)", "3.00 ± 0.00, n=11 (3.29)", "- (3.42)"],
        "lexrank": ["2.00 ± 0.00, n=11", "3.00 ± 0.00, n=11", "-"],
        "ref2seq": ["4.00 ± 0.00, n=11 (3.87)", "3.00 ± 0.00, n=11 (3.13)", "- (2.96)"],
    }


def test_ratings_of_one_output_are_averaged_first(capsys):
    header, one, two = exported("--models", "lexrank", "--count", 2)
    save("a.csv", [header, [*one[:5], 1, "3,5", "", ""], [*two[:5], "4/5", "", "", ""]])
    save("b.csv", [header, [*one[:5], 3, "", "", ""]])
    assert tallied(capsys, "a.csv", "b.csv") == {"lexrank": ["3.00 ± 1.00, n=3", "3.50, n=1", "-"]}


@pytest.mark.parametrize("rating", [0, 6, -1, "good", "nan", "inf", True, "4-5"])
def test_a_rating_off_the_scale_names_its_line(rating):
    rows = filled()
    rows[2][6] = rating
    with pytest.raises(JustirecError, match=r"a\.xlsx: line 3: the informativeness .* is not a rating"):
        rate("tally", "run", save("a.xlsx", rows))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda header, a, b: [header, a, [*a[:5], 1, 1, 1, ""]], "line 3: the output of line 2 again"),
        (lambda header, a, b: [header, a, ["", *b[1:]]], "line 3: ratings without an id"),
        (lambda header, a, b: [header, [a[0], *b[1:]], [b[0], *a[1:]]], "line 2: the justification belongs to another"),
        (lambda header, a, b: [[*header[:8], "relevance (B)"], a], "the relevance could be in"),
        (lambda header, a, b: [a, b], "line 2: no header above it"),
        (lambda header, a, b: [header], "no row has an id"),
    ],
)
def test_an_unclear_sheet_is_refused(spoil, message):
    with pytest.raises(JustirecError, match=rf"a\.xlsx: {message}"):
        rate("tally", "run", save("a.xlsx", spoil(*filled()[:3])))


def test_a_sheet_outlives_a_new_model_but_not_a_changed_output(run, capsys):
    sheet = save("a.csv", filled())
    before = tallied(capsys, sheet)
    (run / "outputs.parquet").write_table(pa.table({"item-rand": OUTPUTS["lexrank"]} | OUTPUTS))
    assert tallied(capsys, sheet) == before
    (run / "outputs.parquet").write_table(pa.table(OUTPUTS | {"ref2seq": ["Other words."] * ROWS}))
    with pytest.raises(JustirecError, match=r"a\.csv: line \d+: .*11 of 33 rows.*outputs have changed"):
        rate("tally", "run", sheet)


def test_rating_imports_neither_ray_nor_torch():
    save("a.csv", filled())
    code = "import sys; sys.modules.update(ray=None, torch=None); from justirec.cli.rate import export, tally; "
    subprocess.run([sys.executable, "-c", f"{code} export('run', 'b.csv'); tally('run', ['a.csv'])"], check=True)
