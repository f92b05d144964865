"""Answers claim only what reviews support. These runs are written without Ray, from the same functions."""

import numpy as np
import pyarrow as pa
import pytest

from justirec import Justifier, JustirecError, schemas
from justirec.aspects.lexicon import LEXICON
from justirec.aspects.tagger import AspectTagger
from justirec.grounding.answering import Slate, supported
from justirec.grounding.claims import claims
from justirec.labelling.extraction import drop_reasons, extract
from justirec.results import Support
from justirec.store.run_folder import RunFolder
from justirec.text.vocabulary import lower_tokens


@pytest.fixture
def justifier(labeller, tmp_path):
    def of(*texts, rating=5, by=None):
        """Every EDU that passes the rules is a justification."""
        rows = [{"user_id": f"u{n}", "item_id": "cafe", "text": text} for n, text in enumerate(texts)]
        rows += [
            {"user_id": user, "item_id": "other", "text": text} for user, own in (by or {}).items() for text in own
        ]
        rows = [row | {"review_id": f"r{n}", "rating": rating} for n, row in enumerate(rows)]
        parse = labeller.segmenter.parse([row["text"] for row in rows])
        scores = np.where(drop_reasons(parse).is_null(), 0.9, np.nan)
        tables = extract(pa.Table.from_pylist(rows, schemas.REVIEWS), parse, scores, 0.5, AspectTagger(None))
        run = RunFolder.to_write(tmp_path)
        for name, table in zip(("justifications", "mentions"), tables, strict=True):
            run.shard(name, "all").write_table(table)
        (run / "aspects.parquet").write_table(LEXICON.empty_table())
        run.finish("label", "test")
        return Justifier.load(tmp_path)

    return of


def answer(justifier, user=None, **options):
    return justifier.justify(user, ["cafe"], **options)[0]


def test_a_quote_is_the_reviewers_exact_words(justifier):
    found = answer(justifier("I came early. The soup is delicious."))
    assert (found.kind, found.text, found.aspect, found.model) == ("quote", "The soup is delicious.", "soup", None)
    assert (found.evidence[0].review_id, found.evidence[0].start, found.support) == ("r0", 14, Support(1, 0))


def test_what_most_complain_of_is_never_praised(justifier):
    found = answer(justifier("The soup is delicious.", "The soup was bland.", "The soup is not good."))
    assert (found.kind, found.text) == ("none", None)
    assert "praise" in found.reason


def test_nor_is_it_praised_in_passing(justifier):
    blamed = ["The service was terrible.", "The service is awful."]
    assert answer(justifier("Delicious soup and great service.", *blamed)).kind == "none"


def test_copies_of_a_review_are_one_voice(justifier):
    copied = "The soup is delicious. We sat by the window for the whole of the afternoon and watched the boats."
    assert answer(justifier(copied, copied, copied)).support == Support(1, 0)


@pytest.mark.parametrize(
    "text",
    [
        "The soup is delicious, but the bowl was filthy.",
        "The soup is delicious if you like salt water.",
        "Delicious soup for only $3.",
        "The delicious soup is safe for a nut allergy.",
        "Our waitress Angela brought delicious soup.",
    ],
)
def test_quotes_that_would_mislead_are_not_shown(justifier, text):
    assert answer(justifier(text)).kind == "none"


def test_praise_in_a_damning_review_is_not_cited(justifier):
    assert answer(justifier("The soup is delicious.", rating=1)).kind == "none"


def test_users_hear_of_what_they_care_about(justifier):
    histories = {
        name: [f"The {topic} was terrible on visit {n}." for n in range(5)]
        for name, topic in (("ann", "soup"), ("bob", "patio"))
    }
    run = justifier("The soup is delicious.", "The patio is beautiful.", by=histories)
    assert [answer(run, user).aspect for user in ("ann", "bob")] == ["soup", "patio"]
    assert answer(run, "ann", aspect="Patios").aspect == "patio"
    assert answer(run, "ann", aspect="parking").kind == "none"
    assert [found.aspect for found in run.justify(None, ["cafe", "cafe"])] == ["patio", "soup"]


