"""The topics that a project's audit covers, and how far it has to go. Both are worked out only now and then."""

from collections.abc import Sequence

import streamlit as st

from seedtopics.checks.answers import Check
from seedtopics.report.findings import Findings
from seedtopics.report.leading_topics import leading_topics
from seedtopics.widgets.common.state import checked_result, workspace
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.results import RunResult, rows_version
from seedtopics.workspace.store.schema import Run
from seedtopics.workspace.views.audit import FEW_TOPICS, STEP, AuditGoal, audited_keys, next_row, topics_so_far


def audited_topics(result: RunResult, checks: Sequence[Check]) -> list[str]:
    """Return the ids that the audit asks about.

    Of many topics, those are the chosen ones, else those that it began with, else those that head the report.
    """
    project = get_project(workspace(), result.run.project_id)
    ids = current_codebook(workspace(), project.id).codebook.ids
    if len(ids) <= FEW_TOPICS:
        return ids
    wanted = set(project.preferences.get("audited_topics", ())) & set(ids) or set(topics_so_far(checks, ids))
    wanted = wanted or set(topics_heading_the_report(result, checks))
    return [id for id in ids if id in wanted] or ids


def topics_heading_the_report(result: RunResult, checks: Sequence[Check]) -> list[str]:
    """Return the ids of the first few, in order."""
    run, project = result.run, get_project(workspace(), result.run.project_id)
    version = rows_version(workspace(), run), project.report_edits.outcomes, len(checks) // STEP
    present = current_codebook(workspace(), project.id).codebook.ids
    return [id for id in _leading(repr(version), run, checks) if id in present][:FEW_TOPICS]


def audit_goal(result: RunResult, checks: Sequence[Check], topic_ids: list[str]) -> AuditGoal:
    """Return the goal as of the last tenth text, since correcting a large file's shares would slow every answer."""
    progress = len(audited_keys(checks, topic_ids)) // STEP, next_row(result, checks, topic_ids) is None
    return _goal(repr((rows_version(workspace(), result.run), progress)), topic_ids, result, checks)


@st.cache_data(max_entries=8, show_spinner=False)
def _leading(version: str, _run: Run, _checks: Sequence[Check]) -> list[str]:
    rows, edits = checked_result(_run), get_project(workspace(), _run.project_id).report_edits
    return [rows.tags.codebook.ids[column] for column in leading_topics(Findings(rows, checks=_checks, edits=edits))]


@st.cache_data(max_entries=8, show_spinner=False)
def _goal(version: str, topic_ids: list[str], _result: RunResult, _checks: Sequence[Check]) -> AuditGoal:
    return AuditGoal.of(_result, _checks, topic_ids)
