import csv
import subprocess
import sys
import unicodedata
import zipfile
from pathlib import Path

import pyarrow as pa
import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st
from python_calamine import load_workbook
from typer.main import get_command

from justirec.annotation.votes import cohen_kappa
from justirec.cli.main import app
from justirec.errors import JustirecError
from justirec.readers import read_labels
from justirec.readers.labels import edu_id
from justirec.store import schemas
from justirec.store.run_folder import RunFolder

EDUS = [
    "=1+1 is a great deal",
    "+ sturdy, good, light",
    "- the café’s crêpes are thin",
    '@home the 12" pan is "fine"; really',
    "'=already marked, 1, no",
    "the broth is rich 🍜",
    "the lid says &amp; <b>fits</b>",
    "<r>not & markup</r>",
]
HEADER = ["id", "text", "label", "note"]
COMMAND = get_command(app)


def make_run(folder, shards):
    """Each shard is a list of (EDU, score)."""
    run = RunFolder.to_write(folder)
    for number, scored in enumerate(shards):
        reviews = [{"review_id": "r", "text": f"I came. {edu} Bye."} for edu, _ in scored]
        scores = [
            {"review_id": "r", "row": row, "start": 8, "end": 8 + len(edu), "score": score}
            for row, (edu, score) in enumerate(scored)
        ]
        run.shard("reviews", str(number)).write_table(pa.Table.from_pylist(reviews, schemas.REVIEWS))
        run.shard("scores", str(number)).write_table(pa.Table.from_pylist(scores, schemas.SCORES))
    run.finish("label", "digest", settings={"threshold": 0.42})
    return folder


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    scored = [(edu, place / 10) for place, edu in enumerate(EDUS)]
    return make_run(tmp_path_factory.mktemp("run"), [scored[:5] + scored[:2], [], scored[3:]])


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def annotate(*arguments):
    """The real command, without the second that a new process costs."""
    COMMAND.main(["annotate", *map(str, arguments)], standalone_mode=False)


def load(path):
    if str(path).endswith(".xlsx"):
        return load_workbook(str(path)).get_sheet_by_name("EDUs", load_merged_cells=False).to_python()
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="\t" if str(path).endswith(".tsv") else ","))


