"""The topics and the rating over time: the latest change, and the long trend."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

import numpy as np

from seedtopics.analysis.findings.breakdowns import Breakdown, Parts
from seedtopics.analysis.findings.differences import FALSE_ALARMS, LOW_BASE, audit_denies, difference
from seedtopics.analysis.findings.periods import are_thin, by_period, periods_for, stray_dates
from seedtopics.analysis.findings.recent import Recent
from seedtopics.analysis.findings.rivals import Explanation
from seedtopics.analysis.findings.trends import Trends, trends
from seedtopics.analysis.intervals import Interval, Z
from seedtopics.report.findings import Findings

BY_FILE = "file"
# A file is a later wave if this part of its dates come after the middle of the one before.
_MOSTLY_LATER = 0.9


@dataclass(frozen=True)
class Timeline:
    findings: Findings

    @cached_property
    def all_dates(self) -> np.ndarray:
        return np.where(self.findings.base.members, self.findings.rows.dates, np.datetime64("NaT"))

    @cached_property
    def strays(self) -> np.ndarray:
        return stray_dates(self.all_dates)

    @cached_property
    def dates(self) -> np.ndarray:
        """Each row's date, with NaT for the texts that are set aside."""
        return np.where(self.strays, np.datetime64("NaT"), self.all_dates)

    @cached_property
    def dated(self) -> np.ndarray:
        return ~np.isnat(self.dates)

    @cached_property
    def periods(self) -> list[str]:
        """The ways to divide the time, the most fitting first. That is by file where the last is a new wave."""
        periods, files = periods_for(self.dates), self._files
        if len(files.names) < 2 or min(map(len, files.rows[-2:])) < LOW_BASE:
            return periods
        before, latest = (self.dates[rows[self.dated[rows]]] for rows in files.rows[-2:])
        if len(before) and len(latest) and (latest > np.sort(before)[len(before) // 2]).mean() < _MOSTLY_LATER:
            return periods
        is_a_period = bool(periods) and np.array_equal(by_period(self.dates, periods[0]).rows[-1], files.rows[-1])
        return [*periods, BY_FILE] if is_a_period else [BY_FILE, *periods]

    @cached_property
    def _files(self) -> Parts:
        names = [PurePath(file.name).stem for file in self.findings.rows.files]
        names = names if len(set(names)) == len(names) else [f"{n}. {name}" for n, name in enumerate(names, start=1)]
        return Parts.of(names, self.findings.rows.file_numbers).within(self.findings.base.members)

    @property
    def period(self) -> str:
        return self.findings.period if self.findings.period in self.periods else self.periods[0]

    @cached_property
    def breakdown(self) -> Breakdown:
        return self.findings.shares.break_down(
            self._files if self.period == BY_FILE else by_period(self.dates, self.period)
        )

    @cached_property
    def drawn(self) -> list[int]:
        """The periods that have texts enough."""
        return np.flatnonzero(~are_thin(self.breakdown.texts) & (self.breakdown.weight > 0)).tolist()

    @cached_property
    def shares(self) -> Interval:
        """As (periods, stubs), on the basis of the overall shares. A period's own few checks would make it jump."""
        carried = self.findings.shares.carried(self.breakdown.counted)
        return Interval(*np.where(np.isin(np.arange(len(self.breakdown.names)), self.drawn)[:, None], carried, np.nan))

    @cached_property
    def ratings(self) -> Interval:
        """The mean rating by period, which is NaN where too few texts are rated."""
        means = [self.findings.mean_rating(rows) for rows in self.breakdown.parts.rows]
        rated = np.array([(~np.isnan(self.findings.rows.stars[rows])).sum() for rows in self.breakdown.parts.rows])
        return Interval(*np.where(are_thin(rated) if rated.any() else True, np.nan, np.transpose(means)))

    @cached_property
    def recent(self) -> Recent | None:
        """The latest change. A last period that has only begun is passed over."""
        periods = list(self.drawn)
        if len(periods) > 2 and self.breakdown.texts[periods[-1]] < LOW_BASE <= self.breakdown.texts[periods[-2]]:
            periods.pop()
        return Recent(self.breakdown, periods, len(self.findings.order)) if len(periods) > 1 else None

    @cached_property
    def change(self) -> Interval:
        """The latest change in each topic's share."""
        assert self.recent
        return self.findings.shares.carry_over.change(self.recent.counted_change)

    @cached_property
    def rating_direction(self) -> int:
        """+1 or -1 if the mean rating has clearly risen or fallen in the latest period."""
        from scipy.special import ndtr

        assert self.recent
        gap, low, high = difference(self.ratings.at(self.recent.latest), self.ratings.at(self.recent.before))
        error = (gap - low if gap > 0 else high - gap) / Z
        return int(np.sign(gap)) if 2 * ndtr(-abs(gap) / max(error, 1e-9)) < self.recent.bar else 0

    @cached_property
    def lately(self) -> dict[int, Explanation | None]:
        """The topics that have clearly changed in the latest period, the clearest first, with what explains that."""
        if not (recent := self.recent):
            return {}
        parts, changed = self.breakdown.parts, np.flatnonzero(recent.direction * self.findings.may_headline_topics)
        along, compared = parts.any_of([recent.latest]), parts.any_of([recent.before, recent.latest])
        clearest = sorted(changed.tolist(), key=lambda column: recent.chances[column])
        return {c: self.findings.explanation(c, along, compared, recent.bar, over_time=True) for c in clearest}

    @cached_property
    def trends(self) -> Trends:
        rows = self.dated
        return trends(self.dates[rows], self.findings.tags.tagged[rows], self.findings.base.weights[rows])

    @cached_property
    def denied(self) -> list[int]:
        """The moving topics for which the audit rules out the difference between earlier and later texts."""
        shares, found = self.findings.shares, []
        for column in np.flatnonzero(self.trends.direction * shares.is_corrected[: len(self.findings.order)]).tolist():
            halves = shares.break_down(Parts.of(["earlier", "later"], np.where(self.dated, self._later(column), -1)))
            gap = np.diff(halves.counted.value[:, column])[0]
            if audit_denies(gap, halves.audited.at(1, column), halves.audited.at(0, column)):
                found.append(column)
        return found

    def _later(self, column: int) -> np.ndarray:
        """Return whether each text comes after a topic's step, or else in the later half."""
        days, step = np.sort(self.dates[self.dated]), self.trends.step[column]
        return self.dates >= (max(days[len(days) // 2], days[0] + 1) if np.isnat(step) else step)

    @cached_property
    def moving(self) -> dict[int, Explanation | None]:
        """The topics with a clear long trend, the clearest first, with what explains it."""
        change, columns = self.trends.change, np.flatnonzero(self.trends.direction * self.findings.may_headline_topics)
        kept = sorted(
            set(columns.tolist()) - set(self.denied), key=lambda c: -min(abs(change.low[c]), abs(change.high[c]))
        )
        days, bar = np.where(self.dated, self.dates.astype(np.int64), 0), FALSE_ALARMS / len(change.value)
        along = {column: days if np.isnat(self.trends.step[column]) else self._later(column) for column in kept}
        return {c: self.findings.explanation(c, along[c], self.dated, bar, over_time=True) for c in kept}
