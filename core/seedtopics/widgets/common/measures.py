"""Precision, recall and F1 with their intervals, as pages show them."""

import html
import math
from collections.abc import Mapping, Sequence

import streamlit as st

from seedtopics.analysis.accuracy.estimates import MEASURES, Estimates
from seedtopics.analysis.accuracy.truth import FEWEST_POSITIVES, Truth
from seedtopics.analysis.intervals import Interval
from seedtopics.checks.answers import Check
from seedtopics.codebook.topics import Codebook
from seedtopics.plots.style import percent, points_range
from seedtopics.widgets.common.layout import chip
from seedtopics.widgets.common.state import label_truth
from seedtopics.workspace.store.schema import DataFile
from seedtopics.workspace.views.results import RunResult

_MEANINGS = {"Precision": "of its tags are right", "Recall": "of mentions are found", "F1": "balances the two"}


def choose_truth(result: RunResult, files: list[DataFile], checks: list[Check]) -> Truth:
    """The audit or the label column, at the analyst's choice if there are both. It is empty if there is neither."""
    audit, labels = result.audit_truth(checks), label_truth(result, files)
    if not len(audit) or not len(labels):
        return max(audit, labels, key=len)
    options = {"Label column": labels, "Random audit": audit}
    return options[st.radio("Measure against", list(options), horizontal=True, key=f"truth {result.run.project_id}")]


def headline(estimates: Estimates, column: int | None, before: Estimates | None = None) -> None:
    """The three figures for one topic, or their means, and how far they are from `before`."""
    cards = []
    for measure in MEASURES:
        interval = estimates.for_topic(measure, column)
        change = 100 * (interval.value - before.for_topic(measure, column).value) if before else 0
        moved = f'<i class="{"up" if change > 0 else "down"}">{change:+.1f}</i>' if abs(change) >= 0.05 else ""
        cards.append(
            f'<div title="{_MEANINGS[measure]}">{measure}<b>{_share(interval)}{moved}</b>'
            f"<small>{_range(interval)}</small></div>"
        )
    st.html(f'<div class="figures">{"".join(cards)}</div>')


def means_over(estimates: Estimates) -> str:
    measured, topics = estimates.measurable.sum(), len(estimates.measurable)
    return (
        "Means over the topics"
        if measured == topics
        else f"Means over the {measured} of {topics} topics that can be measured"
    )


def topic_table(
    codebook: Codebook,
    colours: Mapping[str, str],
    measured: tuple[Estimates, Truth] | None,
    columns: Mapping[str, Sequence[str]],
) -> None:
    """A row a topic: the given columns, then its figures if there are any."""
    headers = ["Topic", *columns, *(["Texts that have it", *MEASURES] if measured else [])]
    rows = []
    for column, topic in enumerate(codebook):
        cells = "".join(f"<td>{html.escape(values[column])}</td>" for values in columns.values())
        cells += _figure_cells(*measured, column) if measured else ""
        rows.append(f"<tr><th>{chip(topic.name, colours[topic.id])}</th>{cells}</tr>")
    head = "".join(f"<th>{html.escape(header)}</th>" for header in headers)
    st.html(f'<table class="topics"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>')


def _figure_cells(estimates: Estimates, truth: Truth, column: int) -> str:
    positives = int(truth.positives[column])
    count = f"<td>{positives:,} <small>of {int((truth.answers[:, column] >= 0).sum()):,}</small></td>"
    if not estimates.measurable[column]:
        return f'{count}<td colspan="3"><small>Too few to measure: it takes {FEWEST_POSITIVES}</small></td>'
    intervals = (estimates.for_topic(measure, column) for measure in MEASURES)
    return count + "".join(f"<td>{_share(each)} <small>{_range(each)}</small></td>" for each in intervals)


def _share(interval: Interval) -> str:
    return html.escape(percent(float(interval.value)))


def _range(interval: Interval) -> str:
    return "no tags" if math.isnan(interval.value) else points_range(float(interval.low), float(interval.high))
