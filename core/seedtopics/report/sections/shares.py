"""What the texts mention."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.caveats import suggestion_caveats, weighting_caveat
from seedtopics.analysis.findings.sentiment import NEGATIVE, POSITIVE
from seedtopics.listing import listed
from seedtopics.plots.charts import Bar, Bars
from seedtopics.plots.style import percent
from seedtopics.report.findings import Findings
from seedtopics.report.section import (
    MARK_WORDS,
    POOR_ASIDE,
    Cell,
    ReportTable,
    Section,
    Sheets,
    interval_columns,
    share_cell,
)
from seedtopics.report.tidy import figures_of

_MOST_BARS, _MOST_GROUPS, _FEWEST_TOPICS = 22, 10, 10
_NAMED = 3


def shares_section(findings: Findings) -> Section:
    stubs, shares, is_corrected = findings.stubs, findings.shares.best, findings.shares.is_corrected.any()
    count = max(_FEWEST_TOPICS, _MOST_BARS - 1 - len(stubs.groups))
    shown = stubs.outline(shares.value, findings.order[:count], _MOST_GROUPS)
    is_heading = [
        bool(stubs.groups) and (s >= len(stubs.codebook) or not stubs.codebook.topics[s].group) for s in shown
    ]
    bars = [
        Bar(findings.label(s), shares.at(s), findings.sides[s], share_cell(shares, s).small, findings.address(s), head)
        for s, head in zip(shown, is_heading, strict=True)
    ]
    counts, rows = findings.shares.has[findings.shares.covered.members].sum(axis=0), []
    for stub in stubs.outline(shares.value, findings.order):
        counted = Cell(percent(findings.shares.counted.value[stub]), f"{counts[stub]:,} texts")
        corrected = [share_cell(findings.shares.corrected, stub)] if is_corrected else []
        rows.append([findings.cell(stub), *corrected, counted])
    headers = ["Topic", "Corrected share", "Tags counted"] if is_corrected else ["Topic", "Tags counted"]
    title = "Share of texts, corrected by the audit" if is_corrected else "Share of texts tagged"
    leading, aside = _leading(findings, shown[:-1], 1)
    return Section(
        "shares",
        "What the texts mention",
        "".join(f"“{findings.names[s]}” comes up most{aside}, in {percent(shares.value[s])} of texts" for s in leading),
        list(_headlines(findings)),
        charts=[Bars(title, bars)],
        notes=list(_notes(findings, count)),
        details=[ReportTable(f"All {len(findings.order):,} topics", headers, rows)],
        sheets=lambda: _sheets(findings, counts),
        figures=lambda: figures_of("share", stubs.tidy_names, findings.shares.covered.size, shares),
    )


def _leading(findings: Findings, stubs: list[int], count: int) -> tuple[list[int], str]:
    """Return the commonest stubs that may headline, and what to say if a poor one is commoner."""
    shares = findings.shares.best.value
    kept = sorted((s for s in stubs if findings.may_headline[s]), key=lambda s: -shares[s])[:count]
    is_outdone = any(shares[s] > shares[k] for k in kept for s in stubs if not findings.is_sound[s])
    return kept, POOR_ASIDE if is_outdone else ""


def _headlines(findings: Findings) -> Iterator[str]:
    shares = findings.shares.best.value

    def commonest(opening: str, stubs: list[int]) -> Iterator[str]:
        kept, aside = _leading(findings, stubs, _NAMED)
        if kept:
            yield f"{opening}{aside}: {listed([f'“{findings.names[s]}” ({percent(shares[s])})' for s in kept])}."

    yield from commonest("The largest groups of topics", list(findings.stubs.groups))
    for side, kind, ratings in ((NEGATIVE, "complaints", "worse"), (POSITIVE, "praise", "better")):
        # A plain subject may have more complaints than any of these.
        what = f"topics that are mostly {kind}" if findings.is_two_sided.any() else kind
        # Without sentiment, only the ratings tell a topic's side.
        opening = f"The commonest {what if findings.all_sentiments else f'topics that go with {ratings} ratings'}"
        yield from commonest(opening, [c for c in findings.order if findings.sides[c] == side])
    if not findings.sides[findings.order[:_NAMED]].all():
        opening = "The commonest topics of any kind" if findings.sides.any() else "The commonest topics"
        yield from commonest(opening, findings.order)


def _notes(findings: Findings, shown: int) -> Iterator[str]:
    if shown < len(findings.order):
        yield f"The chart has the {shown} commonest of {len(findings.order)} topics."
    yield "A text can have several topics" + (", and counts once in a group." if findings.stubs.groups else ".")
    if findings.shares.is_corrected.any():
        yield "A share is above its count where the tagger misses mentions, and below where it adds some."
        yield from [*suggestion_caveats(findings.audit_truth), *weighting_caveat(findings.audit_truth)]
    else:
        yield "The 95% intervals allow for chance, and not for the tagger's mistakes."


def _sheets(findings: Findings, counts: np.ndarray) -> Sheets:
    shares = findings.shares
    sheet = pd.DataFrame({"Topic": findings.names, **interval_columns("Corrected share", shares.corrected)})
    sheet["Counted share"], sheet["Texts tagged"], sheet["Out of"] = shares.counted.value, counts, shares.covered.size
    if findings.rows.weight_column:
        sheet["Effective sample size"] = shares.covered.effective_size
    sheet["Audit checks"] = shares.audit.checks
    sheets = {"Shares": sheet.assign(Trust=pd.Series(map(MARK_WORDS.get, findings.marks))).iloc[findings.order]}
    if groups := findings.stubs.groups:
        sheets["Groups of topics"] = by_group = sheet.iloc[list(groups)].rename(columns={"Topic": "Group"})
        by_group.insert(1, "Topics", [", ".join(findings.names[c] for c in columns) for columns in groups.values()])
    return sheets