def test_mistakes_are_named(justifier):
    run = justifier("The soup is delicious.")
    with pytest.raises(JustirecError, match="list"):
        run.justify("ann", "cafe")
    with pytest.raises(JustirecError, match="no trained generator"):
        answer(run, model="ref2seq")


OPINIONS = frozenset({"rich", "hot", "cheap", "great", "good", "fresh", "greasy", "thin", "thick", "creamy"})


def said(*texts, aspect="soup", users=None):
    rows = [{"text": text, "voice": n, "start": 0, "user_id": users and users[n]} for n, text in enumerate(texts)]
    return [" ".join(claim.words) for claim in claims(aspect, rows, OPINIONS)]


@pytest.mark.parametrize(
    ("reviews", "expected"),
    [
        (["The soup is rich.", "and the soup here was really rich,"], ["rich"]),
        (["The soup is rich.", "Super rich soup!"], ["rich"]),
        (["The soup is rich and hot.", "Hot soup", "Rich soup."], ["rich and hot", "hot", "rich"]),
        (["The soup is great.", "Great soup", "The soup is rich", "Rich soup"], ["rich", "great"]),
        # Nobody said that these two go together.
        (["The soup is thin.", "Thin soup", "The soup is thick", "Thick soup"], ["thick", "thin"]),
        (["The soup is rich.", "The soup is hot."], []),
        (["The soup is cheap.", "Rich soup and cheap beer"], []),
        (["The soup is great.", "The soup is rich and great bread too"], []),
        (["The soup is greasy.", "The soup is not greasy"], []),
        (["The soup is greasy.", "Tasty and not greasy soup"], []),
        (["The soup is rich.", "The onion soup is rich"], []),
        (["The soup is rich.", "A rich soup base"], []),
        (["The soup is good.", "The soup is good with salt"], []),
        (["The soup is pretty good."] * 2, []),
        (["The soup is as good."] * 2, []),
        (["The soup is gluten free and fresh."] * 2, []),
    ],
)
def test_two_reviewers_must_say_each_part_of_a_claim(reviews, expected):
    assert said(*reviews) == [f"the soup is {words}" for words in expected]


def test_a_claim_has_the_reviewers_grammar_and_their_subject():
    assert said("These strings were fresh", "Fresh string", aspect="string") == ["the strings are fresh"]
    assert said(*["The mac and cheese is creamy"] * 2, aspect="cheese") == []
    assert said(*["The soup is rich"] * 2, users=["ann", "ann"]) == []


def answers_to(justifier, *proposals, **options):
    (plan,) = justifier.answering.plan(Slate(None, ["cafe"], model="any", **options))
    return plan, list(supported(plan, proposals).values())


def test_a_proposal_is_generated_a_quote_or_refused(justifier):
    run = justifier("The soup was fresh.", "I came late. Very fresh soup!", "The soup is delicious.")
    _, answers = answers_to(run, "The soup is fresh.", "The soup is delicious.", "The soup is fresh and cheap.")
    assert [(one.kind, one.model, len(one.evidence)) for one in answers] == [
        ("generated", "any", 2),
        ("quote", None, 1),
    ]
    _, (answer,) = answers_to(run, "The soup is fresh and cheap.", unchecked=True)
    assert (answer.text, answer.checked, answer.evidence) == ("The soup is fresh and cheap.", False, [])


def test_bland_praise_gets_something_particular_added(justifier):
    soup = ["The soup is great.", "Really great soup.", "Great soup here, every day.", "The soup was great."]
    run = justifier(*soup, "The bread is fresh.", "Very fresh bread!")
    plan, (answer,) = answers_to(run, "The soup is great, and the bread is fresh.")
    assert plan.prompt["allowed"] == [tuple(lower_tokens(answer.text))]
    assert [("soup" in cited.text, "bread" in cited.text) for cited in answer.evidence] == [(1, 0)] * 2 + [(0, 1)] * 2
    assert answers_to(run, aspect="soup")[0].prompt["allowed"] == [("the", "soup", "is", "great")]
