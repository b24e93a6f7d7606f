import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics.text.clauses import split_run_on
from seedtopics.text.words import WORD


@pytest.mark.parametrize(
    "remarks",
    [
        "Very nice room |Staff very friendly |Great location",
        "Great location, |friendly staff, |clean room.",
        "Location; |staff; |breakfast",
        "Big bed - |good shower - |quiet street",
        "Close to Hyde Park and the Tube",
        "The staff said I could stay and I'm glad",
        "We loved Paris",
        "We visited Big Ben, which was near.",
        "Food, drinks, and decor were great",
        "It cost 1,200, which for a week in August, all in, is fair",
    ],
)
def test_lists_and_run_on_answers_are_split_and_sentences_are_not(remarks):
    expected = [remark.rstrip(" ,;-") for remark in remarks.split("|")]
    assert split_run_on(remarks.replace("|", ""), "en") == expected


def test_german_nouns_start_no_remark():
    assert split_run_on("Sehr schönes Zimmer mit Blick", "de") == ["Sehr schönes Zimmer mit Blick"]


@given(st.lists(st.sampled_from(["Nice", "room", "the", "I", ",", "staff,", "-", "Bed", "😀", "5"]), min_size=1))
def test_no_word_is_lost_and_every_remark_has_one(words):
    sentence = " ".join(["ok", *words])
    remarks = split_run_on(sentence, "en")
    assert [word for remark in remarks for word in WORD.findall(remark)] == WORD.findall(sentence)
    assert all(WORD.search(remark) and remark in sentence for remark in remarks)
