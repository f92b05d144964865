"""The same reviews, however they were saved."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
from compression import zstd
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from justirec.errors import JustirecError
from justirec.readers import find_files, read_labels, read_reviews
from justirec.store import schemas

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

NAMES = ["user_id", "item_id", "rating", "date", "text"]
ROWS = [
    ["007", "kettle", 4.5, "2024-01-02", "The café’s kettle boils fast, and quietly."],
    ["u2", "mug", 2, "2024-03-25", 'A "large" mug?\nIt holds two sips; no more.'],
]
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS).encode()


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member)
    return content.getvalue()


def workbook(*sheets):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c t="{"b" if isinstance(value, bool) else "n"}"><v>{value + 0}</v></c>'

    space = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    numbers = range(len(sheets))
    listed = "".join(f'<sheet name="s{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in numbers)
    links = "".join(f'<Relationship Id="r{n}" Type="{space}/worksheet" Target="worksheets/{n}.xml"/>' for n in numbers)
    root = f'<Relationship Id="r" Type="{space}/officeDocument" Target="xl/workbook.xml"/>'
    members = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": f"<Relationships>{root}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{space}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for number, rows in enumerate(sheets):
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        members[f"xl/worksheets/{number}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    return zipped(members)


def parquet(records):
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), content)
    return content.getvalue()


CSV = delimited([NAMES, *ROWS])
SAVED = {
    "jsonl": JSONL,
    "jsonl with a BOM and blank lines": b"\xef\xbb\xbf" + JSONL.replace(b"\n", b"\r\n\r\n"),
    "jsonl in utf-16": JSONL.decode().encode("utf-16"),
    "array": json.dumps(RECORDS).encode(),
    "indented array": json.dumps(RECORDS, indent=2).encode(),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS).encode(),
    "python literals": "\n".join(map(repr, RECORDS)).encode(),
    "csv": CSV.encode(),
    "csv with a BOM": CSV.encode("utf-8-sig"),
    "csv in cp1252": CSV.encode("cp1252"),
    "tsv in utf-16": delimited([NAMES, *ROWS], delimiter="\t").encode("utf-16"),
    "semicolons and decimal commas": delimited([NAMES, *ROWS], delimiter=";").replace("4.5", "4,5").encode(),
    "title and blank rows": delimited([["Reviews"], [], NAMES, ROWS[0], [""] * 5, [], ROWS[1]]).encode(),
    "other names": delimited([["Customer ID", " SKU", "STARS", "Review-Date", "Review Text"], *ROWS]).encode(),
    "parquet": parquet([record | {"date": datetime.fromisoformat(record["date"])} for record in RECORDS]),
    "xlsx": workbook([["Export"], NAMES, *ROWS]),
    "xlsx with a cover and two sheets": workbook([["About", "this"]], [NAMES, ROWS[0]], [NAMES, ROWS[1]]),
    "gzip": gzip.compress(JSONL, mtime=0),
    "gzip of parquet": gzip.compress(parquet(RECORDS), mtime=0),
    "bzip2": bz2.compress(CSV.encode()),
    "xz": lzma.compress(JSONL),
    "zstd": zstd.compress(JSONL),
    "zip": zipped({"r.csv": CSV, "__MACOSX/._r.csv": b"\0\5", "README.txt": "About"}),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_rows(tmp_path, form):
    (tmp_path / "saved").write_bytes(SAVED[form])
    (tmp_path / "clean.jsonl").write_bytes(JSONL)
    table = read_reviews(tmp_path / "saved")
    assert table.schema == schemas.REVIEWS
    assert table == read_reviews(tmp_path / "clean.jsonl")
    assert table["text"].to_pylist() == [row[4] for row in ROWS]
    assert list(table.to_pylist()[0].values())[1:5] == ["007", "kettle", 4.5, datetime(2024, 1, 2, tzinfo=UTC)]


def test_encoding_can_be_named(tmp_path):
    (tmp_path / "r.csv").write_bytes("text\nочень вкусно\n".encode("cp1251"))
    assert read_reviews(tmp_path / "r.csv", encoding="cp1251")["text"].to_pylist() == ["очень вкусно"]
    for encoding in ("utf-8", "utf-16", "klingon"):
        with pytest.raises(JustirecError, match="--encoding"):
            read_reviews(tmp_path / "r.csv", encoding=encoding)


@pytest.mark.parametrize("padding", ["", "x"])
def test_utf8_is_found_when_the_sample_ends_inside_a_character(tmp_path, padding):
    texts = [padding + "plain words here " * 5000] + ["plain words here " * 5000] * 11 + ["é" * 50_000]
    (tmp_path / "r.csv").write_bytes("\n".join(["text", *texts]).encode())
    assert read_reviews(tmp_path / "r.csv")["text"][-1].as_py() == texts[-1]


def test_an_array_longer_than_one_block(tmp_path):
    texts = [f"{number} " + "sturdy " * 9000 + "legs" for number in range(40)]
    (tmp_path / "r.json").write_text(json.dumps([{"text": text} for text in texts]))
    assert read_reviews(tmp_path / "r.json")["text"].to_pylist() == texts


def test_labels_in_a_workbook(tmp_path):
    (tmp_path / "l.xlsx").write_bytes(workbook([["About"]], [["Text", "Label"], ["crisp crust", True], ["we left", 0]]))
    assert read_labels(tmp_path / "l.xlsx").to_pydict() == {"text": ["crisp crust", "we left"], "label": [True, False]}


def test_folders_globs_and_uris(tmp_path):
    for name in ["b.json", "a.json", "deep/c.json", "odd[1].json", "_SUCCESS", ".a.crc", "README.md"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(JSONL)

    def names(*patterns):
        return [file.name for file in find_files(patterns)]

    everything = ["a.json", "b.json", "c.json", "odd[1].json"]
    assert names(tmp_path) == names(tmp_path / "**/*.json") == names(tmp_path.as_uri()) == everything
    assert names(tmp_path / "b.json", tmp_path / "?.json") == ["b.json", "a.json"]
    assert names(f"{tmp_path.as_uri()}/*/c.*") == ["c.json"]
    assert names(tmp_path / "odd[1].json") == ["odd[1].json"]
    assert len(read_reviews(tmp_path)) == 8
    for missing in ("gone.json", "*.csv"):
        with pytest.raises(JustirecError, match="no such file"):
            find_files([tmp_path / missing])


words = st.text(
    st.characters(categories=["L", "N"], max_codepoint=0x17F) | st.sampled_from("\"',;|\t\n \\{"), max_size=30
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(st.from_regex(r"[0-9]{0,24}[1-9]", fullmatch=True), words), min_size=1, max_size=5))
def test_round_trip(tmp_path_factory, rows):
    rows = [(user, f"a{text}z") for user, text in rows]
    records = [{"user": user, "text": text} for user, text in rows]
    forms = [delimited([("user", "text"), *rows], delimiter=delimiter) for delimiter in ",;\t"]
    forms += [json.dumps(records), "\n".join(map(json.dumps, records))]
    path = tmp_path_factory.getbasetemp() / "round_trip"
    for form in forms:
        path.write_bytes(form.encode())
        assert [(row["user_id"], row["text"]) for row in read_reviews(path).to_pylist()] == rows
