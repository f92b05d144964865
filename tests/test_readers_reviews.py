"""Columns, values and rejects."""

import gzip
import io
import json
import pickle
import subprocess
import sys
import tarfile
from collections import Counter
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from justirec.errors import JustirecError
from justirec.readers import ReviewFile, read_reviews
from justirec.readers.rows import MAX_LINE_CHARS, MAX_TEXT_CHARS
from justirec.store.storage import Location

DAY = datetime(2020, 3, 4, tzinfo=UTC)
SECONDS = int(DAY.timestamp())
GOOD = '{"text": "Sharp blade"}\n'


@pytest.fixture
def read(tmp_path):
    def read(content, **columns):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        (tmp_path / "reviews").write_bytes(content.encode() if isinstance(content, str) else content)
        chunks = list(ReviewFile(Location.of(tmp_path / "reviews"), columns).chunks())
        rows = [row for chunk in chunks for row in chunk.reviews.to_pylist()]
        rejects = [row for chunk in chunks for row in chunk.rejects.to_pylist()]
        return SimpleNamespace(
            **{name: [row[name] for row in rows] for name in rows[0]},
            rejects=[(row["line"], row["reason"]) for row in rejects],
            raw=[row["raw"] for row in rejects],
            notes=sum((chunk.notes for chunk in chunks), Counter()),
        )

    return read


@pytest.mark.parametrize(
    "content",
    [
        '{"review_id": "r", "user_id": "u", "business_id": "i", "stars": 4, "date": "2020-03-04", "text": "Snug"}',
        f'{{"reviewerID": "u", "reviewerName": "Al", "asin": "i", "overall": 4.0, "unixReviewTime": {SECONDS},'
        ' "reviewTime": "03 4, 2020", "reviewText": "Snug"}',
        f'{{"rating": 4, "text": "Snug", "asin": "v", "parent_asin": "i", "user_id": "u", "timestamp": {SECONDS}000}}',
        "customer_id\tproduct_id\tproduct_parent\tstar_rating\treview_body\treview_date\nu\ti\t9\t4\tSnug\t2020-03-04",
        f"Id,ProductId,UserId,ProfileName,Score,Time,Text\n1,i,u,Al,4,{SECONDS},Snug",
    ],
)
def test_the_public_dumps_need_no_flags(read, content):
    got = read(content)
    assert (got.user_id, got.item_id, got.rating, got.time, got.text) == (["u"], ["i"], [4], [DAY], ["Snug"])


def test_amazon_2023_titles_and_negative_times(read):
    got = read([{"title": "Neat &amp; small", "text": "Fits.<br />Lasts.", "timestamp": -86_400_000}])
    assert (got.summary, got.text) == (["Neat & small"], ["Fits.\nLasts."])
    assert got.time == [datetime(1969, 12, 31, tzinfo=UTC)]


def test_no_user_column(read):
    got = read(",Clothing ID,Title,Review Text\n0,12,,Soft wool\n")
    assert (got.user_id, got.item_id, got.summary) == ([None], ["12"], [None])


def test_a_lone_text_column_keeps_its_commas(read):
    assert read('Review\nOverall, a fine pan\n"Heavy, though"\n').text == ["Overall, a fine pan", "Heavy, though"]


def test_columns_can_be_chosen(read):
    got = read("Export\nWho,Opinion,text,stars\nal,Bright lamp,x,9\n", text="opinion", user="Who", rating="")
    assert (got.user_id, got.text, got.rating, got.notes) == (["al"], ["Bright lamp"], [None], {})


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ("who,opinion\na,b\n", {}, "'who', 'opinion'.*--column text=NAME"),
        ("text,Body\na,b\n", {}, "'text' or 'Body'.*--column text=NAME"),
        ("text,text\na,b\n", {}, "--column text=NAME"),
        ("text\na\n", {"text": "Body"}, "'Body'.*'text'"),
        ("text\na\n", {"colour": "text"}, "no field 'colour'"),
        ("", {}, "empty"),
        ("[]", {}, "empty"),
        ("user,text\n", {}, "only a header"),
    ],
)
def test_a_bad_head_fails_at_once(tmp_path, content, columns, message):
    (tmp_path / "r").write_text(content)
    with pytest.raises(JustirecError, match=message):
        ReviewFile(Location.of(tmp_path / "r"), columns)


def test_a_key_that_first_appears_late(read):
    assert read([{"text": "Fine"}] * 1500 + [{"text": "Fine", "summary": "Late"}]).summary[-1] == "Late"


@pytest.mark.parametrize(
    "texts",
    [
        ['"Opens and never closes', "Plain", 'A 7" screen', '"Quoted"'],
        ['"Opens here', "Plain", 'and closes at size 10"'],
        ["Plain", '"Opens on the last line'],
    ],
)
def test_unbalanced_quotes_in_a_tsv_merge_no_rows(read, texts):
    assert read("review_body\tstar_rating\n" + "".join(f"{text}\t5\n" for text in texts)).text == texts


def test_ids_stay_as_typed(read):
    ids = ["0012", 2**53 + 1, 10**25 + 1, 12.0]
    assert read([{"user": id_, "text": "Fine"} for id_ in ids]).user_id == ["0012", str(ids[1]), str(ids[2]), "12"]


def test_ids_that_a_spreadsheet_ate(read):
    got = read("review_id,user,item,text\n#NAME?,#NAME?,#VALUE!,Fine\n#NAME?,1.23E+17,i,Good\n")
    assert (got.user_id, got.item_id, len(set(got.review_id))) == ([None, None], [None, "i"], 2)
    assert got.notes == {"review_id_not_understood": 2, "user_id_not_understood": 2, "item_id_not_understood": 1}


