"""What we know of English: like meanings, kinds of things, what people avoid, and what is unfit to show."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from justirec.meaning.exclusions import CUES, ruled_out, unwanted
from justirec.meaning.fitness import unfit
from justirec.meaning.kinds import falls_under, kinds_of
from justirec.meaning.vectors import embed
from justirec.points.qualities import are_opposed, means_the_same


@pytest.mark.parametrize(
    ("one", "same", "other"),
    [
        ("crispy", "crunchy", "soggy"),
        ("quiet", "have no noise", "clean"),
        ("easy to install", "simple to install", "easy to clean"),
        ("not greasy", "not oily", "greasy"),
    ],
)
def test_qualities_meet_by_meaning(one, same, other):
    assert (means_the_same(one, same), means_the_same(one, other)) == (True, False)


@pytest.mark.parametrize(("praise", "opposite", "other"), [("quiet", "noisy", "small"), ("sweet", "too sweet", "cold")])
def test_a_complaint_contradicts_only_its_own_praise(praise, opposite, other):
    assert (are_opposed(praise, opposite), are_opposed(praise, other)) == (True, False)


@given(st.lists(st.text(max_size=30), max_size=5))
def test_any_text_has_a_vector_that_does_not_depend_on_its_batch(texts):
    for text, vector in zip(texts, embed(texts), strict=True):
        assert np.allclose(vector, embed([text])[0], atol=1e-5)
        assert round(float(np.linalg.norm(vector)), 3) in (0, 1)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("I have a severe nut and dairy allergy.", {"nut", "dairy"}),
        ("Allergic to shrimp, crab and peanuts, so I asked.", {"shrimp", "crab", "peanut"}),
        ("I'm lactose intolerant.", {"dairy"}),
        ("As a vegan I get few choices.", {"vegan"}),
        ("We keep kosher at home.", {"kosher"}),
        ("I don't drink, so I skipped the bar.", {"alcohol"}),
        ("I really can't stand horror games.", {"horror"}),
        ("Not a big fan of mushrooms or olives.", {"mushroom", "olive"}),
        ("I'm not a coffee person.", {"coffee"}),
        ("Wool makes me itch.", {"wool"}),
        ("Sesame makes my throat swell up.", {"sesame"}),
        ("I haven't eaten meat in years.", {"meat"}),
        ("I am gluten-free.", {"gluten"}),
        ("I am not a vegetarian, but the tofu was good.", set()),
        ("My friend is vegan.", set()),
        ("I hate the beer here.", set()),
        ("I hate to say it, but I don't like it.", set()),
        ("If you have a peanut allergy, ask first.", set()),
        ("The room was noisy.", set()),
    ],
)
def test_what_a_person_avoids(text, terms):
    assert set(ruled_out(text)) == terms
    assert not terms or re.search(CUES, text, re.IGNORECASE)


def test_a_need_rules_things_out_too():
    assert set(unwanted("a dairy-free dessert without nuts, and no fuss")) == {"dairy", "nut"}


@pytest.mark.parametrize(
    ("term", "under", "clear"),
    [
        ("vegetarian", "The ribs are tender.", "The veggie burger is crisp."),
        ("shellfish", "The lobster roll is huge.", "The oyster mushrooms are meaty."),
        ("alcohol", "The margaritas are strong.", "The root beer is cold."),
        ("dairy", "The gelato is smooth.", "The peanut butter is fresh."),
        ("pork", "The bacon is crisp.", "The turkey bacon is crisp."),
        ("gluten", "The pizza is thin.", "The gluten-free pizza is thin."),
        ("zombie", "The zombies are scary.", "The music is calm."),
    ],
)
def test_what_falls_under_it(term, under, clear):
    assert (falls_under(term, under), falls_under(term, clear)) == (True, False)


def test_kinds_nest():
    assert kinds_of("martini")[:2] == ("cocktail", "alcohol")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("The fries are f*cking great", "swearing"),
        ("Fuuuuck, what a shitty strap", "swearing"),
        ("Great tacos, you idiots", "swearing"),
        ("The waitresses are really cute", "looks"),
        ("Friendly and good-looking bartenders", "looks"),
        ("Our server Tyrone was quick", "name"),
        ("ask for melissa", "name"),
        ("Call 415-555-0199", "contact"),
        ("see example.com for more", "contact"),
        ("This balm cleared my psoriasis", "health"),
        ("It is safe for celiacs", "health"),
        ("The shiitake dumplings are great for everyday lunches", None),
        ("The staff brought hot towels", None),
        ("The staff are pretty quick", None),
        ("The eggs Benedict and the Caesar salad are good", None),
        ("Will buy again, the grass is soft", None),
    ],
)
def test_what_is_unfit(text, reason):
    assert unfit(text) == reason


@given(st.text(max_size=60))
def test_no_text_breaks_the_readers(text):
    assert unfit(text) in (None, "swearing", "looks", "name", "contact", "health")
    assert all(term.strip() for term in ruled_out(f"I hate {text}"))
