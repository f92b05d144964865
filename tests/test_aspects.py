"""Mining and tagging, on parses made by a word list so that no trained tagger decides the outcome."""

import random
import re

import numpy as np
import pyarrow as pa
import pytest

from justirec.aspects.candidates import noun_phrases
from justirec.aspects.inflection import singular
from justirec.aspects.links import link
from justirec.aspects.mining import LEXICON, build_lexicon, count_candidates, merge_counts
from justirec.aspects.opinions import Opinions
from justirec.aspects.tagger import MENTIONS, AspectTagger
from justirec.labelling.extraction import extract
from justirec.store import schemas
from justirec.text.parse import Parse, Tag
from justirec.text.words import split_words

VOCABULARY = {
    Tag.NOUN: "soup soups bread service strap straps battery batteries life screen price prices quality noise portions "
    "sauce thing time toast chef sushi gumbo food fabric beer problems choice flavor notch top tea tone",
    Tag.PROPN: "acme",
    Tag.ADJ: "good great cold bland slow salty tasty high low softer bigger amazing delicious friendly french better "
    "bad terrible sweet pricey fresh small spicy fierce perfect soft greasy hot",
    Tag.ADV: "very too never only well enough really so",
    Tag.AUX: "is was were are would be isn't wasn't don't doesn't can't could",
    Tag.VERB: "love like wish heard think had has ordered beat disappoints fits recommend work looking hate "
    "waited devour stocked returned",
    Tag.DET: "the a no this such",
    Tag.PRON: "i it we they you",
    Tag.CCONJ: "and but or",
    Tag.SCONJ: "if because",
    Tag.ADP: "of with for than",
    Tag.PART: "not",
    Tag.PUNCT: ". , ! ?",
}
TAGS = {word: tag for tag, words in VOCABULARY.items() for word in words.split()}


def parse(*texts):
    """Two spaces start an EDU, and a full stop starts a sentence."""
    words = split_words(texts)
    owner = np.repeat(np.arange(len(texts)), np.diff(words.bounds))
    before = [texts[text][max(0, start - 3) : start] for text, start in zip(owner, words.start, strict=True)]
    sentence = np.array([bool(re.search(r"[.!?] +$", gap)) for gap in before], bool)
    sentence[words.bounds[:-1][np.diff(words.bounds) > 0]] = True
    firsts = np.flatnonzero(sentence | np.array([gap.endswith("  ") for gap in before], bool))
    tags = words.map(lambda word: TAGS.get(word.lower(), Tag.X), np.uint8)
    return Parse(words, tags, np.append(firsts, len(words)), sentence[firsts])


def lexicon_of(*aspects, **opinions):
    rows = [{"aspect": aspect, "count": 1, "opinions": []} for aspect in aspects]
    rows += [
        {"aspect": aspect, "count": 1, "opinions": [{"word": w, "polarity": p, "count": 1} for w, p in pairs.items()]}
        for aspect, pairs in opinions.items()
    ]
    return pa.Table.from_pylist(rows, LEXICON)


def judged(text, lexicon):
    return [(row["aspect"], row["polarity"]) for row in AspectTagger(lexicon).mentions(parse(text)).to_pylist()]


def toned(text, lexicon, aspect="soup"):
    (row,) = [row for row in AspectTagger(lexicon).mentions(parse(text)).to_pylist() if row["aspect"] == aspect]
    return row["polarity"], row["tone"]


def lexicon_from(reviews):
    texts, ratings = zip(*reviews, strict=True)
    return build_lexicon(merge_counts([count_candidates(parse(*texts), np.array(ratings, float))]))


def mine(reviews):
    rows = lexicon_from(reviews).to_pylist()
    return {row["aspect"]: {o["word"]: o["polarity"] for o in row["opinions"]} for row in rows}


def babble(seed, count):
    rng = random.Random(seed)
    pieces = [*TAGS, " ", " ", ".", "é😀", "\n", "Soups", "BATTERIES", "battery life"]
    return [" ".join(rng.choices(pieces, k=rng.randrange(25))) for _ in range(count)]


