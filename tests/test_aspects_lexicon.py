import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from justirec import JustirecError
from justirec.aspects.lexicon import LEXICON, read_lexicon

MINED = [
    {"aspect": "battery life", "count": 9, "opinions": [{"word": "long", "polarity": 1, "count": 4}]},
    {"aspect": "strap", "count": 2, "opinions": []},
]
WITH_CUES = [MINED[0] | {"cues": [{"word": "not last", "weight": -130}]}, MINED[1]]


def read(tmp_path, content):
    path = tmp_path / "lexicon"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return {
        row["aspect"]: {o["word"]: o["polarity"] for o in row["opinions"]} for row in read_lexicon(path).to_pylist()
    }


@pytest.mark.parametrize("rows", [MINED, WITH_CUES, []])
def test_a_runs_lexicon_comes_back_as_it_is(tmp_path, rows):
    table = pa.Table.from_pylist(rows, LEXICON)
    pq.write_table(table, tmp_path / "aspects.parquet")
    assert read_lexicon(tmp_path / "aspects.parquet") == table


@pytest.mark.parametrize(
    "content",
    ["Straps\n\nbattery  life\nstrap\n", "aspect\nstrap\nbattery life", "strap\r\nbattery life\r\n".encode("utf-16")],
)
def test_a_plain_list(tmp_path, content):
    assert list(read(tmp_path, content).items()) == [("strap", {}), ("battery life", {})]


def test_a_list_of_one(tmp_path):
    assert read(tmp_path, "strap") == {"strap": {}}


@pytest.mark.parametrize(
    "content",
    [
        "aspect,opinion,polarity\nbattery life,long,1\nstrap,,\n",
        "aspect,opinion,polarity\nbattery life,long,1\nstrap\n",
        "My list\nPolarity;Aspect;Opinion\npositive;Battery life;Long\n;straps;\n",
        "battery life\tlong\t+1\nstrap\n",
        "\n".join(map(json.dumps, MINED)),
    ],
)
def test_pairs(tmp_path, content):
    assert read(tmp_path, content) == {"battery life": {"long": 1}, "strap": {}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no aspects"),
        ("aspect,opinion,polarity\n", "no aspects"),
        ("aspect,opinion,polarity\nstrap,soft,2\n", "line 2: '2' is not a polarity"),
        ("strap,soft\n", "line 1: '' is not a polarity"),
        ("strap,,1\n", "line 1: a polarity needs an opinion"),
        ("strap,soft,1\nstraps,soft,-1\n", "line 2: .* another polarity"),
        ("aspect,opinion,polarity\n,soft,1\n", "line 2: '' is not an aspect"),
        ("name,opinion,polarity\nstrap,soft,1\n", "no aspect column"),
        ("strap,screen,price,battery\n", "one aspect a line"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, message):
    with pytest.raises(JustirecError, match=f"lexicon: .*{message}"):
        read(tmp_path, content)


def test_another_table_is_not_taken_for_an_empty_lexicon(tmp_path):
    pq.write_table(pa.table({"text": ["Great strap."]}), tmp_path / "reviews.parquet")
    with pytest.raises(JustirecError, match="no aspect column"):
        read_lexicon(tmp_path / "reviews.parquet")


def test_a_lexicon_needs_no_cues_column(tmp_path):
    table = pa.Table.from_pylist(MINED, LEXICON)
    pq.write_table(table.drop_columns("cues"), tmp_path / "aspects.parquet")
    assert read_lexicon(tmp_path / "aspects.parquet") == table


@pytest.mark.parametrize("cue", ["late", {"word": "late"}, {"word": "late", "weight": 99_999}])
def test_a_cue_that_cannot_be_read_is_named(tmp_path, cue):
    with pytest.raises(JustirecError, match="line 1: each of the cues"):
        read(tmp_path, json.dumps({"aspect": "strap", "cues": [cue]}))
