"""An audit of some of the topics, on made-up rows whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from reporting import figures, report_on, section, words_in_files

from seedtopics import Codebook
from seedtopics.checks.answers import Check
from seedtopics.checks.file import checks_csv, parse_checks
from seedtopics.report.findings import Findings
from seedtopics.report.leading_topics import leading_topics
from seedtopics.rows.shares import Shares
from seedtopics.workspace.views.audit import AuditGoal, next_row, topics_so_far

ROWS = 3000
SHARES = {"Late": 0.4, "Rude": 0.3, "Dear": 0.2, "Cold": 0.15, "Mould": 0.05}
AUDITED = ["Late", "Rude"]


@pytest.fixture(scope="module")
def truth():
    random = np.random.default_rng(0)
    return {name: random.random(ROWS) < share for name, share in SHARES.items()}


@pytest.fixture
def tagged(made_up_run, truth):
    """The tagger misses a third of each topic. Only the rarest costs stars."""
    random = np.random.default_rng(1)
    scores = {name: np.where(has & (random.random(ROWS) < 2 / 3), 0.9, 0.1) for name, has in truth.items()}
    stars = np.where(truth["Mould"], 1, random.integers(3, 6, ROWS))
    rows = made_up_run(scores, {"text": [f"text {row}" for row in range(ROWS)], "rating": stars})
    groups = {"Late": "Service", "Rude": "Service", "Dear": "Food", "Cold": "Food"}
    codebook = Codebook(replace(topic, group=groups.get(topic.name, "")) for topic in rows.tags.codebook)
    return replace(rows, tags=replace(rows.tags, codebook=codebook))


def audit(tagged, truth, count, names=AUDITED):
    answered = tagged.audit_order[:count]
    return [Check(tagged.texts[row], {name: bool(truth[name][row]) for name in names}) for row in answered]


def test_the_costliest_topic_leads_although_it_is_the_rarest(tagged):
    assert [tagged.tags.codebook.names[c] for c in leading_topics(Findings(tagged))][:2] == ["Mould", "Late"]


def test_it_corrects_its_own_topics_and_the_report_says_which(tagged, truth):
    report = report_on(tagged, audit(tagged, truth, 300))
    found, whole = figures(report, "share"), figures(report_on(tagged, audit(tagged, truth, 300, SHARES)), "share")
    counted = figures(report_on(tagged), "share")
    for name, share in found.items():
        expected = whole if name in (*AUDITED, "group:Service") else counted
        assert share.estimate == pytest.approx(expected[name].estimate)
    assert counted["Late"].high < found["Late"].low < truth["Late"].mean() < found["Late"].high
    labels = [bar.label for bar in section(report, "shares").charts[0].bars]
    assert [label.split()[0] for label in labels if "uncorrected" not in label] == ["Service", "Late", "Rude"]
    for words in words_in_files(report):
        assert "The shares of 2 of the 5 topics are corrected" in words
        assert "looked for them: “Dear”, “Cold” and “Mould”" in words


def test_its_export_gives_the_same_shares_and_the_same_topics(tagged, truth):
    checks, codebook = audit(tagged, truth, 60) + audit(tagged, truth, 40, ["Cold"]), tagged.tags.codebook
    again = parse_checks(checks_csv(checks, codebook, {}), "checks.csv", codebook).checks
    np.testing.assert_array_equal(*(Shares(tagged, each, tagged.base).best for each in (checks, again)))
    assert topics_so_far(again, codebook.ids) == [*AUDITED, "Cold"]


def test_an_added_topic_brings_the_audited_texts_back_in_their_order(tagged, truth):
    checks = audit(tagged, truth, 50)
    assert [next_row(tagged, checks, ids) for ids in (AUDITED, [*AUDITED, "Cold"])] == list(tagged.audit_order[[50, 0]])


def test_it_has_enough_about_when_it_said_that_it_would(tagged, truth):
    def goal(count):
        return AuditGoal.of(tagged, audit(tagged, truth, count), AUDITED)

    assert goal(0) == AuditGoal(100, False, None)
    promised, reached = goal(100), next(count for count in range(100, ROWS, 10) if goal(count).has_enough)
    assert (promised.has_enough, promised.texts) == (False, pytest.approx(reached, rel=0.25))
    assert goal(reached).margin <= 0.05 < goal(reached - 10).margin
    assert not AuditGoal.of(tagged, audit(tagged, truth, reached), [*AUDITED, "Cold"]).has_enough


def test_a_small_file_has_enough_once_no_text_is_left(made_up_run):
    tagged = made_up_run({"Late": [0.9, 0.1, 0.1]}, {"text": ["one", "two", "three"]})
    checks = [Check("one", {"Late": True}), Check("two", {"Late": False})]
    assert AuditGoal.of(tagged, checks, ["Late"]) == AuditGoal(3, False, None)
    assert AuditGoal.of(tagged, [*checks, Check("three")], ["Late"]).has_enough


def test_a_later_file_needs_more_however_narrow_the_intervals_are(made_up_run):
    files = ({"text": [f"text {row}" for row in range(start, start + 500)]} for start in (0, 500))
    tagged = made_up_run({"Late": np.full(1000, 0.1)}, *files)
    checks = [Check(text, {"Late": False}, drawn_from=tagged.file_marks[:1]) for text in tagged.texts[:200]]
    assert AuditGoal.of(tagged, checks, ["Late"]) == AuditGoal(230, False, None)
