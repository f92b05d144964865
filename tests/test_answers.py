"""Choosing for a request: tastes, needs, the shop's rules, refusals and highlights."""

import json
from dataclasses import asdict

import pyarrow.parquet as pq
import pytest

from justirec import JustirecError, Run
from justirec.points.checking import supporting

SAID = {
    "inn": [
        (9, "The breakfast buffet is generous."),
        (6, "The rooms are quiet."),
        (4, "The cocktails are inventive."),
        (3, "The garden is peaceful."),
        (7, "The wifi is slow."),
        (2, "The pillows are lumpy."),
    ],
    "dive": [(4, "The soup is cold and bland.")],
    **{
        f"twin{number}": [(5, "The soup is hearty."), (4, "The bread is crusty."), (3, "The patio is sunny.")]
        for number in range(3)
    },
}


@pytest.fixture(scope="module")
def rows():
    said = [(item, text) for item, texts in SAID.items() for times, text in texts for _ in range(times)]
    rows = [
        {
            "review_id": f"r{at}",
            "user_id": f"u{at}",
            "item_id": item,
            "rating": 4,
            "time": "2024-05-06",
            "text": f"Visit {at}.\n{text}",
        }
        for at, (item, text) in enumerate(said)
    ]
    drinks = ["The martini was superb.", "Their margaritas are excellent."]
    return rows + [
        {"user_id": "sipper", "item_id": f"bar{at}", "rating": 5, "text": text} for at, text in enumerate(drinks)
    ]


@pytest.fixture
def shop(here, rows):
    here.label(rows)
    return here


@pytest.fixture(scope="module")
def justifier(new_run, rows):
    (here := new_run()).label(rows)
    return here.justifier()


def answer(justifier, item="inn", user=None, **options):
    return justifier.justify(user, [item], **options)[0]


def test_an_answer_shows_its_people_and_its_evidence(justifier, rows):
    found = answer(justifier, aspect="room")
    assert (found.text, found.support.positive, found.support.negative) == ("The rooms are quiet.", 6, 0)
    texts = {row.get("review_id"): row["text"] for row in rows}
    assert {(texts[one.review_id][one.start : one.end], one.time, one.rating) for one in found.evidence} == {
        ("The rooms are quiet.", "2024-05-06", 4)
    }


def test_highlights_put_the_most_said_first(justifier):
    found = justifier.highlights("inn")
    assert [(one.aspect, one.support.positive) for one in found.pros[:2]] == [("breakfast buffet", 9), ("room", 6)]
    assert [(one.text, one.support.negative) for one in found.cons] == [
        ("The wifi is slow.", 7),
        ("The pillows are lumpy.", 2),
    ]
    assert justifier.highlights("nowhere").code == "unknown_item"


def test_a_taste_says_why_in_the_users_own_words(justifier):
    personal, plain = answer(justifier, user="sipper"), answer(justifier, user="stranger")
    assert (personal.aspect, personal.known_user) == ("cocktail", True)
    assert personal.because in ("The martini was superb.", "Their margaritas are excellent.")
    assert (plain.text, plain.because, plain.known_user) == (answer(justifier).text, None, False)


@pytest.mark.parametrize(
    ("item", "options", "code"),
    [
        ("nowhere", {}, "unknown_item"),
        ("inn", {"aspect": "xyzzy"}, "never_mentioned"),
        ("inn", {"need": "heated pool"}, "never_mentioned"),
        ("inn", {"aspect": "internet"}, "mostly_criticised"),
        ("dive", {}, "mostly_criticised"),
        ("inn", {"aspect": "cocktails", "avoid": ["alcohol"]}, "ruled_out"),
        ("inn", {"min_support": 10}, "ruled_out"),
        ("inn", {"max_chars": 5}, "ruled_out"),
    ],
)
def test_a_refusal_tells_the_truth(justifier, item, options, code):
    found = answer(justifier, item, **options)
    assert (found.text, found.code, bool(found.reason)) == (None, code, True)
    assert (found.support.negative > 0) == (code == "mostly_criticised")


def test_the_shops_rules_fall_back_to_the_next_point(justifier):
    assert answer(justifier, max_chars=25).text == "The rooms are quiet."
    assert answer(justifier, min_support=7).text == "The breakfast buffet is generous."
    found = answer(justifier, max_chars=35, alternatives=2)
    assert [one.aspect for one in (found, *found.alternatives)] == ["breakfast buffet", "room", "cocktail"]
    assert answer(justifier, need="a silent room").because == "a silent room"


def test_a_slate_repeats_no_sentence(justifier):
    assert len({one.text for one in justifier.justify(None, ["twin0", "twin1", "twin2"])}) == 3


