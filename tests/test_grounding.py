"""Answers claim only what reviews support. These runs are written without Ray, from the same functions."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest

from justirec import Justifier, JustirecError, schemas
from justirec.aspects.tagger import AspectTagger
from justirec.grounding.extraction import drop_reasons, extract
from justirec.grounding.support import opens_as_reviewers_do, substance, supporters
from justirec.results import Support
from justirec.run_folder import RunFolder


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


@pytest.mark.parametrize(
    ("sentence", "review", "supported"),
    [
        ("The soup is rich.", "and the soup was really rich,", True),
        ("The soup is very rich.", "Super rich soup!", True),
        ("The soup is rich and hot.", "The soup here is rich and hot", True),
        ("The soup is very rich.", "The soup is rich", False),
        ("The soup is rich and hot.", "The soup is rich", False),
        ("The soup is rich and cheap.", "Rich soup and cheap beer", False),
        ("The soup is greasy.", "The soup is not greasy", False),
        ("The soup is greasy.", "Tasty and not greasy soup", False),
        ("The soup is great.", "Good soup and great bread", False),
        ("The soup is rich and.", "The soup is rich and hot", False),
        ("The soup rich.", "Rich soup", False),
        ("The soup is pretty.", "The soup is pretty good", False),
        ("The soup.", "The soup is rich", False),
    ],
)
def test_support(sentence, review, supported):
    assert bool(supporters(sentence, 1, [{"text": review, "voice": 1}])) == supported


def test_specific_praise_outranks_bland_and_faint_praise():
    ranked = ["The soup is rich and hot.", "The soup is rich.", "The soup is really good.", "The soup is pretty good."]
    assert all(substance(better) > substance(worse) for better, worse in pairwise(ranked))


def test_a_sentence_must_open_as_some_review_does():
    praise = [{"text": "These strings were bright"}, {"text": "They sound great"}]
    assert opens_as_reviewers_do("The strings are great.", "strings", praise)
    assert not opens_as_reviewers_do("The strings is great.", "strings", praise)
    assert not opens_as_reviewers_do("The sound great.", "sound", praise)
