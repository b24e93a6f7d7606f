import numpy as np
import pytest
from reporting import figures, report_on, section

from seedtopics.analysis.findings.trends import trends


def dates_of(count):
    return np.datetime64("2025-01-01") + np.linspace(0, 364, count).astype(int)


def report_of(made_up_run, dates, has):
    table = {"text": [f"Visit {row}." for row in range(len(dates))], "date": dates}
    return report_on(made_up_run({name: 0.9 * rows for name, rows in has.items()}, table))


def test_a_trend_is_found_and_seldom_imagined():
    random, time, dates = np.random.default_rng(0), np.linspace(0, 1, 2000), dates_of(2000)
    found = trends(dates, random.random((2000, 2)) < np.c_[0.1 + 0.2 * time, 0.5 - 0.3 * time], np.ones(2000))
    assert found.direction.tolist() == [1, -1]
    assert ((found.change.low < [0.2, -0.3]) & (found.change.high > [0.2, -0.3])).all()
    flat = (trends(dates, random.random((2000, 10)) < 0.2, np.ones(2000)) for _ in range(200))
    assert np.mean([each.direction.any() for each in flat]) < 0.09


@pytest.mark.parametrize(("count", "stray"), [(4000, "2052-06-01"), (330, "2024-01-15")])
def test_a_stray_date_is_set_aside_and_stretches_nothing(made_up_run, count, stray):
    dates, has = dates_of(count), np.random.default_rng(0).random(count) < np.linspace(0, 0.3, count)
    dates[5] = stray
    report = report_of(made_up_run, dates, {"Price": has})
    trend, over_time = figures(report, "trend")["Price"], section(report, "time")
    assert (trend.base, trend.estimate) == (count - 1, pytest.approx(0.3, abs=0.07))
    assert all("2025" in period for period in over_time.charts[0].periods)
    assert f"{stray[:4]}: 1." in " ".join(over_time.notes)


@pytest.mark.parametrize("count", [9, 10, 19, 20])
def test_a_few_dated_texts_are_reported(made_up_run, count):
    report = report_of(made_up_run, dates_of(count), {"Price": np.arange(count) < 3})
    assert figures(report, "share")["Price"].estimate == pytest.approx(3 / count)


def test_a_step_is_reported_as_one_and_at_its_size(made_up_run):
    dates = dates_of(2000)
    report = report_of(
        made_up_run, dates, {"Lift": (dates >= np.datetime64("2025-09-01")) & (np.arange(2000) % 10 < 3)}
    )
    (headline,) = section(report, "time").headlines
    assert headline.startswith("“Lift” rose in a step around")
    assert "Sep 2025, from 0% to 30% of texts: +30 points" in headline


def test_verdicts_agree_with_their_intervals_and_changes_are_possible(made_up_run):
    random, time = np.random.default_rng(0), np.linspace(0, 1, 400)
    has = {f"t{n}": random.random(400) < n / 30 * time ** (n % 4 + 1) for n in range(1, 30)}
    sheet = section(report_of(made_up_run, dates_of(400), has), "time").sheets()["Trends"]
    low, high = sheet["Change in share, low"], sheet["Change in share, high"]
    assert sheet["Direction"].tolist() == np.select([low > 0, high < 0], ["rising", "falling"], "unclear").tolist()
    assert (set(sheet["Direction"]), high.max() <= 1) == ({"rising", "unclear"}, True)
