"""Dividing texts by their dates."""

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.breakdowns import Parts

# For each length of period, pandas' code and how one is named.
PERIODS = {
    "day": ("D", "%d %b %Y"),
    "week": ("W", "week to %d %b %Y"),
    "month": ("M", "%b %Y"),
    "quarter": ("Q", "Q%q %Y"),
    "year": ("Y", "%Y"),
}
_MOST_PERIODS = 60
_FEW_PERIODS = 26
_TEXTS_A_PERIOD = 50
_FEWEST_IN_A_PERIOD = 10
# A stretch of time is thin if its texts come this many times less often than usual.
_THINNER = 10
# At each end: the largest part of the texts that can be stray, and the least stretching that is worth undoing.
_MOST_STRAY, _LEAST_STRETCH = 0.05, 0.05


def stray_dates(dates: np.ndarray) -> np.ndarray:
    """Return which dates lie in a thin stretch before or after all the others, as a mistyped year does."""
    days = np.sort(dates[~np.isnat(dates)])
    most = max(int(_MOST_STRAY * len(days)), 1) if len(days) >= _FEWEST_IN_A_PERIOD else 0
    if not most or days[most] == days[-most - 1]:
        return np.zeros(len(dates), dtype=bool)
    ends = []
    for tail in (days[: most + 1], days[::-1][: most + 1]):
        saved = abs(tail - tail[0]) / (days[-most - 1] - days[most]) - _THINNER * np.arange(most + 1) / len(days)
        ends.append(tail[(saved >= saved.max() - _LEAST_STRETCH).argmax()])
    return (dates < ends[0]) | (dates > ends[1])


def are_thin(texts: np.ndarray) -> np.ndarray:
    """Return which periods, given how many texts each has, are too thin to draw."""
    return texts < max(_FEWEST_IN_A_PERIOD, np.median(texts[texts > 0]) / _THINNER)


def periods_for(dates: np.ndarray) -> list[str]:
    """Return the lengths of period that these dates can be shown in, the most fitting first."""
    known = pd.DatetimeIndex(dates[~np.isnat(dates)])
    sizes = {period: known.to_period(code).value_counts().to_numpy() for period, (code, _) in PERIODS.items()}
    counts = {period: len(each) for period, each in sizes.items() if 1 < len(each) <= _MOST_PERIODS}
    # Dates that name only a month fill as many days as months, and are months.
    longest = {count: period for period, count in counts.items()}
    usable = [period for period in counts if period in longest.values() and (~are_thin(sizes[period])).sum() > 1]
    fitting = (period for period in usable if counts[period] <= min(_FEW_PERIODS, len(known) / _TEXTS_A_PERIOD))
    best = next(fitting, usable[-1] if usable else None)
    return sorted(usable, key=lambda period: period != best)


def by_period(dates: np.ndarray, period: str) -> Parts:
    """Divide the texts by period. An empty one is kept as a gap, unless there would be too many."""
    code, pattern = PERIODS[period]
    text_periods = pd.DatetimeIndex(dates).to_period(code)
    periods = pd.period_range(text_periods.min(), text_periods.max())
    if len(periods) > _MOST_PERIODS:
        periods = text_periods.dropna().unique().sort_values()
    return Parts.of(list(periods.strftime(pattern)), periods.get_indexer(text_periods))