EVERYDAY = lexicon_of("soup", "bread", "service", "strap", "battery", "battery life", "price", "beer", "fit", "top")
RATED = lexicon_from(
    [("The soup is great. We returned. We came back. I ordered tea.", 5)] * 180
    + [("The soup is bad. We waited. We never returned. I ordered tea.", 1)] * 60
)


@pytest.mark.parametrize(
    ("plural", "expected"),
    [
        ("Batteries", "battery"),
        ("dishes", "dish"),
        ("glasses", "glass"),
        ("glass", "glass"),
        ("tomatoes", "tomato"),
        ("shoes", "shoe"),
        ("cookies", "cookie"),
        ("pies", "pie"),
        ("knives", "knife"),
        ("sleeves", "sleeve"),
        ("hummus", "hummus"),
        ("menus", "menu"),
        ("lens", "lens"),
        ("chef’s", "chef"),
    ],
)
def test_singular(plural, expected):
    assert singular(plural) == singular(expected) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Great soups.", [("soup", 1)]),
        ("The battery life is great.", [("battery life", 1)]),
        ("I ordered the soup.", [("soup", 0)]),
        ("The soup was great  but the service was slow.", [("soup", 1), ("service", -1)]),
        ("The soup was great but the service was slow.", [("soup", 1), ("service", -1)]),
        ("The soup was bland, friendly service.", [("soup", -1), ("service", 1)]),
        ("The soup was tasty but salty.", [("soup", -1)]),
        ("The soup was pricey but delicious.", [("soup", 1)]),
        ("The fresh bread was terrible.", [("bread", -1)]),
        ("The soup  and the bread were great.", [("soup", 1), ("bread", 1)]),
        ("The soup  we ordered  was bland.", [("soup", -1)]),
        ("I love the soup and the bread.", [("soup", 1), ("bread", 1)]),
        ("I had the soup  and it was great.", [("soup", 1)]),
        ("I had the soup and the service was great.", [("soup", 0), ("service", 1)]),
        ("I had the soup.  Great.", [("soup", 0)]),
        ("The bread is better than the soup.", [("bread", 1), ("soup", 0)]),
        ("The soup is a great choice.", [("soup", 1)]),
        ("The soup isn't very good.", [("soup", -1)]),
        ("The soup was not  good.", [("soup", -1)]),
        ("The soup was not hot, fresh or tasty.", [("soup", -1)]),
        ("I don't like the strap.", [("strap", -1)]),
        ("The strap doesn't work well.", [("strap", -1)]),
        ("The soup is not too salty.", [("soup", 1)]),
        ("The soup is too sweet.", [("soup", -1)]),
        ("The soup was not terrible.", [("soup", 0)]),
        ("The beer was not cold.", [("beer", 0)]),
        ("No problems with the battery.", [("battery", 1)]),
        ("You can't beat the price.", [("price", 1)]),
        ("The prices are high.", [("price", -1)]),
        ("A high quality strap.", [("strap", 1)]),
        ("The bread is very well stocked.", [("bread", 1)]),
        ("A well-stocked bread.", [("bread", 1)]),
        ("The bread is not well stocked.", [("bread", -1)]),
        ("Well, we waited for the soup.", [("soup", 0)]),
        ("It fits well.", [("fit", 1)]),
        ("The service is top notch.", [("service", 1)]),
        ("If only  the strap were softer.", [("strap", -1)]),
        ("The soup would be great with sauce.", [("soup", 0)]),
        ("I heard  the soup is amazing.", [("soup", 0)]),
        ("Is the soup good?", [("soup", 0)]),
        ("We were looking for good bread.", [("bread", 0)]),
    ],
)
def test_polarity_in_context(text, expected):
    assert judged(text, EVERYDAY) == expected


