import re
from dataclasses import replace

import numpy as np
import pytest
from reporting import figures, report_on, section, words_in_files

from seedtopics import Codebook, Topic
from seedtopics.analysis.findings.drivers import rating_effects
from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.analysis.findings.sentiment import Sentiments
from seedtopics.checks.answers import Check
from seedtopics.discovery.draft import DraftTopic, Reason
from seedtopics.tables.dictionary.description import Correction

ROWS = 4000
TEXTS = [f"Review {row} of the shop." for row in range(ROWS)]


def planted(seed=0, rows=ROWS):
    """A rare topic hurts most, a common one costs most, and "Queue" only comes with that one."""
    random = np.random.default_rng(seed)
    rude, leak, kind = (random.random(rows) < share for share in (0.3, 0.04, 0.2))
    has = {"Rude": rude, "Leak": leak, "Kind": kind, "Queue": random.random(rows) < np.where(rude, 0.6, 0.05)}
    return has, 4 - 1.0 * rude - 2.0 * leak + 0.5 * kind + random.normal(0, 0.7, rows), random


def run_of(made_up_run, has, ratings, **roles):
    return made_up_run(
        {name: 0.9 * rows for name, rows in has.items()}, {"text": TEXTS, "rating": (ratings + 5).round(2)}, **roles
    )


def test_planted_effects_are_found_and_ranked_by_cost_and_a_companion_gets_no_blame(made_up_run):
    has, ratings, _ = planted()
    report = report_on(run_of(made_up_run, has, ratings))
    effects, costs, drivers = figures(report, "effect"), figures(report, "cost"), section(report, "drivers")
    assert {name: row.estimate for name, row in effects.items()} == pytest.approx(
        {"Rude": -1, "Leak": -2, "Kind": 0.5, "Queue": 0}, abs=0.1
    )
    assert costs["Rude"].estimate == pytest.approx(effects["Rude"].estimate * has["Rude"].mean())
    assert drivers.sheets()["Ratings"].set_index("Topic")["Gap"]["Queue"] < -0.6
    assert drivers.claim == "“Rude” and “Leak” cost the rating most"
    assert "Queue" not in " ".join(drivers.headlines)
    assert " ".join(note for each in report.sections for note in each.notes).count("associations") == 1


def test_intervals_of_effects_hold_under_unequal_weights():
    covered = []
    for seed in range(100):
        has, ratings, random = planted(seed, 600)
        _, low, high = rating_effects(ratings, np.c_[*has.values()], random.lognormal(0, 0.7, 600)).effect
        covered.append((low < [-1, -2, 0.5, 0]) & (high > [-1, -2, 0.5, 0]))
    assert 0.92 < np.mean(covered) < 0.98


def test_an_outcome_takes_the_blame_until_it_is_left_out(made_up_run):
    has, ratings, _ = planted()
    tagged = run_of(made_up_run, has | {"Returned": ratings < 3.2}, ratings)
    assert section(report_on(tagged), "drivers").claim.startswith("“Returned")
    report = report_on(tagged, edits=ReportEdits(outcomes=["Returned"]))
    assert figures(report, "effect")["Rude"].estimate == pytest.approx(-1, abs=0.1)
    assert ("Returned" in figures(report, "effect"), "Returned" in figures(report, "share")) == (False, True)
    assert "“Rude” (30% of texts tagged) and “Leak”" in report.summary.answer[0]


def test_a_plain_subject_is_split_by_its_sentiment(made_up_run):
    has, ratings, _ = planted()
    staff = has["Rude"] ^ has["Kind"]
    rows = np.flatnonzero(staff)[::3]
    read = Sentiments(rows, np.zeros_like(rows), np.where(has["Rude"][rows], -4.0, 4.0))
    tagged = run_of(made_up_run, {"Staff": staff, "Leak": has["Leak"]}, ratings)
    report = report_on(tagged, all_sentiments=read)
    assert {name: row.estimate for name, row in figures(report, "effect").items()} == pytest.approx(
        {"Staff, negative": -0.95, "Staff, positive": 0.55, "Leak": -2}, abs=0.15
    )
    assert figures(report, "share")["Staff, negative"].estimate == pytest.approx(0.24, abs=0.03)
    assert section(report, "shares").headlines == [
        "The commonest complaints: “Staff, negative” (25% of texts tagged) and “Leak” (4%).",
        "The commonest praise: “Staff, positive” (13% of texts tagged).",
    ]
    for description, is_split in (("The staff were kind or rude.", True), ("The staff were rude.", False)):
        topics = [Topic("Staff", description=description), Topic("Leak")]
        described = replace(tagged, tags=replace(tagged.tags, codebook=Codebook(topics)))
        effects = figures(report_on(described, all_sentiments=read), "effect")
        assert ("Staff, negative" in effects) == is_split


def test_a_scale_that_runs_from_best_to_worst_has_the_same_costliest(made_up_run):
    has, ratings, _ = planted()
    drivers = section(report_on(run_of(made_up_run, has, 4 - ratings, rating=Correction(low_is_best=True))), "drivers")
    assert drivers.claim == "“Rude” and “Leak” cost the rating most"


def test_a_headline_that_a_poor_topic_would_lead_says_so(made_up_run):
    has, ratings, _ = planted()
    truth = has | {"Rude": has["Rude"] | (np.arange(ROWS) % 4 > 0)}
    checks = [Check(TEXTS[row], {name: bool(truth[name][row]) for name in ("Rude", "Leak")}) for row in range(400)]
    report = report_on(run_of(made_up_run, has, ratings), checks)
    assert section(report, "drivers").claim == "“Leak” costs the rating most, poorly tagged ones aside"
    assert section(report, "shares").claim.endswith("worse ratings, poorly tagged ones aside")
    assert "worse ratings, poorly tagged ones aside: “Leak”" in " ".join(section(report, "shares").headlines)
    share = figures(report, "share")["Rude"].estimate
    assert f"Too poorly tagged for these headlines: “Rude” ({share:.0%} of texts)." in report.summary.trust


