"""How the background variables' values differ."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.differences import LOW_BASE
from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.listing import listed, quoted
from seedtopics.plots.charts import Gap, Gaps
from seedtopics.plots.style import percent
from seedtopics.report.breakdowns import breakdown_sheet, part_figures
from seedtopics.report.contrasts import Contrast, Crosstab, too_many_values
from seedtopics.report.findings import Findings
from seedtopics.report.problems import Problems
from seedtopics.report.section import Cell, ReportTable, Section, Share, Sheets
from seedtopics.report.tidy import Figure

# More would not fit a printed page.
_MOST_COLUMNS, _TOPICS_SHOWN, _GROUPS_SHOWN = 7, 8, 4
_NAMED = 3
_ARROWS = {1: "▲", -1: "▼", 0: ""}


def crosstabs_section(problems: Problems) -> Section | None:
    findings, crosstabs = problems.costs.findings, problems.crosstabs
    if not findings.compare_by:
        return None
    found = sorted((each for tab in crosstabs for each in tab.contrasts), key=lambda each: -each.clearness)
    contrasts = [each for each in found if not each.explanation][:_NAMED]
    first = [problems.costs.listed[place].column for place in problems.places]
    tables, details = [], []
    for tab in crosstabs:
        topics = list(dict.fromkeys([*first, *(each.column for each in tab.contrasts[:_NAMED]), *findings.order]))
        outline = findings.stubs.outline(findings.shares.best.value, topics[:_TOPICS_SHOWN], _GROUPS_SHOWN)
        whole = findings.stubs.outline(findings.shares.best.value, findings.order)
        tables.append(_table(tab, outline, f"By {tab.variable}"))
        if len(whole) > len(outline):
            details.append(_table(tab, whole, f"Every topic by {tab.variable}"))
    compared = [tab.variable for tab in crosstabs if tab.is_tested]
    alike = f"No topic differs clearly by {listed(compared, last='or')}" if compared else ""
    headlines = [*(_sentence(findings, each) for each in contrasts), *_explained(findings, found)]
    if found and not contrasts:
        alike = "The differences follow the texts' length"
    return Section(
        "crosstabs",
        "Where it differs",
        _claim(findings, contrasts[0]) if contrasts else alike,
        headlines or ([f"{alike}, among those that can be relied on."] if alike else []),
        lead=[
            f"Nothing is concluded about {tab.variable}, since fewer than two of its values have {LOW_BASE} texts."
            for tab in crosstabs
            if not tab.is_tested
        ],
        warnings=list(filter(None, (too_many_values(findings.rows, name) for name in findings.compare_by))),
        charts=[Gaps(findings.shares_title, [_gap(findings, each) for each in contrasts])] if contrasts else [],
        tables=tables,
        notes=list(_notes(crosstabs)) if crosstabs else [],
        details=details,
        sheets=lambda: _sheets(findings, crosstabs) if crosstabs else {},
        figures=lambda: _figures(crosstabs, [*contrasts, *problems.worst.values()]),
    )


def _claim(findings: Findings, contrast: Contrast) -> str:
    word = "commoner" if contrast.is_commoner else "rarer"
    return f"“{findings.names[contrast.column]}” is {word} where {contrast.variable} is {contrast.value}"


def _sentence(findings: Findings, contrast: Contrast) -> str:
    shares = f"{percent(float(contrast.share.value))} {findings.of_texts(contrast.column)}"
    return f"{_claim(findings, contrast)}: {shares}, against {percent(float(contrast.rest.value))} elsewhere."


def _explained(findings: Findings, contrasts: Sequence[Contrast]) -> Iterator[str]:
    """Say where the texts' length explains the differences."""
    for first in [each for each in contrasts if each.explanation][:1]:
        alike = [
            each
            for each in contrasts
            if each.explanation and each[:2] == first[:2] and each.is_commoner == first.is_commoner
        ]
        verb = "explains" if all(each.explanation and each.explanation.is_whole for each in alike) else "may explain"
        longer, more = ("longer", "more") if first.is_commoner else ("shorter", "less")
        yield (
            f"Texts are {longer} where {first.variable} is {first.value}, and their length {verb} why they mention "
            f"{quoted([findings.names[each.column] for each in alike], _NAMED)} {more} often."
        )


def _gap(findings: Findings, contrast: Contrast) -> Gap:
    opens = findings.address(contrast.column, findings.filters.with_values(contrast.variable, [contrast.value]))
    return Gap(f"{contrast.value}: {findings.share_label(contrast.column)}", contrast.share, contrast.rest, opens)


def _figures(crosstabs: Sequence[Crosstab], named: Sequence[Contrast]) -> Iterator[Figure]:
    for tab in crosstabs:
        headlines = [(each.part, each.column) for each in named if each.variable == tab.variable]
        yield from part_figures(tab.findings, tab.breakdown, tab.shares, tab.variable, headlines)


def _shown(tab: Crosstab) -> list[int]:
    """Return the parts that fit across a page: those that stand out most, and then the largest."""
    gaps = (abs(tab.breakdown.counted.value - tab.breakdown.rest) * abs(tab.stands_out)).max(axis=1)
    return sorted(np.lexsort([-tab.breakdown.texts, -np.nan_to_num(gaps)])[:_MOST_COLUMNS].tolist())


