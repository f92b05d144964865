import html

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from justirec.text.cleaning import clean, mend_apostrophes
from justirec.text.own_words import own_words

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


@pytest.mark.parametrize(
    "reply",
    [
        "\n\nResponse from the owner: The soup is warm.",
        " Response from the owner: The soup is warm.",
        "\nResponse from the owner 2 months ago\nThe soup is warm.",
        "\nResponse from the owner (Translated by Google) The soup is warm.",
        "\nResponse from Al B, Manager at Elm Inn\nThe soup is warm.",
        "\nReply from Acme Ltd: The soup is warm.",
        "\n**Developer response:** The soup is warm.",
        "\nDeveloper Response, 03/04/2024\nThe soup is warm.",
        " [Seller's reply] The soup is warm.",
        "<br><b>Management response</b> - The soup is warm.",
        "\n>> Elm Goods replied:\nThe soup is warm.",
        "\nOWNER REPLY: The soup is warm.",
        "\n[quote=shop]The soup [quote]is[/quote] warm.[/quote]",
        "<blockquote class='q'>The soup is warm.</blockquote>",
        "\n> The soup is warm.",
        "\n&gt; The soup is warm.",
        " [strike]The soup is warm.[/strike]",
        " [STRIKE]The soup\nis warm.",
        " <del>The soup <s>is</s> warm.</del>",
        ' <span style="text-decoration: line-through">The soup is warm.</span>',
        " ~~The soup is warm.~~",
        " " + "".join(letter + "\u0336" for letter in "The soup is warm."),
    ],
)
def test_what_others_say_and_what_is_struck_out_goes(reply):
    assert own_words("Not for me." + reply) == "Not for me."


@pytest.mark.parametrize(
    ("no", "yes"), ["☐☑", "☐☒", "□■", "⬜✅", "🔲🔳", "○●", ("[ ]", "[x]"), ("- []", "- [X]"), ("( )", "(x)")]
)
def test_only_ticked_choices_stay(no, yes):
    assert own_words(f"Art:\n{no} Lovely\n{yes} Plain\n{no} Ugly") == "Art:\nPlain"
    if "-" not in no:
        assert own_words(f"Art:\nLovely {no}\nPlain {yes}") == "Art:\nPlain"
        assert own_words(f"Art: {no} Lovely {yes} Plain {no} Ugly") == "Art:\nPlain"
        assert own_words(f"Lovely {no} Plain {yes} Ugly {no}") == "Plain"


@pytest.mark.parametrize(
    ("raw", "kept"),
    [
        ("[h1]Fun[/h1]A [b]tight[/b] [url=http://a.example]plot[/url]", "Fun\nA tight plot"),
        ("[list][*]Fast[*]Small[/list][img]a.png[/img]", "Fast\nSmall"),
        ("[quote][h1]Fun[/h1]Tight plot[/quote]", "Fun\nTight plot"),
        ("The box says:\n> Lasts a week\nIt does not.", "The box says:\nIt does not."),
    ],
)
def test_forum_markup_goes(raw, kept):
    assert own_words(raw) == kept


@pytest.mark.parametrize(
    "text",
    [
        "The owner's reply was rude: no refund.\nOwner response was slow.",
        "I got a quick response from the seller: a new lid.",
        "Developer response to bugs is fast.\nI replied: thanks.",
        "Bass response: deep and tight.",
        "Press [ ] to change speed in the game[s]. [i]t works",
        "○ Light\n○ Cheap",
        "Pros:\n> Light\n> Cheap",
        "~~~Best game~~~ so cute~~ and fun~~",
        "Wow :( ) 5 > 4",
    ],
)
def test_the_reviewers_own_words_stay(text):
    assert own_words(text) == text


def test_odd_apostrophes():
    assert mend_apostrophes("It isn´t, don`t, weren t; a plain t shirt") == "It isn't, don't, weren't; a plain t shirt"


@quick
@given(
    st.lists(st.sampled_from(["[strike]", "[/quote]", "<s>", "~~", "☐", "☑", "[ ]", "> ", "\n", "Reply:", "a", " "]))
)
def test_taking_out_adds_nothing(pieces):
    raw = "".join(pieces)
    letters = iter(raw)
    assert all(letter in letters for letter in "".join(own_words(raw).split()))
