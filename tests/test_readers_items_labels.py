import csv
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from justirec.errors import JustirecError
from justirec.readers import labels, read_items, read_labels
from justirec.store import schemas


@pytest.fixture
def save(tmp_path):
    def save(content):
        (tmp_path / "file").write_bytes(content.encode())
        return tmp_path / "file"

    return save


@pytest.mark.parametrize(
    "content",
    [
        '{"business_id": "007", "name": "Al\'s Pan & Lid", "stars": 4}',
        "{'asin': '007', 'title': \"Al's Pan &amp; Lid\", 'rank': {'Home': 3}}",
        '{"parent_asin": "007", "title": "<span class=\\"t\\">Al\'s Pan\\n & Lid</span>", "store": null}',
        "Catalogue\nID;Product Name\n007;\n007;Al's Pan & Lid\n007;Other\n",
    ],
)
def test_items(save, content):
    table = read_items(save(content))
    assert table.schema == schemas.ITEMS
    assert table.to_pylist() == [{"item_id": "007", "title": "Al's Pan & Lid"}]


def test_items_without_a_real_title(save):
    content = "{'asin': 'a'}\n{'asin': 'b', 'title': 'var shown = 1;'}\n{'asin': 'c', 'title': '<div></div>'}"
    assert read_items(save(content)).to_pydict() == {"item_id": ["a", "b", "c"], "title": [None] * 3}


def test_item_literals_are_never_run(save, tmp_path):
    content = f"{{'asin': 'a', 'title': 'Pan'}}\n{{'asin': 'b', 'title': open({str(tmp_path / 'ran')!r}, 'w')}}"
    with pytest.warns(UserWarning, match="1 of 2 rows rejected.*line 2"):
        assert len(read_items(save(content))) == 1
    assert not (tmp_path / "ran").exists()


def test_items_need_a_title_column(save):
    with pytest.raises(JustirecError, match="no title column among 'sku', 'price'"):
        read_items(save("sku,price\na,1\n"))


@pytest.mark.parametrize(
    "content",
    [
        'crisp , thin crust\tTrue\n"we said "" bye"\tFalse\n',
        'crisp , thin crust\tTrue\nwe said " bye\tFalse\n',
        '\ufefftext,label\r\n"crisp , thin crust",1\r\n\r\n"we said "" bye",0\r\n',
        'Batch one\nId;Label;Sentence\n1;Yes;crisp , thin crust\n0;no;we said " bye\n',
        'good;crisp , thin crust\nBAD;we said " bye',
    ],
)
def test_labels(save, content):
    expected = {"text": ["crisp , thin crust", 'we said " bye'], "label": [True, False]}
    assert read_labels(save(content)).to_pydict() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("crisp\tTrue\nsoft\tmaybe\n", "line 2: 'maybe' is not a label"),
        ("crisp\tTure\nsoft\tTrue\n", "line 1: 'Ture' is not a label"),
        ("text,label\ncrisp,1\nsoft\n", "line 3: '' is not a label"),
        ("text,label\ncrisp,1\nwell, yes,0\n", "line 3: expected one text and one label"),
        ("text,label\n", "only a header"),
        ("", "empty"),
    ],
)
def test_an_unreadable_label_names_its_line(save, content, message):
    with pytest.raises(JustirecError, match=message):
        read_labels(save(content))


def test_labels_from_a_url(save, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    save("crisp crust\tTrue\n")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            assert read_labels(f"{url}/file").to_pylist() == [{"text": "crisp crust", "label": True}]
            with pytest.raises(JustirecError, match=r"cannot download.*404"):
                read_labels(f"{url}/gone")
            monkeypatch.setattr(labels, "MAX_BYTES", 5)
            with pytest.raises(JustirecError, match="limit of 5 bytes"):
                read_labels(f"{url}/file")
        finally:
            server.shutdown()


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(st.text("ab1é\",;' "), st.booleans()), min_size=1, max_size=5), st.sampled_from("\t,;"))
def test_labels_round_trip(tmp_path_factory, rows, delimiter):
    rows = [(f"a{text}z", label) for text, label in rows]
    path = tmp_path_factory.getbasetemp() / "labels"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    assert [(row["text"], row["label"]) for row in read_labels(path).to_pylist()] == rows
