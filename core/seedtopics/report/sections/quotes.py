"""Each topic in the writers' own words."""

from collections.abc import Iterator

import pandas as pd

from seedtopics.report.costs import Costs
from seedtopics.report.quoting import Quotes
from seedtopics.report.section import Cell, Section, Sheets

_TOPICS, _COSTLIEST = 6, 4


def quoted_topics(costs: Costs) -> list[int]:
    """Return the topics to quote: the costliest, the commonest, and any with a pinned quote."""
    findings = costs.findings
    costliest = [costs.listed[place].column for place in costs.headed(-1)[:_COSTLIEST]]
    leading = dict.fromkeys([*costliest, *(column for column in findings.order if findings.may_headline[column])])
    pinned = (column for column in findings.order if findings.edits.pinned.get(findings.tags.codebook.ids[column]))
    return list(dict.fromkeys([*list(leading)[:_TOPICS], *pinned]))


def quotes_section(costs: Costs) -> Section | None:
    findings, quotes = costs.findings, Quotes(costs.findings)

    def by_topic(columns: list[int]) -> Iterator[tuple[Cell, list[Cell]]]:
        return ((findings.cell(c), [quote.cell for quote in found]) for c in columns if (found := quotes.of(c)))

    def sheets() -> Sheets:
        records = [(topic.text, cell.small, cell.text) for topic, cells in by_topic(findings.order) for cell in cells]
        return {"Quotes": pd.DataFrame(records, columns=["Topic", "About it", "Quote"])}

    if not (shown := list(by_topic(quoted_topics(costs)))):
        return None
    note = "Quotes are typical of a topic's checked texts and surest tags"
    note += ", or were chosen by the analyst." if any(findings.edits.pinned.values()) else "."
    is_read = any("read as" in cell.small for _, cells in shown for cell in cells)
    notes = [note, "“Read as” is a model's reading of the sentiment."] if is_read else [note]
    return Section(
        "quotes",
        "In their own words",
        quotes=shown,
        is_chosen=any(findings.edits.pinned.values()),
        notes=notes,
        sheets=sheets,
    )
