"""A file gives the same run however it is cut into parts, and whoever parses them."""

import csv
import gzip
import io
import json

import pytest

from justirec import JustirecError
from justirec.config import Compute, LabelSettings
from justirec.labelling.draft import Draft
from justirec.labelling.passes import InPlace
from justirec.labelling.plan import LabelPlan
from justirec.labelling.reading import read_files
from justirec.store.run_folder import RunFolder
from justirec.workflow.session import Session


def lines(rows):
    return "".join(row if isinstance(row, str) else json.dumps(row) + "\n" for row in rows)


def plain(count, **fields):
    return [{"item_id": "cafe", "text": f"The soup is warm, {number}."} | fields for number in range(count)]


def spreadsheet():
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\r\n")
    writer.writerow(["item_id", "stars", "text"])
    for number in range(1200):
        writer.writerow(["007", number % 5 + 1, f'Fine, "really".\ncafe,5,Not a row {number}'])
        text.write({1100: 'cafe,4,"A stray quote\r\n', 1150: "cafe,4\r\n", 1160: "\r\n"}.get(number, ""))
    return text.getvalue()


# The first of two names for a field stays its column, and from then on a row that lacks a rating is counted.
LATE = [
    *plain(1010),
    *["not json\n", "\n" * 5000],
    *plain(20, author=None),
    *plain(20, author={"id": "late1"}, reviewerID="ann12"),
    *plain(40, user_id="bob12", stars=4),
    *plain(30, status="rejected"),
    *plain(30),
]


def read(folder, text, shard_chars, crew):
    (file := folder / "reviews.gz").write_bytes(gzip.compress(text.encode()))
    run = RunFolder.to_write(folder / f"run-{shard_chars}")
    plan = LabelPlan.to_label(run, [str(file)], LabelSettings(shard_chars=shard_chars), False)
    (source,) = read_files(plan, Draft(run, run), crew)
    tables = [(run / table).read_table().to_pylist() for table in ("reviews", "rejects")]
    return len(source.shards), (*tables, source.blanks, source.withdrawn["review"].to_pylist())


@pytest.mark.parametrize("text", [lines(LATE), spreadsheet()], ids=["late columns", "csv"])
def test_many_parts_give_what_one_does(tmp_path, text):
    (one, whole), (many, parts) = (read(tmp_path, text, chars, InPlace()) for chars in (10**7, 300))
    assert (one, many > 50, len(whole[1]) > 1) == (1, True, True)
    assert parts == whole


def test_the_scale_is_checked_over_all_parts(tmp_path):
    rows = [row | {"stars": 5 - number % 5} for number, row in enumerate(plain(1000))] + plain(900, stars=9)
    with pytest.raises(JustirecError, match="starts like ratings out of 5"):
        read(tmp_path, lines(rows), 3000, InPlace())


def test_on_ray_it_is_the_same_and_a_cut_file_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("justirec.workflow.session._SECONDS_TO_HAND_OUT", 0)
    with Session(Compute(), None) as session:
        crew = InPlace()
        crew.spread = session.spread
        assert read(tmp_path, spreadsheet(), 5000, crew)[1] == read(tmp_path, spreadsheet(), 10**7, InPlace())[1]
    monkeypatch.setattr(gzip, "compress", lambda data, whole=gzip.compress: whole(data)[:-20])
    with pytest.raises(JustirecError, match=r"^\S*reviews.gz: .* truncated"), Session(Compute(), None) as session:
        crew.spread = session.spread
        read(tmp_path, lines(plain(40_000)), 200_000, crew)
