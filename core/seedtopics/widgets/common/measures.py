"""Precision, recall and F1 with their intervals, as pages show them."""

import html
import math
from collections.abc import Mapping, Sequence

import streamlit as st

from seedtopics.analysis.accuracy.caveats import caveats
from seedtopics.analysis.accuracy.estimates import MEASURES, Estimates
from seedtopics.analysis.accuracy.truth import FEWEST_POSITIVES, Truth
from seedtopics.analysis.intervals import Interval
from seedtopics.checks.answers import Check
from seedtopics.codebook.topics import Codebook
from seedtopics.plots.style import percent, points_range
from seedtopics.widgets.common.layout import chip
from seedtopics.widgets.common.settings import remembered
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.tuning import tuned_on
from seedtopics.workspace.store.schema import Run

MEANINGS = {"Precision": "of its tags are right", "Recall": "of mentions are found", "F1": "balances the two"}


def choose_truth(result: RunResult, checks: list[Check]) -> Truth:
    """Return the audit or the label column, at the analyst's choice if there are both. It is empty with neither."""
    audit, labels = result.audit_truth(checks), result.label_truth
    if not len(audit) or not len(labels):
        return max(audit, labels, key=len)
    options, project = {"Label column": labels, "Random audit": audit}, get_project(workspace(), result.run.project_id)
    kept = remembered(project, "measure_against", "Label column", options)
    return options[st.radio("Measure against", list(options), horizontal=True, **kept)]


def show_caveats(truth: Truth, run: Run) -> None:
    if notes := caveats(truth, tuned_on(run)):
        st.caption(" ".join(notes))


def headline(figures: Mapping[str, Interval]) -> None:
    cards = (
        f'<div title="{MEANINGS[measure]}">{measure}<b>{_share(interval)}</b><small>{_range(interval)}</small></div>'
        for measure, interval in figures.items()
    )
    st.html(f'<div class="figures">{"".join(cards)}</div>')


def means_over(estimates: Estimates) -> str:
    measured, topics = estimates.measurable.sum(), len(estimates.measurable)
    which = "the topics" if measured == topics else f"the {measured} of {topics} topics that can be measured"
    return f"Means over {which}"


def topic_table(
    codebook: Codebook,
    colours: Mapping[str, str],
    measured: tuple[Estimates, Truth] | None,
    columns: Mapping[str, Sequence[str]],
    only: Sequence[str] | None = None,
) -> None:
    """Draw a row for each topic, or `only` those with these ids: the given columns, then its figures if it has any."""
    headers = ["Topic", *columns, *(["Texts that have it", "Right, wrong, missed", *MEASURES] if measured else [])]
    rows = []
    for column, topic in enumerate(codebook):
        if only is not None and topic.id not in only:
            continue
        cells = "".join(f"<td>{html.escape(values[column])}</td>" for values in columns.values())
        cells += _figure_cells(*measured, column) if measured else ""
        rows.append(f"<tr><th>{chip(topic.name, colours[topic.id])}</th>{cells}</tr>")
    head = "".join(f"<th>{html.escape(header)}</th>" for header in headers)
    st.html(f'<table class="topics"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>')


def had_by(truth: Truth, column: int) -> str:
    """Return how many texts have a topic, such as "6 of 100, counting as 14.2" where repeated texts weigh more."""
    positives, weight = int(truth.positives[column]), round(float(truth.yes[:, column].sum()), 1)
    weighted = f", counting as {weight:,g}" if weight != positives else ""
    return f"{positives:,} of {int((truth.answers[:, column] >= 0).sum()):,}{weighted}"


def _figure_cells(estimates: Estimates, truth: Truth, column: int) -> str:
    outcomes = (f"{round(part[column], 1):,g}" for part in (estimates.right, estimates.wrong, estimates.missed))
    count = f"<td>{had_by(truth, column)}</td><td>{', '.join(outcomes)}</td>"
    if not estimates.measurable[column]:
        return f'{count}<td colspan="3"><small>Too few to measure: it takes {FEWEST_POSITIVES}</small></td>'
    intervals = (estimates.for_topic(measure, column) for measure in MEASURES)
    return count + "".join(f"<td>{_share(each)} <small>{_range(each)}</small></td>" for each in intervals)


def _share(interval: Interval) -> str:
    return html.escape(percent(float(interval.value)))


def _range(interval: Interval) -> str:
    return "no tags" if math.isnan(interval.value) else points_range(float(interval.low), float(interval.high))
