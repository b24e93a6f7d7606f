"""Every rating here is simulated."""

import numpy as np
import pandas as pd
import pytest

from seedtopics import SeedtopicsError
from seedtopics.naming.names import TopicName, names_table
from seedtopics.naming.refitting import parse_weights, refit
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.study.files import (
    RATING_COLUMNS,
    names_frame,
    parse_names,
    parse_study_topics,
    ratings_frame,
    study_topics_table,
)
from seedtopics.study.results import best_rated, by_depth, with_intervals
from seedtopics.study.scoring import MEASURES, screen
from seedtopics.tables.export import write_table_bytes

LABELS = [
    TopicName("1", 1, "ale", "a", False),
    TopicName("1", 2, "unrated", "a", True),
    TopicName("1", 3, "wine", "a", True),
]


def screened(ratings):
    rows = [
        (str(rater), "1", label, rating, False) for label, all in ratings.items() for rater, rating in enumerate(all)
    ]
    return screen(ratings_frame(pd.DataFrame(rows, columns=RATING_COLUMNS)))


def test_the_papers_figures_match_ones_worked_out_on_paper():
    curves = by_depth(names_frame(LABELS), screened({"ale": [1, 1], "wine": [3, 2]}).means).set_index("k")
    np.testing.assert_allclose(curves["rating"], [1, 1.75, 1.75])
    np.testing.assert_allclose(curves["new"], [0, 1 / 2, 2 / 3])
    np.testing.assert_allclose(curves["new_rating"], [np.nan, 2.5, 2.5])


@pytest.mark.parametrize(
    ("ratings", "best"),
    [({"ale": [1, 1], "wine": [3]}, "ale"), ({"ale": [1], "wine": [3]}, "wine"), ({"wine": [2], "ale": [2]}, "ale")],
)
def test_the_best_name_needs_two_ratings_if_any_has_them(ratings, best):
    assert best_rated(names_frame(LABELS), screened(ratings).kept)["label"].iloc[0] == best


def test_intervals_cover_the_true_mean_and_need_five_topics():
    random = np.random.default_rng(0)
    scores = pd.DataFrame(random.uniform(0, 3, (30 * 40, 6)), columns=MEASURES).assign(method=np.arange(1200) // 30)
    found = with_intervals(scores)
    assert 0.9 <= ((found["low"] < 1.5) & (found["high"] > 1.5)).mean() <= 0.98
    assert with_intervals(scores[:4])["low"].isna().all()


def test_a_studys_files_read_back_as_they_were(design):
    assert parse_names(write_table_bytes(names_table(design.labels), ".csv"), "l.csv") == design.labels
    assert parse_study_topics(write_table_bytes(study_topics_table(design.topics), ".xlsx"), "t.xlsx") == design.topics


def test_a_refit_learns_what_these_raters_like_and_is_measured_on_other_topics():
    topics = [TopicTerms(str(n), [f"{word}{n}" for word in ("beer", "ale", "hops")]) for n in range(8)]
    rows = [
        (topic.id, label, mean, 2) for topic in topics for label, mean in ((topic.terms[0], 0.5), ("far away", 2.5))
    ]
    rated = pd.DataFrame(rows, columns=["topic_id", "label", "mean", "n"])
    fitted = refit(topics, rated, {})
    assert (fitted.topics, fitted.shipped_rating, fitted.refitted_rating) == (8, 0.5, 2.5)
    with pytest.raises(SeedtopicsError, match="needs 5 topics"):
        refit(topics, rated[:8], {})


@pytest.mark.parametrize("data", [b"", b"[]", b'{"a": 1}', b"\xff"])
def test_other_files_are_no_weights(data):
    with pytest.raises(SeedtopicsError, match="does not hold a ranker's weights"):
        parse_weights(data, "ranker.json")
