"""Answers to "What did you like?" name several topics each, often with no punctuation."""

from random import Random

import numpy as np
import pytest

from seedtopics import Tagger
from seedtopics.codebook.matching import match_terms
from seedtopics.codebook.seed_index import SeedIndex

TOPICS = {
    "Room": "bed, bathroom",
    "Staff": "reception, friendly",
    "Location": "location, central",
    "Breakfast": "buffet",
    "Cleanliness": "clean, spotless",
}
REMARKS = {
    "Room": ["Very nice room", "Room was huge", "Lovely big room with a view"],
    "Staff": ["Staff very friendly", "Helpful staff", "The staff went out of their way for us"],
    "Location": ["Great location", "Location was good", "Perfect location"],
    "Breakfast": ["Excellent breakfast", "Breakfast had lots of choice"],
    "Cleanliness": ["Very clean", "Everything spotless"],
}


@pytest.fixture(scope="module")
def answers():
    random = Random(0)
    named = [random.sample(list(REMARKS), random.randint(1, 4)) for _ in range(150)]
    texts = [" ".join(random.choice(REMARKS[topic]) for topic in topics) for topics in named]
    return [*texts[:75], *map(str.lower, texts[75:])], np.array([[t in topics for t in TOPICS] for topics in named])


@pytest.mark.parametrize(("preset", "omega"), [("fast", None), ("balanced", None), ("balanced", 0)])
def test_topics_do_not_crowd_each_other_out(answers, preset, omega):
    texts, labels = answers
    tagged = Tagger(TOPICS, preset, omega=omega).fit_tag(texts).tagged
    assert (tagged[labels].mean(), tagged[~labels].mean()) == pytest.approx((1, 0), abs=0.02)


def test_the_evidence_is_the_remark():
    text = "Very nice room Staff very friendly Great location"
    tags = Tagger(TOPICS, "fast").fit_tag([text])
    assert [tags.evidence(0, topic) for topic in range(3)] == [
        "Very nice room",
        "Staff very friendly",
        "Great location",
    ]


def test_with_omega_at_0_every_seed_counts(codebook, reviews):
    index = SeedIndex(reviews, "en")
    # Stray tags are CorEx's guesses from words that are no seeds. One random start gives from none to over 1%.
    tagged = np.array([Tagger(codebook, "fast", omega=0, seed=seed).fit_tag(reviews).tagged for seed in range(4)])
    hits = np.stack([match_terms(index.sentences, topic).any(axis=1) for topic in codebook], axis=1)
    searched = index.texts_of(hits, np.arange(len(reviews)))
    assert tagged[:, searched].all()
    assert tagged[:, ~searched].mean() < 0.01
