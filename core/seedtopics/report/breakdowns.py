"""A breakdown by a variable or by period, as a sheet and as rows of the tidy table."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.breakdowns import Breakdown
from seedtopics.analysis.intervals import Interval
from seedtopics.report.findings import Findings
from seedtopics.report.section import interval_columns
from seedtopics.report.tidy import Figure, figures_of


def breakdown_sheet(findings: Findings, breakdown: Breakdown, shares: Interval, heading: str) -> pd.DataFrame:
    """Return the parts' counted shares, beside those of the report's own `shares` that are corrected."""
    order, corrected = findings.order, Interval(*np.where(findings.shares.is_corrected, shares, np.nan))
    effective = {"Effective sample size": np.repeat(breakdown.effective, len(order))}
    return pd.DataFrame(
        {
            heading: np.repeat(breakdown.names, len(order)),
            "Topic": [findings.names[column] for column in order] * len(breakdown.names),
            "Texts": np.repeat(breakdown.texts, len(order)),
            **(effective if findings.rows.weight_column else {}),
            **interval_columns("Counted share", breakdown.counted.at(..., order)),
            "Audit checks": breakdown.checks[:, order].ravel(),
            **interval_columns("Corrected share", corrected.at(..., order)),
        }
    )


def part_figures(
    findings: Findings, breakdown: Breakdown, shares: Interval, by: str, headlines: Collection[tuple[int, int]] = ()
) -> Iterator[Figure]:
    """Yield each part's shares and mean rating for the tidy table. `headlines` are pairs of a part and a stub."""
    for part, (name, rows) in enumerate(zip(breakdown.names, breakdown.parts.rows, strict=True)):
        named = [stub for own, stub in headlines if own == part]
        yield from figures_of(
            "share", findings.stubs.tidy_names, breakdown.texts[part], shares.at(part), by, name, named
        )
        yield from findings.rating_figures(rows, by, name)
