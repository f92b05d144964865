"""Word vectors from a corpus's own words."""

import random

import numpy as np
import pytest

from justirec.text.word_vectors import WIDTH, WordVectors

TOPICS = [["pizza", "pasta", "bread", "cheese"], ["waiter", "hostess", "manager", "barman"]]


@pytest.fixture(scope="module")
def learned():
    chance = random.Random(0)
    texts = [chance.sample(chance.choice(TOPICS), 3) for _ in range(400)]
    return WordVectors.learn([*texts, [], ["rare"], ["lonely"], ["lonely"]], 2, 100, 5, 1, 0)


def test_words_of_one_topic_meet_and_those_of_two_do_not(learned):
    food, staff = map(learned.of, TOPICS)
    assert (food @ food.T).min() > 0.5 > 0.01 > abs(food @ staff.T).max()


def test_a_rare_word_is_left_out_and_one_with_no_neighbours_has_no_direction(learned):
    assert sorted(learned.words) == sorted(["lonely", *TOPICS[0], *TOPICS[1]])
    assert learned.vectors.shape == (9, WIDTH)
    assert not learned.of(["lonely"]).any()


def test_an_unseen_word_goes_by_its_letters(learned):
    pizzas, pizza, foreign = learned.of(["pizzas", "pizza", "xyzzy"])
    assert pizzas @ pizza > 0.9
    assert np.isfinite(foreign).all()
