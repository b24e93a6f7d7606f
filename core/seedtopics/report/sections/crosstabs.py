"""How the background variables' values differ."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.breakdowns import Breakdown
from seedtopics.analysis.findings.differences import LOW_BASE, Differences, is_upheld
from seedtopics.analysis.findings.ratings import mean_rating
from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.analysis.intervals import Interval
from seedtopics.plots.charts import Bar, Bars
from seedtopics.plots.style import percent
from seedtopics.report.breakdowns import breakdown_figures, breakdown_sheet
from seedtopics.report.findings import Findings
from seedtopics.report.section import Cell, ReportTable, Section, Share, Sheets, share_cell
from seedtopics.report.sections.drivers import Drivers
from seedtopics.rows.tagged import TaggedRows

MOST_VALUES = 2000
# More would not fit a printed page.
_MOST_COLUMNS, _TOPICS_SHOWN, _GROUPS_SHOWN, _OPEN_TABLES = 7, 8, 4, 2
_NAMED, _DRAWN = 3, 6
_ARROWS = {1: "▲", -1: "▼", 0: ""}


class Contrast(NamedTuple):
    """One value's share of a topic beside the other texts'."""

    variable: str
    value: str
    stub: int
    share: Interval
    rest: float
    is_corrected: bool
    clearness: float


@dataclass(frozen=True)
class Crosstab:
    findings: Findings
    variable: str

    @cached_property
    def breakdown(self) -> Breakdown:
        findings = self.findings
        return findings.shares.break_down(findings.rows.parts(self.variable).within(findings.base.members))

    @cached_property
    def tests(self) -> Differences:
        return Differences(self.breakdown)

    @cached_property
    def stands_out(self) -> np.ndarray:
        """Signs, as (parts, stubs), of where a part clearly differs from the rest and the audit does not deny it."""
        signs = self.tests.stands_out.copy()
        for part, halves in self._against_rest.items():
            signs[part] *= np.where(signs[part] > 0, is_upheld(halves, 0, 1), is_upheld(halves, 1, 0))
        return signs

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """The contrasts, the clearest first, with a topic at most once."""
        counted, rest, found = self.breakdown.counted, self.breakdown.rest, dict[int, Contrast]()
        clearness = np.maximum(counted.low - rest, rest - counted.high) * abs(self.stands_out)
        clearness[:, len(self.findings.order) :] = 0
        # Where a topic is commoner says more than where it is rarer.
        clearness *= self.findings.may_headline * np.where(self.stands_out > 0, 1, 0.25)
        for stub in np.flatnonzero(clearness.max(axis=0) > 0).tolist():
            part = int(clearness[:, stub].argmax())
            shares, other, halves = counted.at(part, stub), rest[part, stub], self._against_rest.get(part)
            is_corrected = bool(halves and (halves.checks[:, stub] >= FEWEST_CHECKS).all())
            if halves and is_corrected:
                shares, other = halves.audited.at(0, stub), halves.audited.value[1, stub]
            name = self.breakdown.names[part]
            found[stub] = Contrast(self.variable, name, stub, shares, other, is_corrected, clearness[part, stub])
        return sorted(found.values(), key=lambda contrast: -contrast.clearness)

    @cached_property
    def shown(self) -> list[int]:
        """The parts that fit across a page: those that stand out most, and then the largest."""
        gaps = (abs(self.breakdown.counted.value - self.breakdown.rest) * abs(self.stands_out)).max(axis=1)
        return sorted(np.lexsort([-self.breakdown.texts, -np.nan_to_num(gaps)])[:_MOST_COLUMNS].tolist())

    @cached_property
    def mean_ratings(self) -> list[float]:
        stars, weights = self.findings.rows.stars, self.findings.base.weights
        return [float(mean_rating(stars[rows], weights[rows]).value) for rows in self.breakdown.parts.rows]

    def heading(self, part: int) -> str:
        name, letter = self.breakdown.names[part], self.tests.letters[part]
        heading = f"{name} ({letter})" if letter else name
        return f"{heading} *" if self.tests.is_low[part] else heading

    def marks(self, part: int, stub: int, among: list[int]) -> str:
        return _ARROWS[self.stands_out[part, stub]] + self.tests.letters_beaten(part, stub, among)

    @cached_property
    def _against_rest(self) -> dict[int, Breakdown]:
        """A breakdown into itself and all other texts, for each part that has audit checks and seems to stand out."""
        doubted = self.tests.stands_out.any(axis=1) & self.breakdown.checks.any(axis=1)
        halves = {part: self.breakdown.parts.against_rest(part) for part in np.flatnonzero(doubted).tolist()}
        return {part: self.findings.shares.break_down(parts) for part, parts in halves.items()}


def too_many_values(rows: TaggedRows, variable: str) -> str | None:
    if (count := len(rows.parts(variable).names)) <= MOST_VALUES:
        return None
    return f"“{variable}” has {count:,} values, and a crosstab takes {MOST_VALUES:,}; merge them or cut it into bands."


def crosstabs_section(drivers: Drivers) -> Section | None:
    findings = drivers.findings
    if not findings.compare_by:
        return None
    refusals = {variable: too_many_values(findings.rows, variable) for variable in findings.compare_by}
    crosstabs = [Crosstab(findings, variable) for variable, refusal in refusals.items() if not refusal]
    contrasts = sorted((each for tab in crosstabs for each in tab.contrasts), key=lambda each: -each.clearness)[:_DRAWN]
    costliest = [drivers.listed[place].column for place in drivers.headed(-1)[:_NAMED]]
    tables, details = list[ReportTable](), []
    for tab in crosstabs:
        topics = list(dict.fromkeys([*costliest, *(each.stub for each in tab.contrasts[:_NAMED]), *findings.order]))
        outline = findings.stubs.outline(findings.shares.best.value, topics[:_TOPICS_SHOWN], _GROUPS_SHOWN)
        whole = findings.stubs.outline(findings.shares.best.value, findings.order)
        if is_open := len(tables) < _OPEN_TABLES:
            tables.append(_table(tab, drivers, outline, f"By {tab.variable}"))
        if len(whole) > len(outline) or not is_open:
            details.append(_table(tab, drivers, whole, f"Every topic by {tab.variable}"))
    bars = [_bar(findings, contrast) for contrast in contrasts]
    alike = ["No value differs clearly from the rest on a topic that can be relied on."] if crosstabs else []
    return Section(
        "crosstabs",
        "Where it differs",
        "".join(_claim(findings, contrast) for contrast in contrasts[:1]),
        [_sentence(findings, contrast) for contrast in contrasts[:_NAMED]] or alike,
        warnings=list(filter(None, refusals.values())),
        charts=[Bars("The clearest differences, in share of texts", bars)] if bars else [],
        tables=tables,
        notes=list(_notes(crosstabs, drivers)) if crosstabs else [],
        details=details,
        sheets=lambda: _sheets(findings, crosstabs) if crosstabs else {},
        figures=lambda: (row for tab in crosstabs for row in breakdown_figures(findings, tab.breakdown, tab.variable)),
    )


def _claim(findings: Findings, contrast: Contrast) -> str:
    word = "commoner" if contrast.share.value > contrast.rest else "rarer"
    return f"“{findings.names[contrast.stub]}” is {word} where {contrast.variable} is {contrast.value}"


def _sentence(findings: Findings, contrast: Contrast) -> str:
    how = "by the audit, it is in" if contrast.is_corrected else "it is tagged in"
    return (
        f"{_claim(findings, contrast)}: {how} {percent(float(contrast.share.value))} of those texts, against "
        f"{percent(contrast.rest)} of the rest."
    )


def _bar(findings: Findings, contrast: Contrast) -> Bar:
    label = f"{contrast.value}: {findings.label(contrast.stub)}"
    opens = findings.address(contrast.stub, findings.filters.with_values(contrast.variable, [contrast.value]))
    aside = f"against {percent(contrast.rest)}" + (", corrected" if contrast.is_corrected else "")
    return Bar(label, contrast.share, findings.sides[contrast.stub], aside, opens)


def _table(tab: Crosstab, drivers: Drivers, stubs: list[int], title: str) -> ReportTable:
    findings, breakdown, corrected = tab.findings, tab.breakdown, tab.breakdown.corrected
    rows = [
        [
            Cell(name, style="base"),
            *(Cell(format(value, form), style="base") for value in (total, *np.take(each, tab.shown))),
        ]
        for name, form, total, each in _bases(tab)
    ]
    total = findings.base.counted(findings.shares.has).value
    whole = np.where(findings.shares.covered.size == findings.base.size, findings.shares.corrected, np.nan)

    def beneath(shares: Interval, *index: int) -> str:
        return "" if np.isnan(shares.value[index]) else str(share_cell(shares, *index))

    for stub in stubs:
        cells = [
            Cell(
                percent(breakdown.counted.value[part, stub]),
                tab.marks(part, stub, tab.shown),
                beneath(corrected, part, stub),
                {1: "above", -1: "below", 0: ""}[tab.stands_out[part, stub]],
            )
            for part in tab.shown
        ]
        rows.append([findings.cell(stub), Cell(percent(total[stub]), strong=beneath(Interval(*whole), stub)), *cells])
    if costly := drivers.headed(-1):
        # A split subject keeps its overall mix of sentiments.
        columns = [drivers.listed[place].column for place in costly]
        costs = abs(drivers.costs.value[costly]) * np.r_[[total], breakdown.counted.value[tab.shown]][:, columns]
        names = [drivers.names[costly[place]] for place in (costs / total[columns]).argmax(axis=1)]
        cells = [
            Cell("", "" if is_low else name)
            for name, is_low in zip(names, [False, *tab.tests.is_low[tab.shown]], strict=True)
        ]
        rows.append([Cell("Costs most here", style="net"), *cells])
    return ReportTable(title, [tab.variable, "Total", *map(tab.heading, tab.shown)], rows)


def _bases(tab: Crosstab) -> Iterator[tuple[str, str, float, np.ndarray]]:
    """Yield the rows above the topics, each with its number format, its total and its value in each part."""
    base, rows = tab.findings.base, tab.findings.rows
    yield "Base: texts", ",.0f", base.size, tab.breakdown.texts
    if rows.weight_column:
        yield "Effective base", ",.0f", base.effective_size, tab.breakdown.effective.round()
    if not np.isnan(tab.mean_ratings).all():
        mean = mean_rating(rows.stars[base.members], base.weights[base.members]).value
        yield "Mean rating", ".2f", float(mean), np.array(tab.mean_ratings)


def _notes(crosstabs: list[Crosstab], drivers: Drivers) -> Iterator[str]:
    yield (
        "Crosstabs count tags. ▲ and ▼ mark a share that is above or below the other texts', and a letter one that is "
        "above that column's. The tests allow for the number of comparisons, at 5% for a whole table."
    )
    if any(tab.tests.is_low.any() for tab in crosstabs):
        yield f"* marks a base under {LOW_BASE}, which is not tested."
    if any((tab.breakdown.checks >= FEWEST_CHECKS).any() for tab in crosstabs):
        yield f"Below a count is its corrected share, where a column has {FEWEST_CHECKS} audit checks of its own."
    if any(tab.breakdown.checks.any() for tab in crosstabs):
        yield "A difference that the audit contradicts is not marked."
    if drivers.headed(-1):
        yield "What costs most in a column goes by its own shares and the overall effects."
    for tab in crosstabs:
        if tab.breakdown.parts.overlap:
            yield f"A text can have several values of {tab.variable}, and counts under each. The tests allow for that."
        if (count := len(tab.breakdown.names)) > len(tab.shown):
            yield (
                f"All {count:,} values of {tab.variable} were tested, and {tab.stands_out.any(axis=1).sum():,} stand "
                f"out. The table has the {len(tab.shown)} that stand out most or are largest; the workbook has all."
            )


def _sheets(findings: Findings, crosstabs: list[Crosstab]) -> Sheets:
    stubs = findings.stubs.outline(findings.shares.best.value, findings.order)
    total = findings.base.counted(findings.shares.has).value
    bases = list(_bases(crosstabs[0]))
    names = [f"Net: {findings.names[s]}" if s in findings.stubs.groups else findings.names[s] for s in stubs]
    banner = [
        ("Topic", ["", *(name for name, *_ in bases), *(cell for name in names for cell in (name, ""))]),
        ("Total", ["", *(value for _, _, value, _ in bases), *(cell for s in stubs for cell in (Share(total[s]), ""))]),
    ]
    long = []
    for tab in crosstabs:
        parts, counted = list(range(len(tab.breakdown.names))), tab.breakdown.counted.value
        own_bases = [each for *_, each in _bases(tab)]
        for part in parts:
            cells = (cell for s in stubs for cell in (Share(counted[part, s]), tab.marks(part, s, parts)))
            banner.append((tab.variable, [tab.heading(part), *(each[part] for each in own_bases), *cells]))
        sheet = breakdown_sheet(findings, tab.breakdown, "Group")
        sheet.insert(0, "Compared by", tab.variable)
        verdicts = np.array(["", "above", "below"])[tab.stands_out[:, findings.order].ravel()]
        long.append(sheet.assign(**{"Against the rest": verdicts}))
    frame = pd.DataFrame(dict(enumerate(cells for _, cells in banner)), dtype=object)
    return {"Crosstabs": frame.set_axis([header for header, _ in banner], axis=1), "Groups": pd.concat(long)}
