import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from seedtopics.analysis.accuracy.estimates import MEASURES, Estimates
from seedtopics.analysis.accuracy.thresholds import THRESHOLDS, for_best_f1, for_precision, levels_of, sweep
from seedtopics.analysis.accuracy.truth import Truth, audit_truth
from seedtopics.analysis.intervals import wilson
from seedtopics.analysis.queues import audit_order
from seedtopics.checks.answers import TEACHING, UNCHECKED, Check
from seedtopics.text.corpus import text_keys


def population(size, seed=0):
    generator = np.random.default_rng(seed)
    labels = generator.random((size, 3)) < [0.4, 0.2, 0.1]
    return labels, (1 / (1 + np.exp(-generator.normal(3 * labels - 2, 1.2)))).round(4)


def truth_of(labels):
    return Truth(np.arange(len(labels)), list("abc"), labels.astype(np.int8), np.ones(len(labels)))


@given(st.integers(1, 500), st.floats(0, 1))
def test_wilson_agrees_with_scipy(trials, share):
    successes = round(trials * share)
    expected = binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson(np.array(successes), np.array(trials))[1:] == pytest.approx(tuple(expected), abs=1e-6)


def test_figures_agree_with_scikit_learn():
    labels, scores = population(300)
    estimates = Estimates.of(truth_of(labels), scores >= 0.5)
    for measure, expected in zip(MEASURES, precision_recall_fscore_support(labels, scores >= 0.5), strict=False):
        assert estimates.by_topic(measure).value == pytest.approx(expected)
        assert estimates.overall(measure).value == pytest.approx(expected.mean())


@pytest.mark.parametrize("measure", MEASURES)
def test_intervals_cover_the_truth(measure):
    labels, scores = population(200 * 600)
    whole = Estimates.of(truth_of(labels), scores >= 0.5)
    audits = [
        Estimates.of(truth_of(audited), tags)
        for audited, tags in zip(np.split(labels, 600), np.split(scores >= 0.5, 600), strict=True)
    ]
    for column in (None, 0, 2):
        intervals, value = (
            [audit.for_topic(measure, column) for audit in audits],
            whole.for_topic(measure, column).value,
        )
        assert 0.92 < np.mean([each.low <= value <= each.high for each in intervals]) < 0.99


def test_a_topic_with_too_few_positives_stays_out_of_the_mean():
    labels = np.array([[True, True, False]] * 4 + [[True, False, False]] * 4)
    estimates = Estimates.of(truth_of(labels), labels & [True, False, False])
    assert list(estimates.measurable) == [True, False, False]
    assert estimates.overall("Recall").value == 1


def test_a_topic_with_no_tags_counts_in_the_mean_precision():
    labels = np.ones((8, 3), dtype=bool)
    assert Estimates.of(truth_of(labels), labels & [True, True, False]).overall("Precision").value == pytest.approx(
        2 / 3
    )


def test_only_the_audit_of_present_texts_counts():
    checks = [Check("a", {"x": True}), Check("b", {"x": True}, TEACHING), Check("gone", {"x": True}), Check("c")]
    truth = audit_truth(checks, ["x", "new"], text_keys("abc"))
    assert truth.answers.tolist() == [[1, UNCHECKED]]


def test_a_common_answer_counts_as_often_as_it_would_be_drawn():
    texts = [*(["N/A"] * 2000), *map(str, range(2000))]
    keys = text_keys(texts)
    asked = list(dict.fromkeys(texts[row] for row in audit_order(keys)))[:101]
    truth = audit_truth([Check(text, {"x": text == "N/A"}) for text in asked], ["x"], keys)
    assert truth.yes.sum() / truth.weights.sum() == pytest.approx(0.5, abs=0.02)


def test_the_audits_order_ignores_sorting_and_added_files():
    texts = [f"text {number}" for number in range(200)]
    more = ["", *texts[::-1], *(f"other {number}" for number in range(50))]
    first, second = ([rows[row] for row in audit_order(text_keys(rows))] for rows in (texts, more))
    assert first != texts
    assert [text for text in second if not text.startswith("other")] == first


@given(st.integers(0, 100), st.sampled_from([0.5, 0.8, 0.95]))
def test_thresholds_are_the_best_that_there_are(seed, least):
    labels, scores = population(150, seed)
    swept = sweep(truth_of(labels), levels_of(scores))
    plain = Estimates.of(truth_of(labels), scores >= THRESHOLDS[:, None, None])
    precision, recall, f1 = (plain.by_topic(measure).value for measure in MEASURES)
    for column, threshold in for_best_f1(swept).items():
        assert f1[threshold == THRESHOLDS, column] == pytest.approx(f1[:, column].max())
    reached = precision >= least
    assert for_precision(swept, least).keys() == set(np.flatnonzero(reached.any(axis=0) & plain.measurable))
    for column, threshold in for_precision(swept, least).items():
        assert reached[threshold == THRESHOLDS, column]
        assert recall[threshold == THRESHOLDS, column] == recall[reached[:, column], column].max()
