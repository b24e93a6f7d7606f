import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

from seedtopics.analysis.findings.associations import pairs
from seedtopics.analysis.findings.breakdowns import Parts, break_down, by_value
from seedtopics.analysis.findings.periods import by_period, periods_for
from seedtopics.analysis.findings.quotes import typical
from seedtopics.analysis.findings.ratings import rating_gaps
from seedtopics.analysis.findings.shares import Audit, Base
from seedtopics.analysis.projections import project


def members(parts):
    return [(name, rows.tolist()) for name, rows in zip(parts.names, parts.rows, strict=True)]


def days(*written):
    return np.array(written, dtype="datetime64[D]")


def test_parts_are_audited_once_one_has_enough_checks_of_its_own():
    parts, everyone = Parts.of(["big", "small"], np.arange(400) // 300), np.ones(400, dtype=bool)
    rows, base = np.r_[:40, 300:310], Base(everyone, everyone, np.ones(400))
    audit = Audit(rows, (rows % 2)[:, None], np.ones(50), np.ones(50))
    tagged = (np.arange(400) % 10 == 0)[:, None]
    found = break_down(parts, base, tagged, np.zeros((400, 1)), audit, everyone)
    assert (found.texts.tolist(), found.checks.tolist()) == ([300, 100], [[40], [10]])
    np.testing.assert_allclose([found.counted.value[:, 0], found.audited.value[:, 0]], [[0.1, 0.1], [0.5, 0.5]])
    partly = np.arange(400) != 200
    assert np.isnan(break_down(parts, base, tagged, np.zeros((400, 1)), audit, partly).audited.value).all()


def test_groups_ignore_case_and_keep_every_text():
    cells = pd.Series(["North", "ｎorth ", "North", "10", "9", "", "left out"], dtype="str")
    parts = by_value(cells).within(np.arange(7) < 6)
    assert members(parts) == [("9", [4]), ("10", [3]), ("North", [0, 1, 2]), ("(blank)", [5])]


def test_periods_keep_gaps_and_fit_the_dates():
    parts = by_period(days("2025-01-31", "NaT", "2025-03-01"), "month")
    assert members(parts) == [("Jan 2025", [0]), ("Feb 2025", []), ("Mar 2025", [2])]
    year = days("2025-01-01") + np.arange(365)
    assert [periods_for(np.repeat(year, copies))[0] for copies in (1, 5)] == ["quarter", "month"]
    assert periods_for(days("2025-01-01", "2025-02-01").repeat(500)) == ["month"]
    assert periods_for(days("2025-01-01", "NaT")) == []


def test_rating_gaps_are_welchs():
    random = np.random.default_rng(0)
    tagged = np.c_[np.arange(80) < 20, np.arange(80) < 3]
    stars = np.r_[random.integers(1, 6, 79), np.nan] - tagged[:, 0]
    gap, expected = rating_gaps(stars, tagged, np.ones(80)).gap, ttest_ind(stars[:20], stars[20:79], equal_var=False)
    np.testing.assert_allclose([gap.low[0], gap.high[0]], expected.confidence_interval())
    assert np.isnan(gap.value[1])
    assert np.ravel(rating_gaps(5.0 - tagged[:, 0], tagged[:, :1], np.ones(80)).gap).tolist() == [-1, -1, -1]


def test_pairs_are_compared_with_chance():
    found = pairs(np.array([[1, 1, 0], [1, 1, 0], [0, 0, 0], [0, 0, 0]], dtype=bool))
    np.testing.assert_array_equal(found.lift[0], [2, 2, np.nan])


def test_quotes_are_typical_and_not_repeated():
    usual, other = "The waiter was slow and the service was poor.", "Our waiter was very slow to bring us the menu."
    passages = ["Slow.", "Zebras juggle quietly beneath purple chandeliers tonight.", usual, usual, other]
    assert [passages[place] for place in typical(passages, 2)] == [usual, other]
    assert typical(["", "!"], 2) == []


@pytest.mark.parametrize(("points", "distinct", "width"), [(30, 30, 384), (3, 3, 8), (1, 1, 8), (50, 1, 8), (9, 9, 1)])
def test_a_map_copes_with_few_or_equal_points(points, distinct, width):
    places = project(np.resize(np.random.default_rng(0).normal(size=(distinct, width)), (points, width)))
    assert (places.shape, np.isfinite(places).all(), len(np.unique(places, axis=0))) == ((points, 2), True, distinct)
