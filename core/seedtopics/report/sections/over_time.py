"""What is rising and falling."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.breakdowns import Breakdown, Parts
from seedtopics.analysis.findings.differences import audit_denies
from seedtopics.analysis.findings.periods import are_thin, by_period, periods_for, stray_dates
from seedtopics.analysis.findings.trends import Trends, trends
from seedtopics.analysis.intervals import Interval
from seedtopics.listing import listed, quoted
from seedtopics.plots.charts import Line, Lines
from seedtopics.plots.style import percent
from seedtopics.report.breakdowns import breakdown_figures, breakdown_sheet
from seedtopics.report.findings import Findings
from seedtopics.report.section import Cell, ReportTable, Section, Sheets, interval_columns
from seedtopics.report.tidy import Figure, figures_of

_NAMED, _DRAWN, _THIN_NAMED = 3, 6, 4
_VERDICTS = {1: "rising", -1: "falling", 0: "unclear"}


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
        return periods_for(self.dates)

    @property
    def period(self) -> str:
        return self.findings.period if self.findings.period in self.periods else self.periods[0]

    @cached_property
    def breakdown(self) -> Breakdown:
        return self.findings.shares.break_down(by_period(self.dates, self.period))

    @cached_property
    def trends(self) -> Trends:
        rows = self.dated
        return trends(self.dates[rows], self.findings.tags.tagged[rows], self.findings.base.weights[rows])

    @cached_property
    def denied(self) -> list[int]:
        """The moving topics for which the audit rules out the difference between earlier and later texts."""
        days, found = np.sort(self.dates[self.dated]), []
        middle = max(days[len(days) // 2], days[0] + 1)
        shares = self.findings.shares
        for column in np.flatnonzero(self.trends.direction * shares.is_corrected[: len(self.findings.order)]):
            later = self.dates >= (middle if np.isnat(step := self.trends.step[column]) else step)
            halves = shares.break_down(Parts.of(["earlier", "later"], np.where(self.dated, later, -1)))
            gap = np.diff(halves.counted.value[:, column])[0]
            if audit_denies(gap, halves.audited.at(1, column), halves.audited.at(0, column)):
                found.append(int(column))
        return found

    @cached_property
    def moving(self) -> list[int]:
        """The moving topics that may headline, the clearest first."""
        change, columns = self.trends.change, np.flatnonzero(self.trends.direction).tolist()
        kept = [column for column in columns if self.findings.may_headline[column] and column not in self.denied]
        return sorted(kept, key=lambda column: -min(abs(change.low[column]), abs(change.high[column])))

    def line(self, column: int) -> Line:
        shares = Interval(*np.where(are_thin(self.breakdown.texts), np.nan, self.breakdown.counted.at(..., column)))
        start, end, step = self.trends.start[column], self.trends.end[column], self.trends.step[column]
        last, rows = len(self.breakdown.names) - 1, self.breakdown.parts.rows
        corners = [(-0.5, start), (last + 0.5, end)] if self.trends.direction[column] else []
        if not np.isnat(step):
            period = next(part for part, each in enumerate(rows) if step in self.dates[each])
            place = period - 0.5 + (self.dates[rows[period]] < step).mean()
            corners[1:1] = [(place, start), (place, end)]
        return Line(self.findings.label(column), self.findings.sides[column], shares, np.reshape(corners, (-1, 2)))


def time_section(findings: Findings) -> Section | None:
    if not (timeline := Timeline(findings)).periods:
        return None
    found, moving = timeline.trends, timeline.moving
    drawn = list(dict.fromkeys([*moving, *findings.order]))[: _DRAWN if len(moving) > _NAMED else _NAMED]
    rows = [
        [
            findings.cell(column),
            *(Cell(percent(shares[column])) for shares in (found.start, found.end)),
            _change(found, column),
            Cell(_VERDICTS[found.direction[column]], _shape(found, column) if found.direction[column] else ""),
        ]
        for column in findings.order
    ]
    sentences = [
        f"{_claim(findings, found, column)} {_shape(found, column)}, from {percent(found.start[column])} to "
        f"{percent(found.end[column])} of texts: {_change(found, column)}."
        for column in moving[:_NAMED]
    ]
    return Section(
        "time",
        "What is changing",
        "".join(_claim(findings, found, column) for column in moving[:1]),
        sentences or ["No topic that can be relied on is clearly rising or falling."],
        charts=[
            Lines(
                f"Share of texts tagged, by {timeline.period}",
                timeline.breakdown.names,
                list(map(timeline.line, drawn)),
            )
        ],
        notes=list(_notes(timeline)),
        details=[ReportTable("Every topic’s trend", ["Topic", "At first", "At last", "Change", "Verdict"], rows)],
        sheets=lambda: _sheets(timeline),
        figures=lambda: _figures(timeline),
    )


def _claim(findings: Findings, found: Trends, column: int) -> str:
    return f"“{findings.names[column]}” {'rose' if found.direction[column] > 0 else 'fell'}"


def _shape(found: Trends, column: int) -> str:
    step = found.step[column]
    return "over the period" if np.isnat(step) else f"in a step around {step.item():%d %b %Y}"


def _change(found: Trends, column: int) -> Cell:
    value, low, high = (100 * float(part) for part in found.change.at(column))
    if np.isnan(value):
        return Cell("–", "too few to tell")
    # An end that rounds to 0 would seem to belie the verdict.
    form = "+.1f" if min(abs(low), abs(high)) < 1 else "+.0f"
    return Cell(f"{value:{form}} points".replace("-", "−"), f"({low:{form}} to {high:{form}})".replace("-", "−"))


def _notes(timeline: Timeline) -> Iterator[str]:
    findings, breakdown, days = timeline.findings, timeline.breakdown, timeline.dates[timeline.dated]
    yield (
        f"Changes are in counted tags, from {days.min().item():%d %b %Y} to {days.max().item():%d %b %Y}, on the line "
        "or step that fits best. Their intervals allow for the number of topics."
    )
    if len(strays := timeline.all_dates[timeline.strays]):
        furthest = strays[abs(strays - days.min()).argmax()].item()
        yield f"Texts set aside for a date far from the others', such as {furthest:%d %b %Y}: {len(strays):,}."
    if thin := [breakdown.names[p] for p in np.flatnonzero(are_thin(breakdown.texts) & (breakdown.texts > 0))]:
        more = [f"{len(thin) - _THIN_NAMED} more"] if len(thin) > _THIN_NAMED else []
        yield f"Not drawn, for having too few texts: {listed([*thin[:_THIN_NAMED], *more])}."
    if undated := int(findings.base.size - (~np.isnat(timeline.all_dates)).sum()):
        yield f"Texts without a date: {undated:,}."
    if timeline.denied:
        yield f"The audit contradicts the change in the tags of {quoted([findings.names[c] for c in timeline.denied])}."


def _sheets(timeline: Timeline) -> Sheets:
    findings, found = timeline.findings, timeline.trends
    sheet = {"Topic": findings.tags.codebook.names, "First share": found.start, "Last share": found.end}
    sheet |= interval_columns("Change in share", found.change)
    sheet |= {"Direction": [_VERDICTS[sign] for sign in found.direction], "Step on": pd.Series(found.step)}
    return {
        "Over time": breakdown_sheet(findings, timeline.breakdown, "Period"),
        "Trends": pd.DataFrame(sheet).iloc[findings.order],
    }


def _figures(timeline: Timeline) -> Iterator[Figure]:
    findings = timeline.findings
    yield from figures_of("trend", findings.tags.codebook.names, timeline.dated.sum(), timeline.trends.change)
    column = next(file.roles.date for file in findings.rows.files if file.roles.date)
    yield from breakdown_figures(findings, timeline.breakdown, column)