def test_a_poor_topic_is_ranked_and_marked_but_heads_nothing(made_up_run):
    has, ratings, _ = planted()
    truth = has | {"Rude": has["Rude"] & (np.arange(ROWS) % 4 == 0)}
    checks = [Check(TEXTS[row], {name: bool(truth[name][row]) for name in ("Rude", "Leak")}) for row in range(400)]
    report = report_on(run_of(made_up_run, has, ratings), checks)
    assert not any("Rude" in sentence for sentence in report.summary.answer)
    assert section(report, "drivers").claim.startswith("“Leak” costs the rating most")
    assert "Rude ✗" in {str(row[0]) for row in section(report, "drivers").details[0].rows}


def test_topics_that_cannot_be_told_apart_get_no_effect():
    has, ratings, _ = planted()
    found = rating_effects(ratings, np.c_[has["Rude"], has["Rude"], has["Leak"], np.arange(ROWS) < 3], np.ones(ROWS))
    assert np.isnan(found.effect.value).tolist() == [True, True, False, True]


def test_the_specific_cause_is_ranked_and_not_its_umbrella(made_up_run):
    random = np.random.default_rng(0)
    bags, desk = (random.random(ROWS) < share for share in (0.12, 0.08))
    found = {"Bag fees": bags & (random.random(ROWS) < 0.7), "Desk fee": desk & (random.random(ROWS) < 0.7)}
    ratings = 4 - 1.5 * bags - 1.0 * desk + random.normal(0, 0.7, ROWS)
    report = report_on(run_of(made_up_run, found | {"Extra charges": bags | desk}, ratings))
    assert section(report, "drivers").problems[0].name.text == "Bag fees"
    assert figures(report, "effect")["Bag fees"].estimate == pytest.approx(-1.5, abs=0.1)
    assert "Bag fees (a kind of Extra charges)" in [bar.label for bar in report.summary.charts[0].bars]
    assert not any(
        "Extra charges" in line for each in report.sections if each.key == "pairs" for line in each.headlines
    )


def test_a_problems_reasons_are_in_every_file_as_text_and_unmeasured(made_up_run):
    has, ratings, _ = planted()
    run, reason = run_of(made_up_run, has, ratings), DraftTopic("1", "<b>Roof</b>", "", "", [], ["It <i>drips</i>."])
    report = report_on(run, reasons=dict.fromkeys(run.tags.codebook.ids, (Reason(reason, 1200),)))
    page, *others = words_in_files(report)
    assert "Reasons, unmeasured: <b>Roof</b>, about 1,200 texts “It <i>drips</i>.”" in page
    assert all("Reasons, unmeasured: <b>Roof</b> (about 1,200 texts)." in words for words in others)


@pytest.mark.parametrize("counts", [(2,) * 60, (3, 4)])
def test_reasons_that_account_for_little_of_a_problem_are_left_out(made_up_run, counts):
    has, ratings, _ = planted()
    run, reason = run_of(made_up_run, has, ratings), DraftTopic("1", "Roof", "", "", [], ["It drips."])
    report = report_on(run, reasons=dict.fromkeys(run.tags.codebook.ids, tuple(Reason(reason, n) for n in counts)))
    assert {len(problem.reasons) for problem in section(report, "drivers").problems} == {0}


def test_an_audit_undoes_the_taggers_mistakes_in_the_effects(made_up_run):
    random = np.random.default_rng(0)
    truth = {name: random.random(ROWS) < 0.25 for name in ("Missed", "Clear", "Idle")}
    has = truth | {"Missed": random.random(ROWS) < np.where(truth["Missed"], 0.6, 0.12)}
    has["Idle"] = truth["Idle"] | (truth["Missed"] & (random.random(ROWS) < 0.3))
    tagged = run_of(made_up_run, has, 4 - 1.1 * truth["Missed"] - 0.8 * truth["Clear"] + random.normal(0, 0.7, ROWS))
    assert re.fullmatch(
        r"“Clear” costs the mean rating most: 0.\d\d points, going by its tags.", report_on(tagged).summary.answer[1]
    )
    checks = [Check(TEXTS[row], {name: bool(each[row]) for name, each in truth.items()}) for row in range(600)]
    report = report_on(tagged, checks)
    effects = figures(report, "effect")
    assert [each.estimate for each in effects.values()] == pytest.approx([-1.1, -0.8, 0], abs=0.15)
    assert section(report, "drivers").claim == "“Missed” and “Clear” cost the rating most"


@pytest.mark.parametrize(("checks", "right", "mark"), [(5, 5, "unmeasured"), (5, 2, "unmeasured"), (40, 36, "good")])
def test_a_few_checks_mark_no_topic(made_up_run, checks, right, mark):
    tagged = run_of(made_up_run, {"Rude": np.arange(ROWS) % 2 == 0}, np.zeros(ROWS))
    audit = [Check(TEXTS[row], {"Rude": row % 2 == 0 and row < 2 * right}) for row in range(2 * checks)]
    report = report_on(tagged, audit)
    assert section(report, "shares").details[0].rows[0][0].mark == mark
    trust = " ".join(report.summary.trust)
    assert ("not measured" in trust) != ("on average over 1 of the topics" in trust)
