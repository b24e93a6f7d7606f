import numpy as np
import pytest
from reporting import figures, report_on, section, workbook_of

from seedtopics.checks.answers import Check
from seedtopics.report.findings import Findings
from seedtopics.report.sections.crosstabs import Crosstab


def run_of(made_up_run, has, groups, **columns):
    table = {"text": [f"Visit {row}." for row in range(len(groups))], "group": groups, **columns}
    return made_up_run({name: 0.9 * rows for name, rows in has.items()}, table)


def test_a_crosstab_has_bases_letters_low_bases_and_no_topic(made_up_run):
    groups, rows = np.repeat(["East", "North", "West"], [300, 300, 20]), np.arange(620)
    tagged = run_of(made_up_run, {"Rude": rows % 10 < np.where(groups == "East", 1, 4)}, groups)
    (table,) = section(report_on(tagged, compare_by=["group"]), "crosstabs").tables
    assert table.headers == ["group", "Total", "East (A)", "North (B)", "West (C) *"]
    assert [list(map(str, row)) for row in table.rows] == [
        ["Base: texts", "620", "300", "300", "20"],
        ["Rude ○", "25%", "10% ▼", "40% ▲A", "40%"],
        ["(no topic)", "75%", "90% ▲B", "60% ▼", "60%"],
    ]


def test_a_variable_with_too_few_texts_a_value_is_said_not_to_be_compared(made_up_run):
    tagged = run_of(made_up_run, {"Rude": np.arange(60) < 10}, np.repeat(["East", "North", "West"], [10, 40, 10]))
    crosstabs = section(report_on(tagged, compare_by=["group"]), "crosstabs")
    assert (crosstabs.headlines, crosstabs.lead[0].startswith("Nothing is concluded about group")) == ([], True)


@pytest.mark.parametrize("spread", [0, 0.8])
def test_many_comparisons_of_alike_groups_seldom_find_anything(made_up_run, spread):
    random, alarms = np.random.default_rng(0), []
    for _ in range(40):
        has = {f"t{n}": random.random(1200) < 0.02 * (n + 1) for n in range(15)}
        tagged = run_of(made_up_run, has, random.integers(0, 8, 1200), weight=random.lognormal(0, spread, 1200))
        tab = Crosstab(Findings(tagged), "group")
        alarms.append([tab.stands_out.any(), tab.tests.beats.any()])
    assert np.sum(alarms, axis=0).max() <= 4


@pytest.mark.parametrize(("branches", "size"), [(500, 39), (20, 100)])
def test_one_branch_among_many_stands_out_and_all_are_exported(made_up_run, branches, size):
    groups = np.repeat([f"Branch {n}" for n in range(branches)], [size + 1] * (branches - 1) + [size])
    odd = f"Branch {branches - 1}"
    rude = (groups == odd) | (np.random.default_rng(0).random(len(groups)) < 0.1)
    report = report_on(run_of(made_up_run, {"Rude": rude}, groups), compare_by=["group"])
    crosstabs = section(report, "crosstabs")
    assert crosstabs.claim == f"“Rude” is commoner where group is {odd}"
    assert any(header.startswith(odd) for header in crosstabs.tables[0].headers)
    assert crosstabs.charts[0].opens == [{"topic": ["Rude"], "in:group": [odd]}]
    assert len(figures(report, "share", "group")) == 2 * branches
    workbook = workbook_of(report)
    assert (workbook["Crosstabs"].max_column, workbook["Groups"].max_row) == (branches + 2, branches + 1)


def test_a_difference_that_the_audit_contradicts_is_no_finding(made_up_run):
    groups, rows = np.repeat(["Fort", "Zoo"], 500), np.arange(1000)
    # Half mention it at both, and the tagger misses more of them at one.
    tagged = run_of(made_up_run, {"Exhibits": rows % 20 < np.where(groups == "Fort", 10, 4)}, groups)
    checks = [Check(f"Visit {row}.", {"Exhibits": bool(row % 20 < 10)}) for row in rows[rows % 500 < 60]]
    assert "commoner where group is Fort" in section(report_on(tagged, compare_by=["group"]), "crosstabs").claim
    report = report_on(tagged, checks, compare_by=["group"])
    crosstabs = section(report, "crosstabs")
    assert (crosstabs.claim, str(crosstabs.tables[0].rows[1][0])) == (
        "No topic differs clearly by group",
        "Exhibits ✓",
    )
    assert not any(cell.small for row in crosstabs.tables[0].rows for cell in row)
    assert figures(report, "share", "group")["Exhibits", "Zoo"].estimate == pytest.approx(0.5)


def test_weights_reach_every_share_and_base(made_up_run):
    rows = np.arange(400)
    tagged = run_of(made_up_run, {"Rude": rows % 2 == 0}, rows // 200, weight=np.where(rows % 2, 1, 3))
    report = report_on(tagged, compare_by=["group"])
    assert figures(report, "share")["Rude"].estimate == figures(report, "share", "group")["Rude", "0"].estimate == 0.75
    assert list(map(str, section(report, "crosstabs").tables[0].rows[1])) == ["Effective base", "320", "160", "160"]
