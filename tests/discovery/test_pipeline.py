from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from seedtopics import SeedtopicsError
from seedtopics.cache import Cache
from seedtopics.discovery import lda
from seedtopics.discovery.coherence import coherences, passages
from seedtopics.discovery.pipeline import discover
from seedtopics.discovery.vocabulary import content_words, subject_words
from seedtopics.pretrained.defaults import ENGLISH_ENCODER
from seedtopics.progress import ignore_progress
from seedtopics.text.sample import TextSample


def found_in(texts, count, input="auto", language="en"):
    return discover(TextSample(texts, language), count, 0, input, ENGLISH_ENCODER, Cache(None), ignore_progress)


@pytest.mark.parametrize("input", ["neighbourhoods", "texts"])
def test_planted_topics_are_found_whatever_the_order_of_the_rows(planted, subjects, input, monkeypatch):
    monkeypatch.setattr(lda, "_READINGS", 1500)
    found = found_in(planted, 3, input)
    homes = [
        max(subjects, key=lambda name: topic.terms[0] in f"{name} {subjects[name]}".split()) for topic in found.topics
    ]
    assert sorted(homes) == sorted(subjects)
    for topic, name in zip(found.topics, homes, strict=True):
        # From a random start, LDA may misplace a word.
        assert len(set(topic.distinctive) - set(f"{name} {subjects[name]}".split())) <= (input == "texts")
        assert (topic.coherence > 0.3, topic.size) == (True, pytest.approx(1 / 3, abs=0.05))
        assert topic.weights == sorted(topic.weights, reverse=True)
        assert any(term in topic.examples[0] for term in topic.distinctive)
        assert set(topic.examples) <= set(planted)
    assert found_in([*planted[::-1], planted[0], ""], 3, input) == found


def test_markup_numbers_and_opinions_are_no_terms(text_sample):
    assert not {"br", "href", "http", "org", "12", "the"} & set(content_words(text_sample).words)
    assert not {"great", "loved", "were"} & set(subject_words(text_sample).words)
    plurals = TextSample(["The dresses and berries.", "A dress, two dresses, a berry, an organ, an organism."], "en")
    assert len(subject_words(plurals).words) == 4


def test_coherence_is_a_number_or_unavailable(text_sample, topics):
    mixed = [topic.terms[place] for topic in topics for place in range(3)]
    listed = [[*topics[0].terms, "unseen"], mixed, ["wine", "unseen"], ["unseen"]]
    good, bad, *unavailable = coherences(
        listed, passages(text_sample, content_words(text_sample).words, by_sentence=False)
    )
    assert good > bad
    assert np.isnan(unavailable).all()


def test_an_incoherent_topic_is_set_aside_and_a_count_is_suggested(reviews):
    found = found_in(reviews, None)
    assert len(found.topics) in dict(found.tried)
    assert [topic.set_aside for topic in found.topics] == sorted(topic.coherence < 0.3 for topic in found.topics)
    assert replace(found_in(reviews, len(found.topics)), notes=found.notes, tried=found.tried) == found


def test_ten_texts_survive_and_fewer_words_are_explained(reviews):
    found = found_in([*reviews[:10], "it is what it is"], 50)
    assert 1 < len(found.topics) < 50
    assert "of the 50 topics" in found.notes[0]
    for texts in ([], ["", "ok", "5"], ["the and of"] * 9):
        with pytest.raises(SeedtopicsError, match="too few words"):
            found_in(texts, 5)


def test_short_texts_keep_the_topics_that_coherence_cannot_judge():
    texts = [
        "配送が遅い",
        "配送の箱",
        "配達が遅い",
        "値段が高い",
        "価格が高い",
        "値段と価格",
        "店員が親切",
        "店員の態度",
        "接客が親切",
    ]
    assert len(found_in([f"{text} {n}" for text in texts for n in range(3)], 3, language="ja").kept) == 3


def test_accents_are_kept():
    texts = ["Die Größe der Hose passt.", "Größe und Qualität der Jacke.", "Lieferung und Paket, Qualität!"]
    assert {"größe", "qualität"} <= {term for topic in found_in(texts, 1, language="de").topics for term in topic.terms}


def test_discover_then_label(run, planted, subjects, tmp_path):
    pd.DataFrame({"id": range(len(planted)), "body": planted}).to_csv("in.csv", index=False)
    status, out, _ = run("discover", "in.csv", "--topics", 3, "--out", "topics.csv")
    topics = pd.read_csv("topics.csv")
    assert (status, list(topics)) == (0, ["topic_id", "terms", "weights", "coherence", "label"])
    assert "Wrote 3 of 3 topics" in out
    assert topics["terms"].str.count(" ").equals(topics["weights"].str.count(" "))
    assert run("label", "topics.csv", "--texts", "in.csv", "--out", "labels.csv")[0] == 0
    labels = pd.read_csv("labels.csv")
    assert set(labels["method"]) == {"default", "netl-unsupervised", "netl-supervised"}
    assert list(labels.query("method == 'default' and rank == 1")["label"]) == list(topics["label"])
    assert set(subjects) <= set(labels["label"])
