import html

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from justirec.text.cleaning import clean

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("Light.<br /><br />Loud.<BR>Cheap.", "Light.\n\nLoud.\nCheap."),
        ("<p>Warm</p><p>Soft</p>", "Warm\n\nSoft"),
        ("a &#34;firm&#34; grip &amp; a 6&quot; blade&#x21;", 'a "firm" grip & a 6" blade!'),
        ("twice &amp;quot;escaped&amp;quot;", 'twice "escaped"'),
        ("[[VIDEOID:0a1b2c]] Folds flat.", "Folds flat."),
        ("Beats the [[ASIN:B000000001 Acme Kettle [red]]] easily", "Beats the Acme Kettle [red] easily"),
        ("See <a href=\"/x?a=1&b=2\" class='link'>this lid</a>, <b>very</b> snug", "See this lid, very snug"),
        ('<div id="v"></div><input type="hidden" name="" value="x.mp4">&nbsp;Sturdy', "Sturdy"),
        ("<script>var a = 1;</script>Quiet", "Quiet"),
        ("one\r\ntwo\rthree\u2028four", "one\ntwo\nthree\nfour"),
        ("nul\x00 and half \ud83d an emoji", "nul and half \ufffd an emoji"),
        ("\x1b[32mgreen\x1b[0m", "green"),
    ],
)
def test_markup_goes(raw, cleaned):
    assert clean(raw) == cleaned


@pytest.mark.parametrize(
    "text",
    [
        "I <3 it, a < b and c > d",
        "if a <b and c> d",
        "<sigh> it broke",
        "&lt without a semicolon, cut&copy, R&D; [[sic]]",
        "good.The lid\n\nfits\t👩‍🍳 很好",
    ],
)
def test_prose_stays(text):
    assert clean(text) == text


@quick
@given(st.text(st.characters(categories=["L", "N", "P", "Sm"], exclude_characters="[;") | st.sampled_from("<>& ")))
def test_escaped_text_comes_back(text):
    assert clean(html.escape(text)) == text.strip()


@quick
@given(st.lists(st.sampled_from(["<", "br>", "&#", "0;", "xD800;", "[[ASIN:", "]]", "\ud800", "\0"]) | st.text()))
def test_anything_can_be_stored(pieces):
    text = clean("".join(pieces))
    assert pa.array([text]).to_pylist() == [text]
    assert "\0" not in text