def test_derived_ids_follow_content_and_duplicates_stay(read):
    first, second = {"user": "u", "item": "i", "text": "Fine"}, {"user": "u", "item": "j", "text": "Fine"}
    a, b, c = read([first, second, first]).review_id
    assert a == c != b
    assert read("text,item,user\nFine,j,u\n").review_id == [b]


def test_a_bare_id_that_repeats_is_not_the_reviews(read):
    assert read("id,text\n1,Fine\n2,Good\n").review_id == ["1", "2"]
    assert len(set(read("id,text\np,Fine\np,Good\n").review_id)) == 2


def test_ratings(read):
    got = read([{"text": "Fine", "rating": r} for r in [0, "", "Like", 7, True, 4.5, "5.0", "3/5", "2 stars"]])
    assert got.rating == [None] * 5 + [4.5, 5, 3, 2]
    assert got.notes == {"rating_not_understood": 4, "rating_missing": 1}


@pytest.mark.parametrize(
    "value",
    [
        SECONDS * 10**6,
        f"{SECONDS}.0",
        20200304,
        43894,
        "2020-03-04T01:00+01:00",
        "03 4, 2020",
        "4 Mar 2020",
        "4.3.2020",
    ],
)
def test_times(read, value):
    assert read([{"text": "Fine", "date": value}]).time == [DAY]


def test_day_and_month_are_never_guessed(read):
    assert read("text,date\nFine,04/03/2020\nFine,25/03/2020\n").time[0] == DAY
    assert read("text,date\nFine,03/04/2020\nFine,03/25/2020\n").time[0] == DAY
    got = read("text,date\nFine,03/04/2020\nFine,last week\nFine,March 4\n")
    assert (got.time, got.notes) == ([None] * 3, {"time_day_and_month_ambiguous": 1, "time_not_understood": 2})


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"rating": 5}', "no text"),
        (b'{"text": " <br> "}', "empty text"),
        (b'{"text": NaN}', "text is NaN"),
        (b'{"text": ["a"]}', "text is a list or object"),
        (b'{"text": "cut', "malformed line"),
        (b"[1]", "malformed line"),
        (b"{'text': str(5)}", "malformed line"),
        (b'{"text": "\xff"}', "wrong encoding"),
        pytest.param(
            b'{"text": "%b"}' % (b"a" * (MAX_TEXT_CHARS + 1)), "text over the limit of 100,000 characters", id="long"
        ),
    ],
)
def test_a_bad_json_line_costs_only_itself(read, line, reason):
    got = read(b'{"text": 5}\n' + line + '\n{"text": "Café \\ud83d"}\n'.encode())
    assert (got.text, got.rejects, got.raw) == (["5", "Café \ufffd"], [(2, reason)], [line.decode(errors="replace")])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("u,Hot, and loud", "wrong number of fields"),
        ("u", "wrong number of fields"),
        ('u,"Never closed', "malformed line"),
        ("user,text", "repeated header"),
    ],
)
def test_a_bad_csv_line_costs_only_itself(read, line, reason):
    got = read(f'user,text\nu,"Two\nlines"\n{line}\nu,Plain\nu,"Light, small"\n')
    assert (got.text, got.rejects, got.raw) == (["Two\nlines", "Plain", "Light, small"], [(4, reason)], [line])


def tar_of(content):
    stored = io.BytesIO()
    with tarfile.open(fileobj=stored, mode="w") as archive:
        member = tarfile.TarInfo("r.json")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return stored.getvalue()


BROKEN = {
    "3 of 4 rows rejected.*'malformed line'.*line 2": GOOD + "oops\n" * 3,
    "XML or a web page": '<?xml version="1.0"?><feed/>',
    "'malformed line'.*line 1": '{"reviews": [{"text": "Fine"}, {"text": "Go',
    "truncated": gzip.compress(GOOD.encode() * 50)[:-12],
    "ends inside a quote that opens at line 3": 'user,text\nu,Fine\nu,"It was\ngoing',
    "cut short": '[{"text": "Fine"},',
    "line 2 is malformed": '[{"text": "Fine"},\n{"text": oops}]',
    "tar archive": tar_of(GOOD.encode()),
    "unpack it first with tar": gzip.compress(tar_of(GOOD.encode())),
    "cannot be read": b"PAR1 and no more",
    "not JSON, CSV": b"\x89PNG\r\n\x1a\n\0\0\0\r",
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_file_names_the_cause(read, cause):
    with pytest.raises(JustirecError, match=f"reviews: .*{cause}"):
        read(BROKEN[cause])


def test_a_line_past_the_limit(read):
    with pytest.raises(JustirecError, match="line 2 is over the limit of 16,000,000"):
        read(GOOD + "a" * (MAX_LINE_CHARS + 1))


def test_chunks_come_before_the_file_is_read_to_its_end(tmp_path):
    (tmp_path / "r.gz").write_bytes(gzip.compress(GOOD.encode() * 20_000, compresslevel=0)[:-12])
    file = pickle.loads(pickle.dumps(ReviewFile(Location.of(tmp_path / "r.gz"))))
    chunks = file.chunks(max_chars=1100)
    first = next(chunks)
    assert (file.mapping, len(first.reviews)) == ({"text": "text"}, 100)
    assert 0 < first.bytes_read < (tmp_path / "r.gz").stat().st_size
    with pytest.raises(JustirecError, match="truncated"):
        list(chunks)


def test_read_reviews_warns_of_what_it_left_out(tmp_path):
    (tmp_path / "r").write_text(GOOD * 2 + "{}\n")
    with pytest.warns(UserWarning, match=r"1 rows rejected \(no text: 1\)"):
        assert len(read_reviews(tmp_path / "r")) == 2


def test_importing_is_light():
    code = "import sys, justirec.readers; assert not {'ray', 'torch', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
