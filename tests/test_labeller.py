import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from justirec import JustirecError
from justirec.text.segments import from_segments, to_segments
from justirec.text.words import WORD, Gap, split_words

FRAGMENTS = [
    "The soup is great",
    ". ",
    ".",
    " and ",
    "I think ",
    "\n",
    "good.The",
    "don't",
    "👩‍🍳",
    "é",
    "\ud800",
    " ",
    "美味",
]
texts = st.lists(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), max_size=12).map("".join), max_size=4)


@given(texts)
def test_spans_are_exact_and_lose_nothing(labeller, texts):
    for text, spans, edus in zip(texts, labeller.segment(texts), labeller.label(texts, all=True), strict=True):
        assert all(text[span.start : span.end] == span.text == span.text.strip() != "" for span in spans)
        assert "".join("".join(span.text for span in spans).split()) == "".join(text.split())
        assert [(edu.start, edu.end) for edu in edus] == [(span.start, span.end) for span in spans]


@given(texts)
def test_a_text_is_cut_alike_in_any_company(labeller, texts):
    assert labeller.segment(texts) == [labeller.segment([text])[0] for text in texts]


@given(texts)
def test_stored_segments_give_the_parse_back(labeller, texts):
    import pyarrow as pa

    parse = labeller.segmenter.parse(texts)
    again = from_segments(to_segments(parse, pa.nulls(len(parse), pa.string())), texts)
    for field in ("tags", "bounds", "opens_sentence", "start", "end"):
        assert getattr(again, field).tolist() == getattr(parse, field).tolist()


@pytest.mark.parametrize(
    "edus",
    [
        ["The strap is soft,", " ", "but the buckle broke", " ", "when I pulled it."],
        ["The noodles were good.", "", "The broth was better."],
        ["Great tacos", "\n", "Friendly staff", "\n", "Easy parking"],
        ["It costs $4.50 at Mr. Lee's stall."],
    ],
)
def test_it_cuts_at_clauses(labeller, edus):
    assert [span.text for span in labeller.segment(["".join(edus)])[0]] == edus[::2]


def test_a_long_text_is_cut_to_its_end(labeller):
    sentence = "The garden is quiet and the tea is strong. "
    one, many = labeller.segment([sentence, sentence * 2000])
    assert [span.text for span in many] == [span.text for span in one] * 2000


@pytest.mark.parametrize(
    ("text", "dropped"),
    [
        ("The lemon tart is delicious.", None),
        ("They have an excellent selection of teas.", None),
        ("So good", "too_short"),
        ("Good " + "red " * 25 + "soup.", "too_long"),
        ("My lemon tart was delicious.", "pronoun"),
        ("I'm fond of the lemon tart.", "pronoun"),
        ("The lemon tart is not good.", "not_praise"),
        ("We arrived at seven on Tuesday.", "low_score"),
    ],
)
def test_rules_and_classifier(labeller, text, dropped):
    ((edu,),) = labeller.label([text], all=True)
    assert edu.dropped == dropped
    assert bool(labeller.label([text])[0]) == (dropped is None)


def test_one_string_is_not_a_list_of_texts(labeller):
    with pytest.raises(JustirecError, match="list"):
        labeller.label("The soup is great.")
    with pytest.raises(JustirecError, match="text 1"):
        labeller.score(["The soup is great.", None])


@given(st.lists(st.text("aaB1.  \n\t'\u200d😍", max_size=12), max_size=4))
def test_words_and_gaps_are_those_of_the_pattern(texts):
    words, expected = split_words(texts), []
    for text in texts:
        end = 0
        for match in WORD.finditer(text):
            gap, end = text[end : match.start()], match.end()
            expected.append((match[0], *match.span(), Gap.NEWLINE if "\n" in gap else bool(gap)))
    assert list(zip(words.map(str, object), words.start, words.end, words.gap, strict=True)) == expected
    assert np.diff(words.bounds).tolist() == [len(WORD.findall(text)) for text in texts]
