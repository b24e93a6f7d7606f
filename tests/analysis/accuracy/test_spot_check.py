import numpy as np
import pytest

from seedtopics.checks.answers import TEACHING, Check

ROWS = np.arange(3000)
TEXTS = [f"text {row}" for row in ROWS]


def answer(row, yes, **how):
    return Check(TEXTS[row], {"Rare": bool(yes)}, TEACHING, **how)


@pytest.fixture
def result(made_up_run):
    return made_up_run({"Rare": np.where(ROWS < 200, 0.5 + ROWS / 400, 0.1)}, {"text": TEXTS})


def test_its_interval_holds_the_true_precision(result):
    sample, random, held = result.spot_check([], 0).unasked, np.random.default_rng(0), []
    assert (len(set(sample)), max(sample) < 200, np.ptp(sample) > 150) == (20, True, True)
    for _ in range(300):
        truth = random.random(200) < 0.4 + ROWS[:200] / 400
        _, low, high = result.spot_check([answer(row, truth[row]) for row in sample], 0).precision
        held.append(low <= truth.mean() <= high)
    assert np.mean(held) > 0.92


def test_only_the_drawn_texts_count_and_a_skip_draws_another(result):
    sample = result.spot_check([], 0).rows
    checks = [answer(row, False) for row in ROWS[:200] if row not in sample] + [answer(row, True) for row in sample[2:]]
    checks.append(answer(sample[1], True, in_bulk=True))
    assert (result.spot_check(checks, 0).precision, result.spot_check(checks, 0).unasked) == (None, sample[:2])
    checks += [Check(TEXTS[sample[0]], {}, TEACHING, skipped_topic="Rare"), answer(sample[1], True)]
    found = result.spot_check(checks, 0)
    assert (found.right, len(found.rows), found.skipped, found.tagged) == (19, 20, 1, 200)


def test_a_repeated_text_is_asked_once_and_counts_for_each_row(made_up_run):
    result = made_up_run({"Rare": np.full(5, 0.9)}, {"text": [TEXTS[0]] * 4 + [TEXTS[1]]})
    found = result.spot_check([], 0)
    assert (found.texts, sorted(result.texts[row] for row in found.unasked)) == (2, TEXTS[:2])
    assert result.spot_check([answer(0, True), answer(1, False)], 0).precision.value == 0.8


def test_a_taught_topic_is_measured_by_the_tags_that_are_delivered(made_up_run):
    result = made_up_run({"Rare": np.where(ROWS < 15, 0.9, 0.1)}, {"text": TEXTS})
    checks = [answer(row, row >= 3) for row in range(20)]
    found = result.with_checks(checks).spot_check(checks, 0)
    assert (found.tagged, found.confirmed, found.unread, found.precision.value) == (17, 17, 0, 1)
    assert found.precision.low == pytest.approx(0.82, abs=0.01)


def test_answers_that_put_tags_right_do_not_flatter_the_unread_ones(made_up_run):
    random, errors, held = np.random.default_rng(0), [], []
    for _ in range(200):
        places = random.permutation(150)
        result = made_up_run({"Rare": np.where(places < 60, 0.9, 0.1)}, {"text": TEXTS[:150]})
        truth, rows = (random.random(150) < 0.6) & (places < 100), places.argsort()
        checks = [answer(row, truth[row]) for row in rows[50:70]]
        checks += [answer(row, True, in_bulk=True) for row in rows[90:120]]
        checks += [answer(row, truth[row]) for row in result.with_checks(checks).spot_check(checks, 0).unasked]
        delivered = result.with_checks(checks)
        (value, low, high), true = delivered.spot_check(checks, 0).precision, truth[delivered.tags.tagged[:, 0]].mean()
        errors.append(value - true)
        held.append(low <= true <= high)
    assert (abs(np.mean(errors)) < 0.02, np.mean(held) > 0.92) == (True, True)
