import numpy as np
import pytest
from statsmodels.api import WLS
from statsmodels.stats.proportion import proportion_confint

from seedtopics.analysis.findings.shares import Audit, Base
from seedtopics.analysis.intervals import effective_size, weighted_shares


@pytest.mark.parametrize("seed", range(5))
def test_a_weighted_share_and_its_interval_are_those_of_statsmodels(seed):
    random = np.random.default_rng(seed)
    weights = random.lognormal(0, 0.8, 300)
    has = random.random((300, 3)) < np.c_[np.full(300, 0.3), 0.1 + 0.5 * (weights > 2), 0.1 + 0.5 * (weights < 1)]
    shares = weighted_shares(has, weights * 10**seed)
    for topic, column in enumerate(has.T):
        fit = WLS(column.astype(float), np.ones(300), weights).fit(cov_type="HC0")
        share = fit.params[0]
        size = min(weights.sum() ** 2 / (weights**2).sum(), share * (1 - share) / fit.bse[0] ** 2)
        expected = share, *proportion_confint(share * size, size, method="wilson")
        np.testing.assert_allclose(shares.at(topic), expected, rtol=1e-6)


def test_the_effective_size_is_kishs():
    assert [effective_size(np.array(each)) for each in ([2.0] * 9, [1.0, 1, 4], [0.0])] == [9, 2, 0]


def test_corrected_intervals_hold_the_weighted_share():
    random, everyone = np.random.default_rng(0), np.ones(4000, dtype=bool)
    weights = random.lognormal(0, 0.8, 4000)
    has = random.random((4000, 2)) < np.c_[np.full(4000, 0.3), 0.1 + 0.5 * (weights > 2)]
    scores, truth, held = 0.6 * has + 0.4 * (random.random(has.shape) < 0.3), weights @ has / weights.sum(), []
    for _ in range(300):
        rows = random.choice(4000, 200, replace=False)
        shares = Base(everyone, everyone, weights).corrected(scores, Audit(rows, 1 * has[rows], *np.ones((2, 200))))
        held.append((shares.low <= truth) & (truth <= shares.high))
    assert np.mean(held, axis=0).min() > 0.92


def test_non_answers_in_the_base_scale_every_share():
    has, answered = np.array([[True], [False], [False]]), np.array([True, True, False])
    base, audit = (
        Base(np.ones(3, bool), answered, np.array([3.0, 1, 4])),
        Audit(np.arange(2), 1 * has[:2], *np.ones((2, 2))),
    )
    np.testing.assert_allclose([base.counted(has).value, base.corrected(1.0 * has, audit).value], 3 / 8)
