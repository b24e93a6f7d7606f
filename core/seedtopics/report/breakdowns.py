"""A breakdown by a variable or by period, as a sheet and as rows of the tidy table."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.breakdowns import Breakdown
from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.analysis.intervals import Interval
from seedtopics.report.findings import Findings
from seedtopics.report.section import interval_columns
from seedtopics.report.tidy import Figure, figures_of


def breakdown_sheet(findings: Findings, breakdown: Breakdown, heading: str) -> pd.DataFrame:
    order = findings.order
    effective = {"Effective sample size": np.repeat(breakdown.effective, len(order))}
    return pd.DataFrame(
        {
            heading: np.repeat(breakdown.names, len(order)),
            "Topic": [findings.names[column] for column in order] * len(breakdown.names),
            "Texts": np.repeat(breakdown.texts, len(order)),
            **(effective if findings.rows.weight_column else {}),
            **interval_columns("Counted share", breakdown.counted.at(..., order)),
            "Audit checks": breakdown.checks[:, order].ravel(),
            **interval_columns("Corrected share", breakdown.corrected.at(..., order)),
        }
    )


def breakdown_figures(findings: Findings, breakdown: Breakdown, by: str) -> Iterator[Figure]:
    """Yield each part's shares for the tidy table.

    It cannot say which are corrected, so a topic's are in all parts or in none.
    A part with no checks then has its counted share, from 0 to 1.
    """
    counted, unknown = breakdown.counted.value, np.zeros_like(breakdown.counted.value)
    audited = np.where(breakdown.checks > 0, breakdown.audited, [counted, unknown, unknown + 1])
    shares = Interval(*np.where((breakdown.checks >= FEWEST_CHECKS).any(axis=0), audited, breakdown.counted))
    for part, name in enumerate(breakdown.names):
        yield from figures_of("share", findings.stubs.tidy_names, breakdown.texts[part], shares.at(part), by, name)