def save(path, rows, encoding="utf-8-sig", delimiter=","):
    if str(path).endswith(".xlsx"):
        with xlsxwriter.Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
            book.add_worksheet("Summary").write_row(0, 0, ["good", 12])
            sheet = book.add_worksheet()
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    else:
        with Path(path).open("w", encoding=encoding, errors="replace", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def filled(labels, edus=EDUS):
    return [HEADER, *([edu_id(edu), edu, label, ""] for edu, label in zip(edus, labels, strict=False))]


def labels_in(path):
    return {row["text"]: row["label"] for row in read_labels(path).to_pylist()}


def ids_in(path):
    return [row[0] for row in load(path)[1:]]


def test_the_whole_loop(shell, run):
    assert "8, which is all" in shell("annotate", "export", run, "--out", "sheet.xlsx").stdout
    assert sorted(ids_in("sheet.xlsx")) == sorted(map(edu_id, EDUS))
    edus = [*EDUS[:3], "clear \x1b[2J\x9b the screen", *EDUS[4:]]
    save("a.csv", filled(["good", "good", "bad", "bad", "good", "", "bad", ""], edus))
    save("b.csv", filled(["good", "bad", "bad", "good", "good", "good", "bad", ""], edus))
    said = shell("annotate", "merge", "a.csv", "b.csv", "--out", "labels.csv", "--disagreements", "ties.csv").stdout
    assert "a.csv': 3 good, 3 bad, 2 blank" in said
    assert "kappa of sheets 1 and 2: 0.333 (they agree on 4 of 6)" in said
    assert f"good bad  -> tie   {EDUS[1]!r}" in said
    assert said.replace("\n", "").isprintable()
    assert len(labels_in("labels.csv")) == 5

    header, *ties = load("ties.csv")
    assert [row[2:] for row in ties] == [["", ""]] * 2
    save("c.csv", [header, *([*row[:2], "bad", ""] for row in ties)])
    annotate("merge", "a.csv", "b.csv", "c.csv", "--out", "labels.csv")
    assert labels_in("labels.csv") == dict(zip(edus, [True, False, False, False, True, True, False], strict=False))
    assert "may hold someone's work" in shell.refusal("annotate", "export", run, "--out", "a.csv")


def test_export_imports_neither_ray_nor_torch(run):
    code = "import sys; sys.modules.update(ray=None, torch=None); from justirec.cli.main import main; main()"
    subprocess.run([sys.executable, "-c", code, "annotate", "export", run, "--out", "sheet.csv"], check=True)


def test_uncertain_starts_nearest_the_threshold(run, tmp_path):
    (tmp_path / "config.yaml").write_text("order: uncertain\ncount: 4\n")
    annotate("export", run, "--out", "sheet.csv", "--config", "config.yaml")
    assert ids_in("sheet.csv") == [edu_id(EDUS[place]) for place in (4, 5, 3, 6)]


def test_random_follows_the_seed(run):
    for name, seed in [("a.csv", 1), ("b.xlsx", 1), ("c.csv", 2)]:
        annotate("export", run, "--out", name, "--count", 5, "--seed", seed)
    assert ids_in("a.csv") == ids_in("b.xlsx") != ids_in("c.csv")
    assert len(set(ids_in("a.csv"))) == 5


def test_skip_leaves_out_what_has_a_label(run):
    save("a.csv", filled(["good", "", "bad"]))
    save("plain.csv", [[EDUS[5], "True"]])
    annotate("export", run, "--out", "next.csv", "--skip", "a.csv", "plain.csv")
    assert set(ids_in("next.csv")) == {edu_id(EDUS[place]) for place in (1, 3, 4, 6, 7)}
    with pytest.raises(JustirecError, match="no unlabelled EDU"):
        annotate("export", run, "--out", "none.csv", "--skip", save("all.csv", filled("y" * 8)))


def test_a_sheet_holds_no_formula_and_no_score(run, tmp_path):
    annotate("export", run, "--out", "sheet.csv")
    annotate("export", run, "--out", "sheet.xlsx")
    assert (tmp_path / "sheet.csv").read_bytes().startswith(b"\xef\xbb\xbfid,text,label,note\r\n")
    assert all(row[1][0] not in "=+-@" and row[2:] == ["", ""] for row in load("sheet.csv")[1:])
    assert set(EDUS[:-1]) < {row[1] for row in load("sheet.xlsx")}
    assert load_workbook("sheet.xlsx").sheet_names == ["EDUs", "Guidelines"]
    cells = zipfile.ZipFile("sheet.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in cells
    assert b'"good,bad"' in cells


@pytest.mark.parametrize(
    ("name", "options", "good", "bad"),
    [
        ("a.xlsx", {}, True, False),
        ("a.xlsx", {}, 1, 0),
        ("a.csv", {"encoding": "utf-8"}, " Good ", "BAD"),
        ("a.csv", {"delimiter": ";"}, "WAHR", "FALSCH"),
        ("a.csv", {"encoding": "cp1252", "delimiter": ";"}, "y", "N"),
        ("a.txt", {"encoding": "utf-16", "delimiter": "\t"}, "TRUE", "FALSE"),
    ],
)
def test_sheets_as_spreadsheets_save_them(run, capsys, name, options, good, bad):
    annotate("export", run, "--out", "sheet.csv")
    labels = dict(zip(map(edu_id, EDUS), [good, bad, good, bad, good, bad, " ", good], strict=True))
    rows = [[1, labels[known_as], text, known_as, "hm,\nno"] for known_as, text, *_ in sorted(load("sheet.csv")[1:])]
    save(name, [["Round one"], [], ["Seen", "Label ", "Text", "ID", ""], *rows, ["the end"]], **options)
    annotate("merge", name, "sheet.csv", "--out", "labels.csv")
    assert labels_in("labels.csv") == {edu: place in (0, 2, 4, 7) for place, edu in enumerate(EDUS) if place != 6}
    assert "4 good, 3 bad, 1 blank" in capsys.readouterr().out


def test_a_partly_filled_sheet_is_a_label_file():
    # Split at commas, more rows would seem to hold a label than at semicolons.
    edus = [f"pan {number} is cheap, good, light" for number in range(60)]
    assert labels_in(save("a.csv", filled([""] * 59 + ["good"], edus), delimiter=";")) == {edus[-1]: True}
    with pytest.raises(JustirecError, match="no row has a label yet"):
        read_labels(save("b.csv", filled(["", ""])))


def test_decomposed_accents_are_restored():
    rows = [HEADER, [edu_id(EDUS[2]), unicodedata.normalize("NFD", EDUS[2]), "good", ""]]
    assert labels_in(save("a.csv", rows)) == {EDUS[2]: True}


def test_an_altered_text_with_no_intact_copy_is_reported(capsys):
    save("a.csv", filled("yn", EDUS[4:]), encoding="cp1252")
    with pytest.warns(UserWarning, match="changed after export.*1, first at line 3"):
        assert "the broth is rich ?" in labels_in("a.csv")
    annotate("merge", "a.csv", "--out", "labels.csv")
    assert "first at line 3" in capsys.readouterr().err


ONE, TWO = (edu_id(edu) for edu in EDUS[:2])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (filled(["good", "maybe\x1b"]), r"line 3: 'maybe\\x1b' is not a label"),
        ([*filled("yn"), [ONE, EDUS[0], "n", ""]], "line 4: the EDU of line 2 again"),
        ([HEADER, [ONE, EDUS[1], "y", ""], [TWO, EDUS[0], "n", ""]], "line 2: the text belongs to another row"),
        ([HEADER, [ONE, "#NAME?", "y", ""]], "line 2: the text is lost"),
        (filled("yn")[1:], "line 1: no header above it"),
        ([*filled("yn")[1:], HEADER], "line 1: no header above it"),
        ([["id", "text", "label (A)", "label (B)"], [ONE, EDUS[0], "y", "n"]], "line 1: the labels could be in"),
    ],
)
def test_an_unclear_sheet_names_its_line(tmp_path, rows, message):
    with pytest.raises(JustirecError, match=rf"a\.csv: {message}"):
        annotate("merge", save("a.csv", rows), "--out", "labels.csv")
    assert not (tmp_path / "labels.csv").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "./a.csv"], "one of the sheets"),
        (["--out", "link.csv"], "one of the sheets"),
        (["--out", "c.csv"], "someone's work"),
        (["--out", "corrected.csv"], "someone's work"),
        (["--out", "binary.xlsx"], "someone's work"),
        (["--out", "new.json"], "should end in"),
        (["--out", "new.csv", "--disagreements", "b.csv"], "one of the sheets"),
        (["--out", "new.csv", "--disagreements", "c.csv"], "someone's work"),
        (["--out", "new.csv", "--disagreements", "new.csv"], "the same file"),
    ],
)
def test_merge_overwrites_nobodys_work(tmp_path, options, message):
    for name, labels in [("a.csv", "yy"), ("b.csv", "yn"), ("c.csv", "n")]:
        save(name, filled(labels))
    save("corrected.csv", [["id", "text", "label", "votes"], [ONE, EDUS[0], "bad", "good good"]])
    (tmp_path / "binary.xlsx").write_bytes(b"PK\x03\x04")
    (tmp_path / "link.csv").symlink_to("a.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(JustirecError, match=message):
        annotate("merge", "a.csv", "b.csv", *options)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_merge_can_be_repeated(tmp_path):
    sheets = save("a.csv", filled("yy")), save("b.csv", filled("yn"))
    annotate("merge", *sheets, "--out", "labels.xlsx", "--disagreements", "ties.csv")
    begun = (tmp_path / save("ties.csv", filled("y", EDUS[1:]))).read_bytes()
    annotate("merge", *sheets, "--out", "labels.xlsx", "--disagreements", "ties.csv")
    assert (tmp_path / "ties.csv").read_bytes() == begun


def test_kappa():
    # Observed agreement 0.7, and 0.5 by chance.
    assert cohen_kappa([(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15) == 0.4
    assert cohen_kappa([(True, False), (False, True)]) == -1
    assert cohen_kappa([(True, False)]) == 0


def test_an_undefined_kappa_says_why(capsys):
    sheets = save("a.csv", filled("yy")), save("b.csv", filled("yy")), save("c.csv", filled("n", EDUS[2:]))
    annotate("merge", *sheets, "--out", "labels.csv")
    said = capsys.readouterr().out
    assert "1 and 2: undefined, as both chose only good (they agree on 2 of 2)" in said
    assert "1 and 3: undefined, as no EDU has a label in both" in said


PIECES = [*"=+-@'\",;|\t\n aé1🍜", "&amp;", "<b>", "good", "_x0041_", "TRUE", "\x85"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).map(str.strip).filter(bool)
SUFFIXES = st.sampled_from([".csv", ".tsv", ".xlsx"])


@settings(max_examples=30)
@given(st.dictionaries(TEXTS, st.booleans(), min_size=1, max_size=5), SUFFIXES, SUFFIXES, st.booleans())
@example(dict.fromkeys(EDUS, True), ".xlsx", ".xlsx", False)
def test_texts_come_back_exactly(tmp_path_factory, labels, exported, merged, drops_marks):
    folder = tmp_path_factory.mktemp("round")
    annotate("export", make_run(folder / "run", [[(edu, 0.5) for edu in labels]]), "--out", folder / f"a{exported}")
    header, *rows = load(folder / f"a{exported}")
    texts = {edu_id(edu): edu for edu in labels}
    rows = [[key, texts[key] if drops_marks else text, labels[texts[key]], ""] for key, text, *_ in rows]
    sheet = save(folder / "filled.csv", [header, *rows], delimiter=";")
    annotate("merge", sheet, "--out", folder / f"labels{merged}")
    assert labels_in(folder / f"labels{merged}") == labels_in(sheet) == labels
