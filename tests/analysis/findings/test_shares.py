import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics.analysis.findings.shares import Audit, audit_of_files, corrected_shares
from seedtopics.analysis.intervals import wilson
from seedtopics.checks.answers import AUDIT, TEACHING, Check
from seedtopics.text.corpus import text_keys

TEXTS = [f"text {number}" for number in range(3000)]
KEYS, EVERYONE = text_keys(TEXTS), np.ones(len(TEXTS), dtype=bool)


def checks_of(rows, labels, texts=TEXTS, queue=AUDIT):
    return [Check(texts[row], {"t": bool(labels[row])}, queue) for row in rows]


def biased_scores(labels, random):
    """A tagger that misses about a third of the mentions."""
    return 1 / (1 + np.exp(-(5.5 * labels - 5 + random.normal(size=len(labels)))))[:, None]


@pytest.mark.parametrize("share", [0.02, 0.3, 0.9])
def test_intervals_hold_the_true_share_and_beat_the_checks_alone(share):
    random = np.random.default_rng(0)
    labels = random.random(len(TEXTS)) < share
    scores, held, widths = biased_scores(labels, random), [], []
    for _ in range(400):
        rows = random.choice(len(TEXTS), 200, replace=False)
        found = corrected_shares(scores, EVERYONE, Audit.of(checks_of(rows, labels), ["t"], KEYS, EVERYONE))
        held.append(found.low[0] <= labels.mean() <= found.high[0])
        widths.append(found.width[0] / wilson(labels[rows].sum(), np.array(200)).width)
    assert (scores >= 0.5).mean() < 0.8 * labels.mean()
    assert np.mean(held) >= 0.92
    assert np.mean(widths) < 0.85


def test_a_tagger_that_says_nothing_leaves_the_checks_own_interval():
    labels = np.arange(len(TEXTS)) % 5 == 0
    checks = checks_of(range(100), labels) + checks_of(range(100, 200), EVERYONE, queue=TEACHING)
    found = corrected_shares(np.full((len(TEXTS), 1), 0.9), EVERYONE, Audit.of(checks, ["t"], KEYS, EVERYONE))
    np.testing.assert_allclose(np.ravel(found), [0.2, 0.1334, 0.2888], atol=1e-4)


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans(), st.booleans()), min_size=1, max_size=30))
def test_any_audit_gives_an_ordered_interval(rows):
    scores, labels, checked = map(np.array, zip(*rows, strict=True))
    everyone = EVERYONE[: len(rows)]
    audit = Audit.of(checks_of(np.flatnonzero(checked), labels), ["t"], KEYS[: len(rows)], everyone)
    share, low, high = np.ravel(corrected_shares(scores[:, None], everyone, audit))
    assert 0 <= low < high <= 1
    assert low - 1e-9 <= share <= high + 1e-9 if checked.any() else (np.isnan(share), low, high) == (True, 0, 1)
    if checked.all():
        assert share == pytest.approx(labels.mean())


def test_an_answer_that_half_the_rows_share_counts_for_half():
    texts = ["N/A"] * 1500 + TEXTS[:1500]
    labels = np.arange(3000) >= 1500
    audit = Audit.of(checks_of([0, *range(1500, 1600)], labels, texts), ["t"], text_keys(texts), EVERYONE)
    assert corrected_shares(np.zeros((3000, 1)), EVERYONE, audit).value[0] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(("later_checks", "covered", "share"), [(0, 1500, 0), (10, 1500, 0), (40, 3000, 0.5)])
def test_a_later_file_is_left_out_until_it_is_audited_and_then_weighted_up(later_checks, covered, share):
    files = (np.arange(3000) >= 1500).astype(int)
    checks = checks_of([*range(200), *range(1500, 1500 + later_checks)], labels=files)
    frames = np.array([[True, False], [True, later_checks > 0]])
    audit, population = audit_of_files(checks, ["t"], KEYS, EVERYONE, files, frames)
    found = corrected_shares(np.zeros((3000, 1)), population, audit)
    assert (population.sum(), found.value[0]) == (covered, pytest.approx(share, abs=0.01))
    if share:
        assert found.width[0] > 1.2 * wilson(np.array(120), np.array(240)).width


def test_one_audit_covers_many_small_files():
    rows = np.random.default_rng(0).choice(3000, 60, replace=False)
    checks, frames = checks_of(rows, EVERYONE), np.ones((1, 24), dtype=bool)
    audit, population = audit_of_files(checks, ["t"], KEYS, EVERYONE, np.arange(3000) // 125, frames)
    assert (audit.size, population.all(), len(set(audit.emphasis))) == (60, True, 1)


def test_an_answer_that_a_later_file_repeats_does_not_audit_it():
    texts = [text if row % 4 == 0 else "N/A" for row, text in enumerate(TEXTS)]
    checks, frames = checks_of([1, *range(0, 400, 4), 2000], EVERYONE, texts), np.array([[True, False], [True, True]])
    _, population = audit_of_files(checks, ["t"], text_keys(texts), EVERYONE, np.arange(3000) // 1500, frames)
    assert population.sum() == 1500