def test_polarity_belongs_to_the_pair():
    lexicon = lexicon_of(tea={"sweet": 1}, soup={"sweet": -1, "great": 0})
    assert judged("Sweet tea. Sweet soup. Great soup.", lexicon) == [("tea", 1), ("soup", -1), ("soup", 0)]
    assert judged("The tea is not sweet.", lexicon) == [("tea", -1)]


def test_only_the_head_of_a_compound_is_judged():
    assert judged("The sushi chef was terrible.", lexicon_of("sushi", "chef")) == [("chef", -1)]


def test_without_a_lexicon_only_judged_phrases_are_aspects():
    text = "I ordered the soup. The battery life is great. Terrible straps. A good thing."
    assert judged(text, None) == [("battery life", 1), ("strap", -1)]


@pytest.mark.parametrize("lexicon", [None, EVERYDAY, lexicon_of()])
@pytest.mark.parametrize("texts", [(), ("",), (" ", "."), ("great",)])
def test_nothing_to_find(lexicon, texts):
    assert AspectTagger(lexicon).mentions(parse(*texts)) == MENTIONS.empty_table()


@pytest.mark.parametrize("lexicon", [None, EVERYDAY, lexicon_from(zip(babble(2, 300), [1, 5] * 150, strict=True))])
def test_offsets_are_exact_and_batch_mates_change_nothing(lexicon):
    texts, tagger = babble(0, 300), AspectTagger(lexicon)
    whole = parse(*texts)
    found = [[] for _ in texts]
    for row in tagger.mentions(whole).to_pylist():
        edu = row.pop("edu")
        text = whole.text_of_edu[edu]
        assert whole.start[edu] <= row["start"] < row["end"] <= whole.end[edu]
        assert " ".join(map(singular, texts[text][row["start"] : row["end"]].split())) == row["aspect"]
        assert (row["opinion"] is None) == (row["polarity"] == 0)
        assert row["polarity"] in (0, row["tone"])
        assert not found[text] or found[text][-1]["end"] <= row["start"]
        found[text].append(row)
    assert sum(map(len, found)) > 50
    assert found == [tagger.mentions(parse(text)).drop_columns("edu").to_pylist() for text in texts]


def test_counts_do_not_depend_on_shards_or_their_order(monkeypatch):
    monkeypatch.setattr("justirec.aspects.mining._ROWS_BEFORE_FOLDING", 10)
    texts, ratings = babble(1, 300), np.resize([1, 5, np.nan, 4], 300)
    whole = merge_counts([count_candidates(parse(*texts), ratings)])
    shards = np.array_split(np.random.default_rng(0).permutation(300), 17)
    pieces = merge_counts(count_candidates(parse(*(texts[i] for i in shard)), ratings[shard]) for shard in shards)
    assert pieces == whole
    assert build_lexicon(pieces.take(np.arange(len(pieces))[::-1])) == build_lexicon(whole)
    assert len(build_lexicon(whole)) > 5


def test_no_reviews_give_an_empty_lexicon():
    assert build_lexicon(merge_counts([])) == LEXICON.empty_table()
    assert build_lexicon(count_candidates(parse(), np.empty(0))) == LEXICON.empty_table()


def test_aspects_are_judged_common_nouns():
    text = "Great soups. Bland soup. The battery life is good. A good time. Acme is great. I ordered tea."
    lexicon = mine([(text, np.nan)] * 3 + [("Great toast.", np.nan)])
    assert list(lexicon.items()) == [("soup", {"bland": -1, "great": 1}), ("battery life", {"good": 1})]


def test_the_most_judged_aspect_comes_first():
    lexicon = mine([("Great soup. Good soup. Great bread. I had bread. I ordered bread.", np.nan)] * 3)
    assert list(lexicon) == ["soup", "bread"]


def test_what_the_reviewer_owns_is_an_aspect_only_if_often_judged():
    owned = [("I had my battery. I had the screen. My strap is great.", 5)] * 30
    assert set(mine(owned + [("Great battery. Great screen.", 5)] * 3)) == {"screen", "strap"}


