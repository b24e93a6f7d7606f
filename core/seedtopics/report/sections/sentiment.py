"""What is said about each topic."""

import pandas as pd

from seedtopics.analysis.findings.sentiment import SENTIMENT_NAMES
from seedtopics.plots.charts import Stacks
from seedtopics.report.findings import Findings
from seedtopics.report.section import Cell, ReportTable, Section, Sheets, interval_columns, share_cell

_DRAWN, _FEWEST_DRAWN = 8, 5


def sentiment_section(findings: Findings) -> Section | None:
    if (read := findings.sentiments) is None or not len(read.rows):
        return None
    order, counts = findings.order, read.read(len(findings.order))
    shares = {sentiment: read.shares(sentiment, len(order)) for sentiment in SENTIMENT_NAMES}
    rows = [
        [findings.cell(c), *(share_cell(each, c) for each in shares.values()), Cell(f"{counts[c]:,}")] for c in order
    ]
    # A topic that takes a side has said its sentiment in its name.
    drawn = sorted((c for c in order if counts[c] >= _FEWEST_DRAWN), key=lambda c: abs(findings.sides[c]))[:_DRAWN]
    by_sentiment = {sentiment: each.value[drawn] for sentiment, each in shares.items()}
    chart = Stacks(
        "Sentiment of mentions", list(map(findings.label, drawn)), by_sentiment, list(map(findings.address, drawn))
    )
    is_sample = (counts < findings.tags.tagged[findings.base.members].sum(axis=0)).any()

    def sheets() -> Sheets:
        sheet: dict[str, object] = {"Topic": findings.tags.codebook.names, "Texts read": counts}
        for sentiment, interval in shares.items():
            sheet |= interval_columns(f"{SENTIMENT_NAMES[sentiment]} share", interval)
        return {"Sentiment": pd.DataFrame(sheet).iloc[order]}

    return Section(
        "sentiment",
        "How they feel about it",
        charts=[chart] if drawn else [],
        notes=[
            "Sentiment is a model's reading of the clauses that mention a topic"
            + (f", in a random sample of up to {counts.max():,} of its texts." if is_sample else "."),
            "The audit does not check it, and its intervals allow for sampling alone.",
        ],
        details=[ReportTable("Every topic’s sentiment", ["Topic", *SENTIMENT_NAMES.values(), "Texts read"], rows)],
        sheets=sheets,
    )
