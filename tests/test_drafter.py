"""The bundled drafter, and what holds of it whatever its weights are."""

import re
from collections import Counter

import pytest
import torch

from justirec.answers.expander import prompt
from justirec.generators.drafter import GLUE, Drafter, DrafterSettings
from justirec.generators.proposing import expand
from justirec.text.vocabulary import Vocabulary

PHRASES = ["wobbly tripod legs", "not worth the money", "no free wifi", "zorbly fnarks", "USB port broke after a week"]


def draft(*phrases, seed=None, model=None):
    return expand(model or Drafter.bundled(), [prompt(phrases, None, None, None, seed)])[0]


def words(text):
    return Counter(re.findall(r"[\w']+", text.lower()))


@pytest.mark.parametrize(
    ("phrase", "sentence"),
    [
        ("Crispy Gnocchi", r"The gnocchi (is|was|are|were) crispy\."),
        ("too many ads", r"(There are|It has) too many ads\."),
        ("battery dies quickly", r"The battery dies quickly\."),
        ("not worth the money", r"(It's|It is|It was|This is) not worth the money\."),
        ("LOVE THE NECKLINE!", r"I love the neckline\."),
        ("The room was clean.", r"The room was clean\."),
        ("poor quality - runs small", r"The quality (is|was) poor\. It runs small\."),
    ],
)
def test_a_phrase_becomes_a_sentence(phrase, sentence):
    assert re.fullmatch(sentence, draft(phrase))


@pytest.mark.parametrize("trained", [True, False])
@pytest.mark.parametrize("seed", [None, 1])
def test_every_word_is_kept_and_only_glue_is_added(trained, seed):
    torch.manual_seed(0)
    model = None if trained else Drafter(DrafterSettings(width=16), Vocabulary.build(Counter(), 1, 1)).eval()
    for phrase in PHRASES:
        written = words(draft(phrase, seed=seed, model=model))
        assert not words(phrase) - written
        assert set(written - words(phrase)) <= set(words(" ".join(GLUE)))


@pytest.mark.parametrize("phrase", ["一流", "5/5", "Is it waterproof?", "It " + "goes on and " * 40 + "on"])
def test_what_is_no_short_english_phrase_stays_as_it_is(phrase):
    assert draft(phrase).removesuffix(".") == phrase


def test_a_bare_name_gets_no_dangling_verb_and_bare_marks_break_nothing():
    assert draft("battery life").endswith("battery life.")
    assert draft("...", " ", "; ", "easy to install").endswith("easy to install.")


def test_a_seed_varies_a_draft_and_its_batch_does_not():
    prompts = [
        prompt(["friendly staff", "no free wifi", "easy to install"], None, None, None, seed)
        for seed in (None, *range(8))
    ]
    together = expand(Drafter.bundled(), prompts)
    assert together == [expand(Drafter.bundled(), [one])[0] for one in prompts]
    assert len(set(together)) > 2
