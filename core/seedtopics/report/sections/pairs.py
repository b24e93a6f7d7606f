"""Topics that occur together, and those that the tagger confuses."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.associations import seem_confused
from seedtopics.listing import listed
from seedtopics.report.findings import Findings
from seedtopics.report.section import Cell, ReportTable, Section, Sheets

_NAMED, _LISTED = 3, 30


@dataclass(frozen=True)
class Companions:
    findings: Findings

    @cached_property
    def notable(self) -> dict[tuple[int, int], bool]:
        """The notable pairs, each with whether it seems to be the tagger's doing. A kind and its umbrella are none."""
        findings, tags, both, found = self.findings, self.findings.tags, self.findings.pairs.both, {}
        for a, b in self.findings.pairs.notable(findings.base.size, findings.base.effective_size):
            if b == findings.umbrellas.get(a) or a == findings.umbrellas.get(b):
                continue
            rows = np.ix_(findings.base.members & tags.tagged[:, a] & tags.tagged[:, b], [a, b])
            topics = tags.codebook.topics[a], tags.codebook.topics[b]
            overlap = both[a, b] / min(both[a, a], both[b, b])
            found[a, b] = seem_confused(topics, overlap, tags.best_sentences[rows], findings.checked.answers[rows])
        return found

    @property
    def warnings(self) -> list[str]:
        names, commonest = self.findings.names, sorted(self.notable, key=lambda pair: -self.findings.pairs.both[pair])
        confused = [f"“{names[a]}” with “{names[b]}”" for a, b in commonest if self.notable[a, b]]
        shown = listed(confused, _NAMED)
        why = "It often gives both tags to the same words, so their shares may be too high and their effects blurred."
        return [f"The tagger may be confusing {shown}. {why}"] if confused else []


def pairs_section(companions: Companions) -> Section | None:
    findings, found, names = companions.findings, companions.findings.pairs, companions.findings.names
    if len(findings.order) < 2:
        return None
    lift, real = found.lift, [pair for pair, is_confused in companions.notable.items() if not is_confused]
    weighted = " (weighted)" if findings.rows.weight_column else ""
    lead = [
        f"“{names[a]}” and “{names[b]}” are in {found.both[a, b]:,.0f} texts together{weighted}, {lift[a, b]:.1f} "
        "times as many as by chance."
        for a, b in real
        if findings.may_headline[[a, b]].all()
    ]
    rows = [
        [*map(findings.cell, pair), Cell(f"{found.both[pair]:,.0f}"), Cell(f"{lift[pair]:.1f}")]
        for pair in real[:_LISTED]
    ]

    def sheets() -> Sheets:
        verdicts = {True: "the tagger may confuse them", False: "together more than by chance", None: ""}
        records = [
            (
                names[a],
                names[b],
                round(found.both[a, b]),
                found.by_chance[a, b],
                lift[a, b],
                verdicts[companions.notable.get((a, b))],
            )
            for a, b in combinations(range(len(findings.order)), 2)
        ]
        columns = ["Topic", "Other topic", "Texts with both", "Expected by chance", "Ratio", "Verdict"]
        return {"Pairs": pd.DataFrame(records, columns=columns).sort_values("Ratio", ascending=False)}

    headers = ["Topic", "Other topic", "Texts with both", "Times as many as by chance"]
    return Section(
        "pairs",
        "Topics that occur together",
        lead=lead[:_NAMED] or ["No two topics that can be relied on occur together much more often than by chance."],
        notes=["Long texts have more topics of every kind."],
        details=[ReportTable("The most striking pairs", headers, rows)] if len(rows) > _NAMED else [],
        sheets=sheets,
    )
