from dataclasses import replace

import numpy as np

from seedtopics import Codebook, Topic
from seedtopics.analysis.changes import compare_tags, describe_edits

FOOD, STAFF = Topic("Food", "cake, tea"), Topic("Staff", "waiter")
BEFORE = Codebook([FOOD, STAFF])
AFTER = Codebook([Topic("Price"), replace(FOOD, name="Meals", seeds=("cake", "soup"))])


def test_gains_and_losses_follow_a_topic_through_renaming_and_reordering():
    before = np.array([[1, 0], [1, 1], [0, 0]], dtype=bool)
    after = np.array([[0, 1], [0, 0], [1, 1]], dtype=bool)
    changes = [(c.topic.name, c.gained.tolist(), c.lost.tolist()) for c in compare_tags(BEFORE, before, AFTER, after)]
    assert changes == [("Price", [2], []), ("Meals", [2], [1]), ("Staff", [], [1])]


def test_edits_are_put_into_words():
    assert describe_edits(BEFORE, AFTER) == [
        "removed Staff",
        "added Price",
        "renamed Food to Meals",
        "Meals seeds: +soup, −tea",
    ]