def _heading(tab: Crosstab, part: int) -> str:
    name, letter = tab.breakdown.names[part], tab.tests.letters[part]
    heading = f"{name} ({letter})" if letter else name
    return f"{heading} *" if tab.tests.is_low[part] else heading


def _marks(tab: Crosstab, part: int, stub: int, among: list[int]) -> str:
    return _ARROWS[tab.stands_out[part, stub]] + tab.tests.letters_beaten(part, stub, among)


def _table(tab: Crosstab, stubs: list[int], title: str) -> ReportTable:
    findings, shown = tab.findings, _shown(tab)
    rows = [
        [
            Cell(name, style="base"),
            *(Cell("–" if np.isnan(n) else format(n, form), style="base") for n in (total, *np.take(each, shown))),
        ]
        for name, form, total, each in _bases(tab)
    ]
    styles = {1: "above", -1: "below", 0: ""}
    for stub in stubs:
        cells = [
            Cell(
                percent(tab.shares.value[part, stub]),
                _marks(tab, part, stub, shown),
                style=styles[tab.stands_out[part, stub]],
            )
            for part in shown
        ]
        rows.append([findings.outline_cell(stub), Cell(percent(findings.shares.best.value[stub])), *cells])
    return ReportTable(title, [tab.variable, "Total", *(_heading(tab, part) for part in shown)], rows)


def _bases(tab: Crosstab) -> Iterator[tuple[str, str, float, np.ndarray]]:
    """Yield the rows above the topics, each with its number format, its total and its value in each part."""
    base, rows = tab.findings.base, tab.findings.rows
    yield "Base: texts", ",.0f", base.size, tab.breakdown.texts
    if rows.weight_column:
        yield "Effective base", ",.0f", base.effective_size, tab.breakdown.effective.round()
    if not np.isnan(mean := tab.findings.mean_rating(base.members).value):
        means = [tab.findings.mean_rating(members).value for members in tab.breakdown.parts.rows]
        yield "Mean rating", ".2f", float(mean), np.array(means)


def _notes(crosstabs: Sequence[Crosstab]) -> Iterator[str]:
    yield (
        f"{crosstabs[0].findings.shares_title}. ▲ and ▼ mark one that is clearly above or below the other texts', and "
        f"a letter one that is clearly above that column's. * marks a base under {LOW_BASE}, which is not tested."
    )
    yield "The tests are of the tags, and allow for the number of comparisons."
    if crosstabs[0].findings.shares.is_corrected.any():
        yield (
            f"A column with {FEWEST_CHECKS} audit checks of its own is corrected by those, and any other as if the "
            "tagger erred alike in all. A difference that the audit contradicts is not marked."
        )
    for tab in crosstabs:
        if tab.breakdown.parts.overlap:
            yield f"A text can have several values of {tab.variable}, and counts under each. The tests allow for that."
        if tab.findings is not tab.filtered:
            yield f"The filter's values of {tab.variable} are compared with the others, which its Total includes."
        if (count := len(tab.breakdown.names)) > _MOST_COLUMNS:
            yield (
                f"All {count:,} values of {tab.variable} were tested, and {tab.stands_out.any(axis=1).sum():,} stand "
                f"out. The table has the {_MOST_COLUMNS} that stand out most or are largest; the workbook has all."
            )


def _sheets(findings: Findings, crosstabs: Sequence[Crosstab]) -> Sheets:
    stubs = findings.stubs.outline(findings.shares.best.value, findings.order)
    total = crosstabs[0].findings.shares.best.value
    bases = list(_bases(crosstabs[0]))
    names = [f"Net: {findings.names[s]}" if s in findings.stubs.groups else findings.names[s] for s in stubs]
    banner = [
        ("Topic", ["", *(name for name, *_ in bases), *(cell for name in names for cell in (name, ""))]),
        ("Total", ["", *(value for _, _, value, _ in bases), *(cell for s in stubs for cell in (Share(total[s]), ""))]),
    ]
    long = []
    for tab in crosstabs:
        parts = list(range(len(tab.breakdown.names)))
        own_bases = [each for *_, each in _bases(tab)]
        for part in parts:
            cells = (cell for s in stubs for cell in (Share(tab.shares.value[part, s]), _marks(tab, part, s, parts)))
            banner.append((tab.variable, [_heading(tab, part), *(each[part] for each in own_bases), *cells]))
        sheet = breakdown_sheet(findings, tab.breakdown, tab.shares, "Group")
        sheet.insert(0, "Compared by", tab.variable)
        verdicts = np.array(["", "above", "below"])[tab.stands_out[:, findings.order].ravel()]
        long.append(sheet.assign(**{"Against the rest": verdicts}))
    frame = pd.DataFrame(dict(enumerate(cells for _, cells in banner)), dtype=object)
    return {"Crosstabs": frame.set_axis([header for header, _ in banner], axis=1), "Groups": pd.concat(long)}
