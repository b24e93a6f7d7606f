"""What the texts mention."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.caveats import suggestion_caveats, weighting_caveat
from seedtopics.analysis.findings.sentiment import NEGATIVE, NEUTRAL, POSITIVE
from seedtopics.analysis.intervals import Interval
from seedtopics.listing import listed
from seedtopics.plots.charts import Bar, Bars
from seedtopics.plots.style import percent
from seedtopics.report.findings import Findings
from seedtopics.report.opinions import SUFFIXES, Mention, Opinions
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
from seedtopics.report.tidy import Figure, figures_of

_MOST_BARS, _MOST_GROUPS, _FEWEST_TOPICS = 22, 10, 10
_NAMED, _DRAWN = 3, 6
# The share of texts without a topic, from which a reader must be told that the topics are not the whole story.
_MANY_UNTOLD = 1 / 3
_TITLES = {NEGATIVE: "Unhappy about", POSITIVE: "Liked", NEUTRAL: "Mentioned"}


def shares_section(findings: Findings) -> Section:
    stubs, shares, is_corrected = findings.stubs, findings.shares.best, findings.shares.is_corrected.any()
    count = max(_FEWEST_TOPICS, _MOST_BARS - 1 - len(stubs.groups))
    shown = stubs.outline(shares.value, findings.order[:count], _MOST_GROUPS)
    bars = [
        Bar(
            findings.share_label(s) + _kind_of(findings, s),
            shares.at(s),
            findings.sides[s],
            share_cell(shares, s).small,
            findings.address(s),
            stubs.is_heading(s),
        )
        for s in shown
    ]
    counts, rows = findings.shares.has[findings.shares.covered.members].sum(axis=0), []
    for stub in stubs.outline(shares.value, findings.order):
        counted = Cell(percent(findings.shares.counted.value[stub]), f"{counts[stub]:,} texts")
        corrected = [share_cell(findings.shares.corrected, stub)] if is_corrected else []
        rows.append([findings.outline_cell(stub), *corrected, counted])
    headers = ["Topic", "Corrected share", "Tags counted"] if is_corrected else ["Topic", "Tags counted"]
    sides = _Sides(Opinions(findings))
    return Section(
        "shares",
        "What people say",
        sides.claim,
        list(sides.headlines()),
        lead=list(_without_a_topic(findings)),
        charts=[Bars(findings.shares_title, bars)],
        charts_in_brief=sides.charts(),
        notes=list(_notes(findings, count)),
        details=[ReportTable(f"All {len(findings.order):,} topics", headers, rows)],
        sheets=lambda: _sheets(findings, counts),
        figures=sides.figures,
    )


@dataclass(frozen=True)
class _Sides:
    """The commonest complaints and praise or, where no topic's side is known, the commonest topics."""

    opinions: Opinions

    @cached_property
    def commonest(self) -> dict[int, list[Mention]]:
        findings = self.opinions.findings
        found = {side: mentions for side in (NEGATIVE, POSITIVE) if (mentions := self.opinions.commonest(side))}
        found = found if NEGATIVE in found else found | {NEUTRAL: self.opinions.commonest(NEUTRAL)}
        kept = {
            side: [each for each in mentions if findings.may_headline[each.column]] for side, mentions in found.items()
        }
        return {side: mentions[:_DRAWN] for side, mentions in kept.items() if mentions}

    def _aside(self, side: int, count: int) -> str:
        """Return what to say if a poorly tagged topic is commoner than one of the first few."""
        ranked = self.opinions.commonest(side)
        passed = ranked[: ranked.index(self.commonest[side][:count][-1])]
        return "" if all(self.opinions.findings.is_sound[each.column] for each in passed) else POOR_ASIDE

    def _kind(self, side: int) -> tuple[str, str]:
        """Return what one topic of this side is called, and several. Without sentiment, only ratings tell a side."""
        if side and not self.opinions.findings.all_sentiments:
            ratings = "worse" if side == NEGATIVE else "better"
            return f"topic that goes with {ratings} ratings", f"topics that go with {ratings} ratings"
        other = "other " if len(self.commonest) > 1 else ""
        kinds = {NEGATIVE: ("complaint", "complaints"), POSITIVE: ("praise", "praise")}
        return kinds.get(side, (f"{other}topic", f"{other}topics"))

    @property
    def claim(self) -> str:
        for side, (first, *_) in self.commonest.items():
            return f"“{self.opinions.name(first)}” is the commonest {self._kind(side)[0]}{self._aside(side, 1)}"
        return ""

    def headlines(self) -> Iterator[str]:
        findings = self.opinions.findings
        for side, mentions in self.commonest.items():
            named, said = [], ""
            for each in mentions[:_NAMED]:
                of_texts = findings.of_texts(each.column)
                share = percent(float(self.opinions.share(each).value)) + ("" if of_texts == said else f" {of_texts}")
                named.append(f"“{self.opinions.name(each)}” ({share})")
                said = of_texts
            yield f"The commonest {self._kind(side)[len(named) > 1]}{self._aside(side, _NAMED)}: {listed(named)}."

    def charts(self) -> list[Bars]:
        findings, charts = self.opinions.findings, []
        reach = max((float(self.opinions.share(each[0]).high) for each in self.commonest.values()), default=0)
        for side, mentions in self.commonest.items():
            bars = []
            for each in mentions:
                label, share = findings.share_label(each.column, SUFFIXES[each.sentiment]), self.opinions.share(each)
                bars.append(
                    Bar(
                        label + _kind_of(findings, each.column),
                        share,
                        side,
                        share_cell(share).small,
                        findings.address(each.column),
                    )
                )
            title = (
                _TITLES[side]
                if findings.all_sentiments or not side
                else f"With {'worse' if side < 0 else 'better'} ratings"
            )
            charts.append(Bars(f"{title}: {findings.shares_title.lower()}", bars, reach=reach))
        return charts

    def figures(self) -> Iterator[Figure]:
        findings, size = self.opinions.findings, self.opinions.findings.shares.covered.size
        named = [each for mentions in self.commonest.values() for each in mentions[:_NAMED]]
        whole = [each.column for each in named if not each.sentiment]
        yield from figures_of("share", findings.stubs.tidy_names, size, findings.shares.best, headlines=whole)
        for each in self.opinions.mentions:
            if each.sentiment:
                share = Interval(*np.c_[self.opinions.share(each)].T)
                yield from figures_of(
                    "share", [self.opinions.name(each)], size, share, headlines=[0] if each in named else []
                )


def _without_a_topic(findings: Findings) -> Iterator[str]:
    if (share := float(findings.shares.best.value[-1])) >= _MANY_UNTOLD:
        verb = "have" if findings.shares.is_corrected[-1] else "are tagged with"
        yield f"{percent(share)} of texts {verb} none of the topics."


def _kind_of(findings: Findings, stub: int) -> str:
    return f" (a kind of {findings.names[findings.umbrellas[stub]]})" if stub in findings.umbrellas else ""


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
