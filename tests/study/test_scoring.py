import numpy as np
import pandas as pd
import pytest

from seedtopics.study.scoring import ordinal_alpha

LABELS = """topic_id,rank,label,method
1,2,Beer,a
1,1,lone,a
1,3,wine,a
1,1,wine,b
2,1,car,a
2,1,unrated,c
"""
# The third rater likes half of their distractors. The second likes a quarter, which is allowed.
RATINGS = """Rater;Topic ID;Label;Rating;Distractor
p;1;beer;3;0
p;1;beer;1;0
q;1;beer ;1;0
p;1;Wine;3;0
Q;1;wine.;3;0
p;1;lone;3;0
r;1;lone;3;0
p;2;car;2;0
q;2;car;3;0
r;2;car;0;0
q;2;unrated;;0
q;1;the;1;1
q;2;the;0;1
q;3;the;0;1
q;4;the;0;1
r;1;the;1;1
r;2;the;0;1
"""


def test_alpha_matches_krippendorffs_worked_example():
    """From "Computing Krippendorff's Alpha-Reliability" (2011): four observers, twelve units, and gaps."""
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]
    counts = np.array([[unit.count(value) for value in "12345"] for unit in units])
    assert ordinal_alpha(counts) == pytest.approx(0.815, abs=0.0005)
    assert np.isnan(ordinal_alpha(np.array([[0, 3], [0, 2]])))


@pytest.fixture
def score(run, tmp_path):
    def score(ratings):
        (tmp_path / "labels.csv").write_text(LABELS)
        (tmp_path / "ratings.csv").write_text(ratings)
        return run("score-labels", "labels.csv", "--ratings", "ratings.csv", "--out", "scores.csv")

    return score


def test_scores_match_figures_worked_out_on_paper(score):
    _, out, _ = score(RATINGS)
    assert "Dropped 1 of 3 raters" in out
    assert "and then 1 of 4 labels" in out
    scores, second = pd.read_csv("scores.csv", index_col="method"), 1 / np.log2(3)
    assert list(scores) == ["top1", "top3", "top5", "ndcg1", "ndcg3", "ndcg5"]
    deep_a, deep_b = ((1 + 7 * second) / (7 + second) + 1) / 2, 7 / (7 + second)
    expected = [[1.75, 2.25, 2.25, (1 / 7 + 1) / 2, deep_a, deep_a], [3, 3, 3, 1, deep_b, deep_b], [np.nan] * 6]
    np.testing.assert_allclose(scores.loc[["a", "b", "c"]], expected, atol=1e-4)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("p,1,wine,4,0", "“4” is not a rating"),
        ("p,1,wine,2,maybe", "write 0 or 1"),
        (",1,wine,2,0", "has no rater"),
        ("p,1,wine,2,0", "No label has two ratings"),
        ("p,1,the,2,1", "No label has two ratings"),
        ("p,1,wine,,0", "No label has two ratings"),
    ],
)
def test_bad_ratings_are_explained(score, row, cause):
    status, _, err = score(f"rater,topic_id,label,rating,distractor\n{row}\n")
    assert (status, cause in err) == (1, True)
