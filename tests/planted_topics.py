"""Texts with known subjects, for finding and naming topics."""

import numpy as np
import pytest

from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.text.sample import TextSample

SUBJECTS = {
    "wine list": "wine bottle glass beer cocktail vodka whisky cider",
    "car park": "car parking garage bus train station ticket traffic",
    "customer service": "waiter staff manager hostess waitress customer service receptionist",
}


@pytest.fixture(scope="session")
def subjects():
    return SUBJECTS


@pytest.fixture(scope="session")
def planted():
    """Short texts, each about one of the subjects."""
    random = np.random.default_rng(0)
    return [
        f"The {random.choice(words.split())} and the {random.choice(words.split())} were great, as was the "
        f"{random.choice([name, *words.split()])}. We loved it {number} times! <br><a href='http://x.org'>See</a>"
        for number in range(80)
        for name, words in SUBJECTS.items()
    ]


@pytest.fixture(scope="session")
def text_sample(planted):
    return TextSample(planted, "en")


@pytest.fixture(scope="session")
def topics():
    return [TopicTerms(name, words.split()) for name, words in SUBJECTS.items()]
