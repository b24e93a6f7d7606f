from collections import Counter
from dataclasses import replace
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from seedtopics.naming.names import TopicName
from seedtopics.study.assignment import Dealer
from seedtopics.study.design import Design, StudyTopic, rated_as


def real(questions):
    return [(slot.topic_id, rated_as(slot.label)) for slots in questions for slot in slots if not slot.distractor]


@settings(max_examples=15)
@given(st.integers(0, 1000))
def test_a_survey_has_the_papers_shape_and_balance(design, seed):
    questions = Dealer(design, {}).deal(Random(seed))
    subjects = Counter(design.asked_topics[slots[0].topic_id].subject for slots in questions)
    assert sorted(subjects.values()) == [2, 2, 3]
    assert len({slots[0].topic_id for slots in questions}) == 7
    for slots in questions:
        assert (len({slot.label for slot in slots}), sum(slot.distractor for slot in slots)) == (10, 1)
        given_by = Counter(slot.label.split()[0] for slot in slots)
        counts = [given_by[method] + given_by["shared"] for method in design.methods]
        assert max(counts) - min(counts) <= 1


def test_the_distractor_has_no_fixed_place(design):
    questions = [slots for seed in range(12) for slots in Dealer(design, {}).deal(Random(seed))]
    assert {[slot.distractor for slot in slots].index(True) for slots in questions} == set(range(10))


def test_the_promised_raters_give_every_label_two_ratings_with_little_waste(design):
    needed, dealer = Dealer(design, {}).surveys_needed(), Dealer(design, {})
    assert len(dealer.labels) == 12 * 28
    # 28 labels are 4 questions, and each of 12 topics needs them twice: 96 questions, at 7 a survey.
    assert needed == 14
    counts = Counter(key for seed in range(needed) for key in real(dealer.deal(Random(seed))))
    assert min(counts[key] for key in dealer.labels) == 2


def test_labels_that_lack_a_rating_come_first(design):
    counts = dict.fromkeys(Dealer(design, {}).labels, 2) | {("5", "first 5 9"): 1, ("8", "third 8 10"): 0}
    assert {("5", "first 5 9"), ("8", "third 8 10")} <= set(real(Dealer(design, counts).deal(Random(0))))


@settings(max_examples=25)
@given(st.integers(1, 10), st.integers(1, 14), st.integers(1, 30))
def test_one_rater_is_dealt_every_label_once(design, depth, questions, width):
    dealer, seen = Dealer(replace(design, depth=depth, questions=questions, labels_a_question=width), {}), []
    while dealt := real(dealer.deal(Random(0), set(seen))):
        seen += dealt
    assert sorted(seen) == sorted(dealer.labels)


def test_spellings_of_a_label_are_rated_once_and_a_distractor_is_never_a_label_or_term():
    words = ["the", "and", "of", "with", "which", "but", "because", "those", "whose", "than"]
    labels = [TopicName("1", 1, "Wine.", "a"), TopicName("1", 1, " wine", "b"), TopicName("1", 2, "Into", "b")]
    (slots,) = Dealer(Design([StudyTopic("1", words)], labels, ["a", "b"]), {}).deal(Random(0))
    assert sorted(slot[1:] for slot in slots) == [("Into", False), ("Wine.", False), ("was", True)]


def test_a_subject_is_one_whatever_its_case(design):
    topics = [replace(topic, subject=subject) for topic, subject in zip(design.topics, ["Food", "food"], strict=False)]
    assert {topic.subject for topic in replace(design, topics=topics).asked_topics.values()} == {"Food"}
