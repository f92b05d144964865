"""The dataset's leak rules, on cases that the sample lacks."""

import pyarrow as pa

from justirec.config import DatasetSettings
from justirec.generators.examples import add_history, hold_out, one_copy
from justirec.text.voices import voices

SETTINGS = DatasetSettings()
LONG = "These strings keep their bright tone for months, and they stay in tune through a whole evening."


def row(voice, text, aspects=(), **more):
    fields = {"review_id": f"r{voice}", "user_id": "ann", "item_id": "i", "start": 0, "split": "train"}
    return fields | {"voice": voice, "text": text, "aspects": list(aspects)} | more


def test_copies_share_a_voice_and_coincidences_do_not():
    texts = [LONG, LONG.upper() + "!", "Nice fit.", "nice fit", "Nice fit.", "Nice fit.", "Nice fit."]
    users = ["ann", "bob", "ann", "ann", "bob", None, None]
    found = voices(pa.table({"text": texts, "user_id": users, "review_id": list("abcdefg")})).to_pylist()
    assert [found.index(voice) for voice in found] == [0, 0, 2, 2, 4, 5, 6]


def test_a_repeated_review_counts_once():
    review = [row(1, "Bright tone"), row(1, "Fair price", start=20)]
    variants = [edu | {"item_id": "j", "review_id": "other"} for edu in review]
    assert one_copy(variants + review + review) == review


def test_only_users_with_enough_reviews_are_held_out():
    def splits(reviews, each, **more):
        rows = [row(voice, f"text {voice} {n}", **more) for voice in range(reviews) for n in range(each)]
        return sorted(row["split"] for row in hold_out(rows, SETTINGS))

    assert splits(3, 2) == ["dev", "test", "train", "train"]
    assert splits(2, 3) == ["train"] * 6
    assert splits(4, 1) == ["train"] * 4
    assert splits(3, 2, user_id=None) == ["train"] * 6


def test_a_target_is_not_in_its_own_references_or_persona():
    rows = [
        row(1, "The tone is bright.", ["tone"]),
        row(1, "The case is sturdy.", ["case"]),
        row(2, "and the tone is bright", ["tone"]),
        row(3, "The price is fair.", ["price"]),
        row(4, "The strap is soft.", ["strap"], split="test"),
    ]
    first, *_, held = add_history(rows, "references", "persona", True, SETTINGS)
    assert (first["references"], first["persona"]) == (["The price is fair."], ["price", "tone"])
    assert held["persona"] == ["tone", "case", "price"]
    assert len(held["references"]) == 3
    assert "The strap is soft." not in held["references"]
