import numpy as np
import pytest

from seedtopics import Codebook, Topic
from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.analysis.seeds import coinciding_topics, doubt_seeds, seed_records, suggest_seeds, words_of_missed_texts
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.text.corpus import text_keys


def test_suggestions_are_new_words_of_the_topic_with_true_counts(codebook, reviews, sample, tags):
    index = SeedIndex(reviews, "en")
    suggestions = suggest_seeds(index, codebook, tags.evidence_sentences(), 3)
    fitting = []
    for topic in codebook:
        for word, count, (example,) in suggestions[topic.id]:
            assert word not in [term.lower() for each in codebook for term in each.terms]
            assert index.matches(Topic(word))[0].texts == count
            assert SeedIndex([example], "en").matches(Topic(word))[0].texts == 1
            labels = sample["labels"][sample["review"].str.contains(word, case=False, regex=False)]
            fitting.append(labels.str.contains(topic.name, regex=False).mean())
    assert len(fitting) >= 2 * len(codebook)
    assert np.mean(fitting) > 3 * np.mean([sample["labels"].str.contains(name).mean() for name in codebook.names])


def test_broad_and_shared_seeds_are_flagged():
    texts = [f"A good place number {n}." for n in range(30)] + [f"The food was cheap on day {n}." for n in range(70)]
    codebook = Codebook({"Food": "good, meals", "Price": "meal, bill"})
    assert doubt_seeds(SeedIndex(texts, "en"), codebook) == [
        "Food: “good” is in 30% of all sentences; it may be too broad.",
        "Food and Price share “meal”, which gives a text both.",
    ]


def test_topics_coincide_only_beyond_chance():
    generator = np.random.default_rng(0)
    staff = generator.random(500) < 0.2
    tagged = np.c_[staff, staff ^ (generator.random(500) < 0.02), generator.random((500, 2)) < 0.9]
    (warning,) = coinciding_topics(Codebook({"Staff": "", "Service": "", "Food": "", "Place": ""}), tagged, "fast")
    assert warning.startswith("Staff and Service nearly coincide")


def test_seeds_and_missed_words_against_checks():
    texts = [
        "The bill was high.",
        "Bill served us.",
        "A bargain here.",
        "Real bargains. Come here!",
        "Fun here.",
        "A bill.",
    ]
    topic, index = Topic("Price", "bill, cheap"), SeedIndex(texts, "en")
    keys = text_keys(texts)
    truth = Truth(keys[:5], [topic.id], np.array([[1], [0], [1], [1], [0]]), np.ones(5))
    assert [(r.term, r.right, r.matched) for r in seed_records(index, topic, truth)] == [
        ("bill", 1, 2),
        ("cheap", 0, 0),
        ("Price", 0, 0),
    ]
    ((word, count),) = words_of_missed_texts(index, Codebook([topic]), keys[2:4], keys[[1, 4]], 5)
    assert (word.rstrip("s"), count) == ("bargain", 2)


@pytest.mark.parametrize(
    ("description", "preset", "step"),
    [
        ("", "fast", "give Runs small and Runs large a description, and tag with Balanced"),
        ("It is so.", "balanced", "tag with Thorough"),
        ("It is so.", "thorough", "on Teach"),
    ],
)
def test_a_topic_that_lies_within_another_is_named_with_the_next_step(description, preset, step):
    rows, codebook = np.arange(1200), Codebook(Topic(n, description=description) for n in ("Runs small", "Runs large"))
    (warning,) = coinciding_topics(codebook, np.c_[rows < 578, (rows >= 361) & (rows < 638)], preset)
    assert warning.startswith("217 of the 277 texts tagged Runs large are also tagged Runs small.")
    assert step in warning


def test_one_side_is_offered_neither_neutral_words_nor_the_other_sides():
    small = [f"So snug and pinching in size medium, order {n}." for n in range(30)]
    large = [f"So huge in size medium, order {n}. Far too roomy, item {n}." for n in range(30)]
    index = SeedIndex([*small, *large, *(f"Lovely colour {n}." for n in range(200))], "en")
    codebook = Codebook([Topic("Runs small", "snug", group="Fit"), Topic("Runs large", "huge", group="Fit")])
    # As a tagger that goes by similarity has it: "roomy" is on the wrong side, and the rest on both.
    about_size = {sentence for sentence in index.sentences.texts if "size" in sentence}
    roomy = {sentence for sentence in index.sentences.texts if "roomy" in sentence}
    evidence = dict(zip(codebook.ids, [about_size | roomy, about_size - set(small)], strict=True))
    assert [found.term for found in suggest_seeds(index, codebook, evidence, 6)[codebook.ids[0]]] == ["pinching"]
