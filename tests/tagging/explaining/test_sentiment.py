import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics.analysis.findings.sentiment import NEGATIVE, NEUTRAL, POSITIVE, Sentiments, mentions_to_read
from seedtopics.cache import Cache
from seedtopics.pretrained.defaults import ENGLISH_READER
from seedtopics.progress import ignore_progress
from seedtopics.readers import open_reader
from seedtopics.tagging.explaining.sentiment import polarities, topic_clauses
from seedtopics.text.clauses import split_clauses
from seedtopics.text.words import split_words


@pytest.mark.parametrize(
    ("text", "food", "staff"),
    [
        ("The cake in the cafe was delicious but the staff were rude.", POSITIVE, NEGATIVE),
        ("Awful coffee, wonderful staff", NEGATIVE, POSITIVE),
        ("Fresh sandwiches, friendly guides", POSITIVE, POSITIVE),
        ("The food and staff were dreadful.", NEGATIVE, NEGATIVE),
        ("We had lunch at noon. The staff were so kind.", NEUTRAL, POSITIVE),
    ],
)
def test_each_topic_gets_its_own_verdict(tagger, text, food, staff):
    model, reader = tagger.model_, open_reader(ENGLISH_READER)
    (clauses,) = topic_clauses(model, [text], Cache(None), ignore_progress)
    names = ["Food and drink", "Staff"]
    passages = [clauses[model.codebook.names.index(name)] for name in names]
    read = polarities(reader, passages, names, Cache(None), ignore_progress)
    assert Sentiments(np.zeros(2, int), np.arange(2), read).sentiments.tolist() == [food, staff]


@given(st.lists(st.sampled_from(["food", "the", "but", "and", "with", ", ", "; ", " - ", "…", "?", " "])).map(" ".join))
def test_clauses_lose_no_word(sentence):
    assert split_words(" ".join(piece for turn in split_clauses(sentence) for piece in turn)) == split_words(sentence)


def test_each_topic_is_sampled_in_the_given_order():
    tagged = np.array([[1, 0], [1, 1], [1, 0], [1, 0]], dtype=bool)
    assert np.transpose(mentions_to_read(tagged, np.array([3, 0, 1, 2]), 2)).tolist() == [[3, 0], [0, 0], [1, 1]]
