"""Topics' shares in groups and periods, and whether they are rising."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.base import Base
from seedtopics.analysis.findings.shares import FEWEST_CHECKS, Audit
from seedtopics.analysis.intervals import Interval, Z

MOST_GROUPS = 12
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
_FEWEST_FOR_A_TREND = 10


@dataclass(frozen=True)
class Parts:
    """A division of the texts. `codes` gives each text's place in `names`, or -1 if it is in no part."""

    names: list[str]
    codes: np.ndarray


@dataclass(frozen=True)
class Breakdown:
    """All but `names`, `texts` and `effective` are (parts, topics). `corrected` is NaN where a part has too few checks.

    The intervals of `counted` allow for chance in who wrote, and not for the tagger's mistakes.
    """

    names: list[str]
    texts: np.ndarray
    effective: np.ndarray
    checks: np.ndarray
    counted: Interval
    corrected: Interval


def break_down(
    parts: Parts, base: Base, tagged: np.ndarray, scores: np.ndarray, audit: Audit, covered: np.ndarray
) -> Breakdown:
    """A part is corrected by its own checks alone, and only if the audit speaks for all of its texts."""
    bases = [base.within(parts.codes == code) for code in range(len(parts.names))]
    checks = np.array([audit.within(part.answered).checks for part in bases])
    corrected = np.full((3, *checks.shape), np.nan)
    for code, part in enumerate(bases):
        if (enough := checks[code] >= FEWEST_CHECKS).any() and covered[part.answered].all():
            corrected[:, code] = np.where(enough, part.corrected(scores, audit), np.nan)
    texts, effective = np.array([part.size for part in bases]), np.array([part.effective_size for part in bases])
    counted = Interval(*np.stack([part.counted(tagged) for part in bases], axis=1))
    return Breakdown(parts.names, texts, effective, checks, counted, Interval(*corrected))


def group_names(cells: pd.Series) -> pd.Series:
    """Cells that differ only in case or spacing get their commonest spelling."""
    tidy = {cell: " ".join(cell.split()) for cell in cells.value_counts().index}
    spellings = {name.casefold(): name for name in reversed(tidy.values())}
    return cells.map({cell: spellings[name.casefold()] for cell, name in tidy.items()})


def by_group(cells: pd.Series, population: np.ndarray, order: Sequence[str] = ()) -> Parts:
    """The largest groups, in the given order or else their names'. The rest share one part, and blank cells another."""
    groups = group_names(cells)
    sizes = groups[population & (groups != "")].value_counts()
    kept = list(sizes.index[: MOST_GROUPS - 1] if len(sizes) > MOST_GROUPS else sizes.index)
    names = sorted(kept, key=lambda name: (not name.isdigit(), name.isdigit() and len(name), name.casefold()))
    names.sort(key=lambda name: order.index(name) if name in order else len(order))
    codes = pd.Index(names, dtype="str").get_indexer(groups)
    for name, eligible in ((f"({len(sizes) - len(kept):,} others)", groups != ""), ("(blank)", groups == "")):
        if (left := population & eligible.to_numpy() & (codes < 0)).any():
            codes[left], names = len(names), [*names, name]
    return Parts(names, np.where(population, codes, -1))


def periods_for(dates: np.ndarray) -> list[str]:
    """The lengths of period that these dates can be shown in, the most fitting first."""
    known = pd.DatetimeIndex(dates[~np.isnat(dates)])
    counts = {period: known.to_period(code).nunique() for period, (code, _) in PERIODS.items()}
    usable = [period for period, count in counts.items() if 1 < count <= _MOST_PERIODS]
    # Dates that name only a month fill as many days as months, and are months.
    usable = [
        period
        for period in usable
        if counts[period] not in (counts[later] for later in usable[usable.index(period) + 1 :])
    ]
    fitting = (period for period in usable if counts[period] <= min(_FEW_PERIODS, len(known) / _TEXTS_A_PERIOD))
    best = next(fitting, usable[-1] if usable else None)
    return sorted(usable, key=lambda period: period != best)


def by_period(dates: np.ndarray, period: str, population: np.ndarray) -> Parts:
    """An empty period is kept as a gap, unless there would be too many."""
    code, pattern = PERIODS[period]
    text_periods = pd.DatetimeIndex(np.where(population, dates, np.datetime64("NaT"))).to_period(code)
    periods = pd.period_range(text_periods.min(), text_periods.max())
    if len(periods) > _MOST_PERIODS:
        periods = text_periods.dropna().unique().sort_values()
    return Parts(list(periods.strftime(pattern)), periods.get_indexer(text_periods))


def trends(dates: np.ndarray, tagged: np.ndarray, weights: np.ndarray) -> tuple[Interval, np.ndarray]:
    """Each topic's change from the first date to the last on a fitted line, and +1 or -1 where it is beyond doubt.

    With many topics one would seem to move by chance, so the bar for a direction rises with their number.
    """
    from scipy.stats import norm

    known = ~np.isnat(dates) & (weights > 0)
    days, tags, weights = dates[known].astype(float), tagged[known].astype(float), weights[known]
    if len(np.unique(days)) < 2:
        return Interval(*np.full((3, tags.shape[1]), np.nan)), np.zeros(tags.shape[1])
    time, share = (days - np.average(days, weights=weights)) / np.ptp(days), np.average(tags, 0, weights)
    pull = weights * time / (weights @ time**2)
    change, error = pull @ tags, np.sqrt(share * (1 - share) * (pull @ pull))
    clear = (abs(change) > norm.isf(0.025 / len(share)) * error) & (tags.sum(axis=0) >= _FEWEST_FOR_A_TREND)
    return Interval(change, change - Z * error, change + Z * error), np.sign(change) * clear