def test_the_end_of_a_hyphenated_word_is_no_aspect():
    assert list(mine([("The hi-tea is great. Wow - soup is great.", 5)] * 9)) == ["soup"]


def test_an_adjective_that_names_a_kind_joins_the_aspect():
    lexicon = mine([("The french toast was great.", 5)] * 30)
    assert lexicon == {"french toast": {}, "toast": {"great": 1}}


def test_ratings_give_one_word_two_polarities():
    seeds = [("The bread is great.", 5), ("The bread is terrible.", 1)]
    lexicon = mine([*seeds, ("The tone is fierce.", 5), ("The noise is fierce.", 1)] * 40)
    assert (lexicon["tone"], lexicon["noise"]) == ({"fierce": 1}, {"fierce": -1})


def test_without_ratings_polarity_spreads_across_and_and_but():
    lexicon = mine([("The tea is sweet and delicious.", np.nan), ("The soup is tasty but sweet.", np.nan)] * 40)
    assert (lexicon["tea"]["sweet"], lexicon["soup"]["sweet"]) == (1, -1)


def test_links_stay_linear_in_a_review_of_nothing_but_lists():
    opinions = Opinions(parse("soup, " * 5000 + "bread are " + "good, " * 5000))
    assert 0 < len(link(opinions, *noun_phrases(opinions)).word) < 5000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We waited  for the soup.", (0, -1)),
        ("We returned for the soup.", (0, 1)),
        ("We never returned for the soup.", (0, -1)),
        ("We waited  but we returned for the soup.", (0, 1)),
        ("We waited for the soup  but the service was great.", (0, -1)),
        ("I had the soup and the service was great.", (0, 1)),
        ("We waited and waited and the soup was great.", (1, 1)),
        ("I ordered the soup.", (0, 0)),
        ("We waited. I ordered the soup.", (0, 0)),
        ("I heard  they returned for the amazing soup.", (0, 0)),
        ("I wish  we returned for the soup.", (0, 0)),
    ],
)
def test_tone_is_inferred_from_the_clause_and_polarity_is_not(text, expected):
    assert toned(text, RATED) == expected


@pytest.mark.parametrize("rating", [np.nan, 5, 1])
def test_without_telling_ratings_cues_are_learnt_from_seed_words(rating):
    texts = ["Great soup, we returned.", "Bad soup, we waited.", "I ordered tea."]
    lexicon = lexicon_from([(text, rating) for text in texts] * 60)
    tones = [toned(f"We {verb} for the soup.", lexicon) for verb in ("returned", "waited", "ordered")]
    assert tones == [(0, 1), (0, -1), (0, 0)]


def test_one_bad_review_does_not_make_all_other_words_good():
    lexicon = lexicon_from([("Great soup. I ordered tea.", 5)] * 500 + [("Slow.", 1)])
    assert toned("I ordered soup.", lexicon) == (0, 0)


def test_naming_an_aspect_sets_no_tone():
    lexicon = lexicon_from([("Great soup.", 5), ("Bad chef.", 1)] * 60)
    assert toned("The chef.", lexicon, "chef") == (0, 0)


def test_a_lexicon_without_cues_takes_the_tone_from_seed_words():
    lexicon = RATED.drop_columns("cues")
    assert toned("I had the soup and the service was slow.", lexicon) == (0, -1)
    assert toned("We waited for the soup.", lexicon) == (0, 0)


def test_an_inferred_tone_is_stored_but_is_no_praise():
    text = "I had the soup and the service was great."
    reviews = pa.Table.from_pylist([{"review_id": "r", "text": text}], schemas.REVIEWS)
    justifications, mentions = extract(reviews, parse(text), np.ones(1), 0.5, AspectTagger(EVERYDAY))
    assert justifications["praised"].to_pylist() == [["service"]]
    assert mentions.select(["polarity", "tone"]).to_pydict() == {"polarity": [0, 1], "tone": [1, 1]}
