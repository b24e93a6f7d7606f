"""What changed lately, and over the whole time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.differences import FALSE_ALARMS
from seedtopics.analysis.findings.periods import are_thin
from seedtopics.analysis.intervals import Interval
from seedtopics.listing import listed, quoted
from seedtopics.plots.charts import Lines
from seedtopics.plots.style import percent
from seedtopics.report.breakdowns import breakdown_sheet, part_figures
from seedtopics.report.changes import Changes
from seedtopics.report.section import Cell, ReportTable, Section, Sheets, interval_columns
from seedtopics.report.tidy import Figure, figures_of
from seedtopics.report.timeline import BY_FILE, Timeline

_THIN_NAMED = 4
_VERDICTS = {1: "rising", -1: "falling", 0: "no clear change"}


def time_section(changes: Changes | None) -> Section | None:
    if changes is None:
        return None
    timeline, findings = changes.timeline, changes.timeline.findings
    trend = findings.shares.carry_over.change(timeline.trends.change)
    verdicts = _verdicts(changes)
    rows = [
        [
            findings.cell(column),
            *(Cell(percent(timeline.shares.value[part, column])) for part in changes.recent.periods[-2:]),
            _change(timeline.change, column, verdicts[0][column]),
            _change(trend, column, verdicts[1][column]),
        ]
        for column in findings.order
    ]
    names = [timeline.breakdown.names[part] for part in changes.recent.periods[-2:]]
    return Section(
        "time",
        "What changed lately",
        "" if findings.is_tiny else changes.claim,
        [] if findings.is_tiny else list(changes.headlines()),
        lead=changes.passed_over,
        charts=[Lines(f"{findings.shares_title}, by {timeline.period}", timeline.breakdown.names, changes.lines())],
        notes=list(_notes(changes)),
        details=[ReportTable("Every topic’s change", ["Topic", *names, "Latest change", "Over the whole time"], rows)],
        sheets=lambda: _sheets(timeline, trend, verdicts),
        figures=lambda: _figures(changes, trend),
    )


def _verdicts(changes: Changes) -> list[list[str]]:
    """Return each topic's verdict on the latest change, and on the long trend."""
    timeline, recent = changes.timeline, changes.recent
    latest = [
        f"possibly {_VERDICTS[1 if change > 0 else -1]}" if not way and chance < FALSE_ALARMS else _VERDICTS[way]
        for way, chance, change in zip(recent.direction, recent.chances, recent.counted_change.value, strict=True)
    ]
    whole = [_VERDICTS[way] for way in timeline.trends.direction]
    for verdicts, reasons in ((latest, timeline.lately), (whole, timeline.moving)):
        for column, why in reasons.items():
            verdicts[column] += f", with the {f'mix of {why.variable}' if why.variable else 'length'}" if why else ""
    for column in timeline.moving:
        whole[column] += "" if recent.turning_point(column) is None else ", but it has turned"
    return [latest, whole]


def _change(change: Interval, column: int, verdict: str) -> Cell:
    value, low, high = (100 * float(part) for part in change.at(column))
    if np.isnan(value):
        return Cell("–", "too few to tell")
    # An end that rounds to 0 would seem to belie the verdict.
    form = "+.1f" if min(abs(low), abs(high)) < 1 else "+.0f"
    figure, ends = f"{value:{form}} points", f"({low:{form}} to {high:{form}})"
    return Cell(figure.replace("-", "−"), ends.replace("-", "−"), verdict)


def _notes(changes: Changes) -> Iterator[str]:
    timeline = changes.timeline
    findings, breakdown, days = timeline.findings, timeline.breakdown, timeline.dates[timeline.dated]
    sizes = (f"{breakdown.texts[part]:,} texts in {breakdown.names[part]}" for part in changes.recent.periods[-2:])
    yield f"The latest change compares {listed(list(sizes))}. A change is clear if it stands out among all the topics."
    if len(days):
        yield (
            f"The long trend is from {days.min().item():%d %b %Y} to {days.max().item():%d %b %Y}, on the line or step "
            "that fits best. Its intervals allow for the number of topics."
        )
    if findings.shares.is_corrected.any():
        yield "The audit's correction is carried over to each period, as if the tagger erred alike in all."
    if len(strays := timeline.all_dates[timeline.strays]):
        furthest = strays[abs(strays - days.min()).argmax()].item()
        yield f"Texts set aside for a date far from the others', such as {furthest:%d %b %Y}: {len(strays):,}."
    if thin := [breakdown.names[p] for p in np.flatnonzero(are_thin(breakdown.texts) & (breakdown.texts > 0))]:
        yield f"Not drawn, for having too few texts: {listed(thin, _THIN_NAMED)}."
    if len(days) and (undated := int(findings.base.size - (~np.isnat(timeline.all_dates)).sum())):
        yield f"Texts without a date: {undated:,}."
    if timeline.denied:
        yield f"The audit contradicts the change in the tags of {quoted([findings.names[c] for c in timeline.denied])}."


def _sheets(timeline: Timeline, trend: Interval, verdicts: list[list[str]]) -> Sheets:
    findings = timeline.findings
    sheet = {"Topic": findings.tags.codebook.names, **interval_columns("Latest change in share", timeline.change)}
    sheet |= {"Latest direction": verdicts[0], **interval_columns("Change in share", trend)}
    sheet |= {"Direction": verdicts[1], "Step on": pd.Series(timeline.trends.step)}
    sheets = {
        "Over time": breakdown_sheet(findings, timeline.breakdown, timeline.shares, "Period"),
        "Trends": pd.DataFrame(sheet).iloc[findings.order],
    }
    if not np.isnan(timeline.ratings.value).all():
        rating = {"Period": timeline.breakdown.names, **interval_columns("Mean rating", timeline.ratings)}
        sheets["Rating over time"] = pd.DataFrame(rating)
    return sheets


def _figures(changes: Changes, trend: Interval) -> Iterator[Figure]:
    timeline, findings = changes.timeline, changes.timeline.findings
    names, compared = findings.tags.codebook.names, timeline.breakdown.texts[changes.recent.periods[-2:]].sum()
    yield from figures_of("recent", names, compared, timeline.change, headlines=changes.lately)
    yield from figures_of("trend", names, timeline.dated.sum(), trend, headlines=changes.steady)
    by = BY_FILE if timeline.period == BY_FILE else next(f.roles.date for f in findings.rows.files if f.roles.date)
    shares = findings.shares.carried(timeline.breakdown.counted)
    yield from part_figures(findings, timeline.breakdown, shares, by)
