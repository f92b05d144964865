import pytest
from test_aspects import babble, parse

from justirec.aspects.stance import not_praise
from justirec.segmenter.segmenter import Segmenter

# Two spaces mark where an EDU starts.
NOT_PRAISE = [
    "The soup was cold and bland.",
    "The portions are small.",
    "The soup was tasty but too sweet.",
    "The food is not good.",
    "The food is n't good .",
    "The strap doesn't work.",
    "If only the strap were softer.",
    "If only  the strap were softer.",
    "If the strap  were softer.",
    "I wish  the portions were bigger.",
    "I don't think  the food is great.",
    "I heard  the gumbo is amazing.",
    "It would be great with more sauce.",
    "The service could be better.",
    "Is the gumbo really amazing?",
]
PRAISE = [
    "The gumbo is amazing.",
    "The soup is not too salty.",
    "The bread never disappoints.",
    "You can't beat the price.",
    "I never had such good bread.",
    "I can't recommend the soup enough.",
    "I would recommend the gumbo.",
    "They have cold beer.",
    "The soup is pricey but delicious.",
    "The bread is not only fresh but tasty.",
    "The soup is not greasy and very tasty.",
    "No problems with the battery.",
]


@pytest.mark.parametrize("text", NOT_PRAISE)
def test_complaints_denials_and_wishes(text):
    assert not_praise(parse(text)).all()


@pytest.mark.parametrize("text", PRAISE)
def test_praise_is_kept(text):
    assert not not_praise(parse(text)).any()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The food is not  very good.", [False, True]),
        ("I wish  the portions were bigger  but the soup is great.", [True, True, False]),
        ("I wish it were bigger. The soup is great.", [True, False]),
        ("If you like spicy food  the gumbo is amazing.", [True, False]),
        ("The bread is great  but is the soup?", [False, True]),
    ],
)
def test_where_a_scope_starts_and_ends(text, expected):
    assert not_praise(parse(text)).tolist() == expected


def test_batch_mates_change_nothing():
    texts = ["I wish", "great soup", "not", "good bread", "?", *babble(2, 200)]
    assert not_praise(parse(*texts)).tolist() == [flag for text in texts for flag in not_praise(parse(text))]
    assert not_praise(parse()).tolist() == []


def test_with_the_bundled_segmenter():
    parsed = Segmenter.load().parse([" ".join(text.split()) for text in NOT_PRAISE + PRAISE])
    last_edus = dict(zip(parsed.text_of_edu.tolist(), not_praise(parsed).tolist(), strict=True))
    assert dict(zip(NOT_PRAISE + PRAISE, last_edus.values(), strict=True)) == {
        text: text in NOT_PRAISE for text in NOT_PRAISE + PRAISE
    }