def test_a_block_hides_at_once_and_can_be_undone(shop):
    run, justifier = Run(shop.path), shop.justifier()
    before, cited = answer(justifier), answer(justifier, aspect="room").evidence[0].review_id
    run.block(phrase="Breakfast Buffets", review=cited)
    assert "breakfast" not in repr([answer(justifier), justifier.highlights("inn")])
    rooms = answer(justifier, aspect="room")
    assert (rooms.support.positive, cited in [one.review_id for one in rooms.evidence]) == (5, False)
    with pytest.raises(JustirecError, match="no review 'nonesuch'"):
        run.block(review="nonesuch")
    run.block(phrase="Breakfast Buffets", review=cited, undo=True)
    assert answer(justifier) == before


def test_the_command_line_and_bulk_give_what_python_does(shop, cli, tmp_path):
    justifier = shop.justifier()
    printed = json.loads(cli("highlights", shop.path, "--item", "inn", "--json"))
    assert printed["highlights"] == [asdict(justifier.highlights("inn"))]
    cli("highlights", shop.path, "--out", tmp_path / "all")
    stored = {row["item_id"]: row for row in pq.read_table(tmp_path / "all").to_pylist()}
    assert stored["inn"] | {"code": None} == asdict(justifier.highlights("inn")) | {"version": justifier.version}

    options, expected = ["--avoid", "breakfast", "--alternatives", 1], {"avoid": ["breakfast"], "alternatives": 1}
    found = asdict(answer(justifier, user="sipper", **expected))
    printed = json.loads(cli("justify", shop.path, "--user", "sipper", "--item", "inn", "--json", *options))
    assert printed["answers"] == [found]
    (tmp_path / "pairs.csv").write_text("user_id,item_id\nsipper,inn\n")
    cli("justify", shop.path, "--pairs", tmp_path / "pairs.csv", "--out", tmp_path / "answers", *options)
    assert pq.read_table(tmp_path / "answers").to_pylist() == [
        found | {"row": 0, "user_id": "sipper", "version": justifier.version}
    ]


@pytest.mark.parametrize(
    ("sentence", "passes"),
    [
        ("The rooms are really silent.", True),
        ("the room was quiet", True),
        ("The rooms are quiet and spacious.", False),
        ("The rooms are not quiet.", False),
        ("The garden is inventive.", False),
        ("The wifi is great.", False),
    ],
)
def test_the_check_passes_only_what_the_points_say(justifier, sentence, passes):
    points = [one.point for one in justifier.catalogue.item("inn").pros]
    assert bool(supporting(sentence, points)) == passes


def test_copies_and_repeats_count_once(here):
    copied = "The lemon tart is sharp and creamy, as my aunt used to make it on Sundays in the summer."
    rows = [{"user_id": f"u{number}", "text": copied} for number in range(4)]
    rows += [{"text": f"Note {number}.\nThe lemon tart is wonderfully sharp every single time."} for number in range(4)]
    here.label([row | {"item_id": "cafe"} for row in rows])
    assert answer(here.justifier(), "cafe").support.aspect_positive == 2


def test_the_summary_joins_synonyms_and_a_lexicon_overrules(new_run, tmp_path):
    rows = [
        {"item_id": "inn", "text": text} for text in ("The waiter was kind.", "Rude server.", "The waiter is slow.")
    ]
    (plain := new_run()).label(rows)
    assert [(row["aspect"], row["synonyms"], row["count"]) for row in plain.rows("aspects.parquet")] == [
        ("waiter", ["server"], 3)
    ]
    (tmp_path / "lexicon.csv").write_text("aspect,opinion,polarity\nwaiter,slow,1\n")
    (listed := new_run()).label(rows, lexicon=str(tmp_path / "lexicon.csv"))
    assert [(row["opinion"], row["polarity"]) for row in listed.rows("mentions") if row["aspect"]] == [
        ("kind", 1),
        ("slow", 1),
    ]


def test_praise_that_the_model_misreads_is_no_con(here):
    here.label(
        [{"item_id": "cafe", "text": text} for text in ("The croissants are flaky and buttery.", "The soup is bland.")]
    )
    assert [con.text for con in here.justifier().highlights("cafe").cons] == ["The soup is bland."]


def test_highlights_name_a_thing_once(here):
    said = [
        "The beer list is great.",
        "The beer selection is huge.",
        "The deep dish is rich.",
        "The deep dish pizza is hot.",
    ]
    here.label([{"item_id": "pub", "user_id": f"u{at}", "text": f"Visit {at}.\n{said[at % 4]}"} for at in range(12)])
    assert sorted(one.aspect.split()[0] for one in here.justifier().highlights("pub").pros) == ["beer", "deep"]


def test_an_answer_does_not_depend_on_the_requests_before_it(shop):
    requests = [{}, {"max_chars": 35}, {"avoid": ["cocktail", "room"]}, {"aspect": "breakfast"}, {}]
    alone = [shop.justifier().justify(None, ["inn"], **options) for options in requests]
    assert len({answer.text for (answer,) in alone}) > 1
    justifier = shop.justifier()
    for options, expected in zip(requests, alone, strict=True):
        answers = justifier.justify(None, ["inn"], **options)
        assert answers == expected
        answers[0].evidence.clear()
