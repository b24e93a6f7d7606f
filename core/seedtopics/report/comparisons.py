"""The sections that compare periods and groups."""

from dataclasses import replace

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.breakdowns import Breakdown
from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.plots.breakdowns import group_panels, time_panels
from seedtopics.plots.style import percent
from seedtopics.report.findings import Findings
from seedtopics.report.overall import in_order
from seedtopics.report.section import Cell, ReportTable, Section, interval_columns, listed, share_cell

# More would not fit across a printed page.
_TOPICS_A_TABLE = 5
_CONTRASTS = 3
_FEWEST_TO_NAME = 30


def time_section(findings: Findings) -> Section | None:
    if findings.periods is None or findings.period is None:
        return None
    (change, direction), lead = findings.trends, []
    for word, sign in (("Rising", 1), ("Falling", -1)):
        if moved := [
            "{} ({:+.0f} points, {:+.0f} to {:+.0f})".format(findings.names[c], *(100 * part for part in change.at(c)))
            for c in findings.order
            if direction[c] == sign
        ]:
            lead.append(f"{word}, from the first date to the last: {listed(moved)}.")
    breakdown, notes = (
        _ordered(findings, findings.periods),
        ["Rises and falls are on a straight line fitted to the tags. Each plot has its own scale."],
    )
    if undated := int(findings.population.sum() - breakdown.texts.sum()):
        notes.append(f"Texts without a date: {undated:,}.")
    sheet = {"Topic": findings.names, **interval_columns("Change in share", change)}
    sheet["Direction"] = [{1: "rising", -1: "falling", 0: "unclear"}[sign] for sign in direction]
    return Section(
        "Over time",
        lead or ["No topic shows a steady rise or fall beyond chance."],
        figure=time_panels(breakdown, *in_order(findings)),
        details=_tables(findings, breakdown, findings.period.capitalize()),
        notes=[_what_is_corrected(breakdown, findings.period), *notes],
        sheets={"Over time": _sheet(findings, breakdown, "Period"), "Trends": pd.DataFrame(sheet).iloc[findings.order]},
    )


def group_sections(findings: Findings) -> list[Section]:
    sections = []
    for name, unordered in findings.groups.items():
        breakdown = _ordered(findings, unordered)
        sheet = _sheet(findings, breakdown, "Group")
        sheet.insert(0, "Compared by", name)
        section = Section(
            f"By {name}",
            _contrasts(findings, breakdown)
            or ["These groups are too alike, or too small, for any two to be told apart on a topic."],
            figure=group_panels(breakdown, *in_order(findings)),
            details=_tables(findings, breakdown, name),
            notes=[_what_is_corrected(breakdown, "group")],
            sheets={"Groups": sheet},
        )
        sections.append(section)
    return sections


def _ordered(findings: Findings, breakdown: Breakdown) -> Breakdown:
    counted, corrected = (shares.at(..., findings.order) for shares in (breakdown.counted, breakdown.corrected))
    return replace(breakdown, checks=breakdown.checks[:, findings.order], counted=counted, corrected=corrected)


def _contrasts(findings: Findings, breakdown: Breakdown) -> list[str]:
    """The topics on which two groups' intervals lie furthest apart, where the groups differ beyond chance."""
    from scipy.stats import chi2

    counted, names, texts = breakdown.counted, in_order(findings)[0], breakdown.effective[:, None]
    values = np.nan_to_num(counted.value)
    overall = (values * texts).sum(axis=0) / texts.sum()
    spread = (texts * (values - overall) ** 2).sum(axis=0) / (overall * (1 - overall)).clip(min=1e-9)
    clear = chi2.sf(spread, max(1, len(texts) - 1)) < 0.05 / len(names)
    lows, highs = (
        np.where(texts >= _FEWEST_TO_NAME, counted.low, 0),
        np.where(texts >= _FEWEST_TO_NAME, counted.high, 1),
    )
    most, least, apart = lows.argmax(axis=0), highs.argmin(axis=0), (lows.max(axis=0) - highs.min(axis=0)) * clear
    return [
        f"{names[c]} is tagged in {percent(values[most[c], c])} of the “{breakdown.names[most[c]]}” texts, "
        f"against {percent(values[least[c], c])} of the “{breakdown.names[least[c]]}” ones."
        for c in np.argsort(-apart)[:_CONTRASTS]
        if apart[c] > 0
    ]


def _what_is_corrected(breakdown: Breakdown, noun: str) -> str:
    corrected, parts = int((~np.isnan(breakdown.corrected.value)).any(axis=1).sum()), int((breakdown.texts > 0).sum())
    counts = "The 95% intervals of counted tags allow for chance, and not for the tagger's mistakes."
    if corrected == parts:
        return f"The audit is large enough to correct every {noun}. {counts}"
    which = f"corrects {corrected} of the {parts} {noun}s" if corrected else f"is too small to correct any {noun}"
    return f"The audit {which}: each needs {FEWEST_CHECKS} checks of its own. {counts}"


def _tables(findings: Findings, breakdown: Breakdown, heading: str) -> list[ReportTable]:
    names, tables = in_order(findings)[0], []
    effective = [f"effectively {size:,.0f}; " * bool(findings.metadata.weight_column) for size in breakdown.effective]
    for start in range(0, len(names), _TOPICS_A_TABLE):
        columns = range(start, min(len(names), start + _TOPICS_A_TABLE))
        rows = [
            [
                Cell(name),
                Cell(f"{breakdown.texts[part]:,}", f"{effective[part]}{breakdown.checks[part].max():,} audited"),
                *(_cell(breakdown, part, column) for column in columns),
            ]
            for part, name in enumerate(breakdown.names)
        ]
        tables.append(ReportTable([heading, "Texts", *(names[column] for column in columns)], rows))
    return tables


def _cell(breakdown: Breakdown, part: int, column: int) -> Cell:
    counted, corrected = (share_cell(shares, part, column) for shares in (breakdown.counted, breakdown.corrected))
    return counted._replace(strong=f"corrected {corrected.text} ({corrected.small})" if corrected.small else "")


def _sheet(findings: Findings, breakdown: Breakdown, heading: str) -> pd.DataFrame:
    names = in_order(findings)[0]
    effective = {"Effective sample size": np.repeat(breakdown.effective, len(names))}
    return pd.DataFrame(
        {
            heading: np.repeat(breakdown.names, len(names)),
            "Topic": names * len(breakdown.names),
            "Texts": np.repeat(breakdown.texts, len(names)),
            **(effective if findings.metadata.weight_column else {}),
            **interval_columns("Counted share", breakdown.counted),
            "Audit checks": breakdown.checks.ravel(),
            **interval_columns("Corrected share", breakdown.corrected),
        }
    )
