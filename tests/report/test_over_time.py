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
    assert section(report, "time").headlines[1] == (
        "Over the whole time, “Lift” rose from 0% of texts tagged in Jan 2025 to 29% in Dec 2025, "
        "mostly around early Sep 2025."
    )


@pytest.mark.parametrize(
    ("last_months", "said"),
    [
        ((1, 1, 4), "rose from 10% of texts tagged in Nov 2025 to 40% in Dec 2025, its highest yet."),
        ((1, 4, 1), "fell from 40% of texts tagged in Nov 2025 to 10% in Dec 2025, so a spike has ended."),
        (
            (1, 0, 1),
            "rose from 0% of texts tagged in Nov 2025 to 10% in Dec 2025, and is back where it was before a dip.",
        ),
    ],
)
def test_the_latest_change_leads_and_quotes_the_chart(made_up_run, last_months, said):
    dates = np.repeat(np.arange("2025-01", "2026-01", dtype="datetime64[M]"), 280).astype("datetime64[D]")
    rows = np.arange(len(dates))
    report = report_of(made_up_run, dates + rows % 28, {"Lift": rows % 10 < np.repeat([1] * 9 + [*last_months], 280)})
    over_time = section(report, "time")
    assert over_time.headlines[0] == f"“Lift” {said}"
    assert over_time.charts[0].lines[0].values.value[-2:] == pytest.approx(np.array(last_months[1:]) / 10)
    recent = figures(report, "recent")["Lift"]
    assert (recent.estimate, recent.headline) == (pytest.approx((last_months[2] - last_months[1]) / 10), 1)


def test_a_new_wave_is_compared_with_the_last(made_up_run):
    rows = np.arange(400)
    waves = ({"text": [f"Visit {row}." for row in part]} for part in np.split(rows, 2))
    report = report_on(made_up_run({"Lift": 0.9 * (rows % 10 < np.where(rows < 200, 1, 4))}, *waves))
    assert section(report, "time").headlines == ["“Lift” rose from 10% of texts tagged in “file0” to 40% in “file1”."]


def test_verdicts_agree_with_their_intervals_and_changes_are_possible(made_up_run):
    random, time = np.random.default_rng(0), np.linspace(0, 1, 400)
    has = {f"t{n}": random.random(400) < n / 30 * time ** (n % 4 + 1) for n in range(1, 30)}
    sheet = section(report_of(made_up_run, dates_of(400), has), "time").sheets()["Trends"]
    low, high = sheet["Change in share, low"], sheet["Change in share, high"]
    expected = np.select([low > 0, high < 0], ["rising", "falling"], "no clear change")
    assert sheet["Direction"].tolist() == expected.tolist()
    assert (set(expected), high.max() <= 1) == ({"rising", "no clear change"}, True)
