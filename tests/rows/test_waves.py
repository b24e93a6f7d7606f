"""Several files as one survey."""

from datetime import date

import numpy as np
import pytest
from reporting import figures, report_on

from seedtopics.checks.answers import Check
from seedtopics.report.findings import Findings
from seedtopics.report.sections.crosstabs import Crosstab


@pytest.fixture
def waves(made_up_run):
    def waves(role, *columns):
        tables = [{"text": [f"{n} {row}" for row in range(len(c))], role: c} for n, c in enumerate(columns)]
        return made_up_run({"Price": 0.9 * (np.arange(sum(map(len, columns))) < len(columns[0]))}, *tables)

    return waves


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["1 Very poor", "5 Very good"], ["1 Very good", "2", "5 Very poor"], [5, 4, 1]),
        (["1", "5"] * 15, ["0", "5", "10"] * 10, [1, 3, 5]),
        (["0", "10"] * 15, ["2", "3", "5"], [2, 3, 5]),
        (["Poor", "Fair", "Good", "Very good", "Excellent"], ["Poor", "Fair", "Good"], [1, 2, 3]),
        (["1", "5"], ["", "", ""], [np.nan] * 3),
    ],
)
def test_ratings_are_put_on_the_first_files_scale(waves, first, second, expected):
    rows = waves("rating", first, second)
    np.testing.assert_array_equal(rows.stars[len(first) :][:3], expected)
    assert (rows.doubts, rows.scale.low_is_best) == ([], False)


def test_one_file_that_is_half_understood_withholds_every_rating(waves):
    rows = waves("rating", ["1", "5"], ["Grim", "Jolly"])
    assert (np.isnan(rows.stars).all(), "of “file1.csv”" in rows.doubts[0]) == (True, True)
    assert rows.doubts[0] in report_on(rows).summary.caveats


def test_a_file_takes_the_order_of_day_and_month_from_the_others(waves):
    assert waves("date", ["25/06/2025"], ["01/07/2025"]).dates[1] == date(2025, 7, 1)


@pytest.mark.parametrize(("later", "share"), [(250, 0.5), (3, 0.25)])
def test_weights_on_another_scale_are_put_on_the_first_files(waves, later, share):
    rows = waves("weight", [0.5, 1.5], [later] * 2)
    assert (figures(report_on(rows), "share")["Price"].estimate, len(rows.notes)) == (share, later == 250)


def test_a_row_without_a_weight_is_left_out_and_counted(waves):
    report = report_on(waves("weight", ["3", ""], ["1"]))
    assert figures(report, "share")["Price"][4:6] == pytest.approx((2, 0.75))
    assert "for having no weight: 1." in report.summary.base


def test_a_correction_counts_in_the_report_at_once(waves):
    rows = waves("group", ["a", "b"], ["a", "b"]).with_checks([Check("1 0", {"Price": True}, "teaching")])
    assert figures(report_on(rows), "share")["Price"].estimate == 0.75


def test_overlapping_answers_raise_few_false_alarms_and_miss_no_real_difference(made_up_run):
    random, alarms, found = np.random.default_rng(0), 0, 0
    for _ in range(40):
        uses = random.random((800, 4)) < [0.8, 0.8, 0.5, 0.3]
        channels = [";".join(np.array(["App", "Post", "Shop", "Web"])[row]) for row in uses]
        has = {f"t{n}": 0.9 * (random.random(800) < 0.3) for n in range(5)}
        has["Slow"] = 0.9 * (random.random(800) < 0.1 + 0.4 * (uses[:, 0] & ~uses[:, 1]))
        tab = Crosstab(
            Findings(made_up_run(has, {"text": list(map(str, range(1000, 1800))), "group": channels})), "group"
        )
        alarms += tab.stands_out[:, :5].any() + tab.tests.beats[:, :, :5].any()
        found += tab.tests.beats[0, 1, 5]
    assert (alarms <= 4, found >= 36) == (True, True)
