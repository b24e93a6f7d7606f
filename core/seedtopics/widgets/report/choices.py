"""What a report compares by, leaves out and reads."""

from dataclasses import replace

import streamlit as st

from seedtopics.analysis.findings.periods import PERIODS
from seedtopics.analysis.findings.sentiment import Sentiments
from seedtopics.codebook.topics import Codebook
from seedtopics.report.findings import Findings
from seedtopics.report.sections.over_time import Timeline
from seedtopics.rows.filters import Filters
from seedtopics.rows.tagged import FILE_VARIABLE
from seedtopics.widgets.common.settings import remembered
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.waiting import in_background
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.jobs.model_requests import sentiment_request
from seedtopics.workspace.projects import edit_report, get_project
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.store.schema import Project
from seedtopics.workspace.views.origin import run_origin

_SENTIMENT_SAMPLES = {0: "No texts"} | {most: f"{most:,} texts a topic" for most in (300, 1000, 5000)}
_MOST_COMPARISONS = 8


def choose_findings(result: RunResult, filters: Filters) -> Findings:
    run, variables = result.run, result.variables
    project, origin = get_project(workspace(), run.project_id), run_origin(workspace(), result)
    findings = Findings(result, origin, list_checks(workspace(), project.id), filters, edits=project.report_edits)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = variables[:1] if any(file.roles.group for file in result.files) else []
        if len(result.files) > 1:
            default.append(FILE_VARIABLE)
        compare_by = st.multiselect(
            "Compare by",
            variables,
            max_selections=_MOST_COMPARISONS,
            placeholder="Nothing" if variables else "There is no other column",
            **remembered(project, "compare_by", default, variables),
        )
        if any(file.roles.rating for file in result.files):
            _outcomes(project, result.tags.codebook)
        with st.popover("Options", icon=":material/tune:"):
            period = _period(project, Timeline(findings).periods)
            most = st.selectbox(
                "Read sentiment in",
                list(_SENTIMENT_SAMPLES),
                format_func=_SENTIMENT_SAMPLES.__getitem__,
                **remembered(project, "sentiment_texts", 300, list(_SENTIMENT_SAMPLES)),
            )
    request, answer = sentiment_request(workspace(), run, most), None
    with st.container():
        if most and request:
            answer = in_background(request, "Read the sentiment", "Sentiment will join the report when it is read.")
            origin = origin.with_sentiment(request.arguments["model"], bool(answer))
        elif most:
            st.caption("Sentiment needs a model that reads this language. Name one under Advanced on the Topics page.")
    sentiments = Sentiments(**answer, weights=result.base.weights) if answer else None
    return replace(findings, origin=origin, compare_by=compare_by, period=period, all_sentiments=sentiments)


def _outcomes(project: Project, codebook: Codebook) -> None:
    names, key = codebook.names_by_id, f"outcomes {project.id}"
    st.session_state[key] = [id for id in project.report_edits.outcomes if id in names]
    st.multiselect(
        "Outcomes, not to be ranked as causes",
        list(names),
        format_func=names.__getitem__,
        key=key,
        placeholder="None",
        select_all=False,
        help="A topic such as “Returned it” follows from a bad experience, and would take the blame from its reasons.",
        on_change=lambda: edit_report(workspace(), project.id, lambda e: replace(e, outcomes=st.session_state[key])),
    )


def _period(project: Project, periods: list[str]) -> str | None:
    if not periods:
        return None
    offered = [length for length in PERIODS if length in periods]
    return st.selectbox("Over time, by", offered, **remembered(project, "period", periods[0], periods))
