"""The Report page's parts: what to compare by and read, the sections, the analyst's edits, and the downloads."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

import plotly.graph_objects as go
import streamlit as st

from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.analysis.findings.periods import PERIODS
from seedtopics.analysis.findings.sentiment import NEGATIVE, Sentiments
from seedtopics.codebook.topics import Codebook
from seedtopics.discovery.draft import Reason
from seedtopics.plots.findings import figure_of
from seedtopics.report.costs import Costs
from seedtopics.report.document import Report
from seedtopics.report.findings import Findings
from seedtopics.report.formats import FORMATS, part_html, report_bytes
from seedtopics.report.quoting import Quotes
from seedtopics.report.sections.quotes import quoted_topics
from seedtopics.report.timeline import BY_FILE, Timeline
from seedtopics.rows.filters import Filters
from seedtopics.widgets.common.charts import show_chart
from seedtopics.widgets.common.layout import AUDIT_PAGE, TEACH_PAGE, download_button, literal
from seedtopics.widgets.common.settings import remembered
from seedtopics.widgets.common.state import holding_texts, workspace
from seedtopics.widgets.common.waiting import in_background
from seedtopics.workspace.checks import checks_version, list_checks
from seedtopics.workspace.jobs.model_requests import sentiment_request
from seedtopics.workspace.jobs.reasons import reasons_in, reasons_request
from seedtopics.workspace.projects import edit_report, get_project
from seedtopics.workspace.questions import full_name
from seedtopics.workspace.runs.results import RunResult, rows_version
from seedtopics.workspace.store.schema import Project
from seedtopics.workspace.views.origin import run_origin

_SENTIMENT_SAMPLES = {0: "No texts"} | {most: f"{most:,} texts a topic" for most in (300, 1000, 5000)}
_MOST_COMPARISONS = 8
_LONGEST_COMMENT, _LONGEST_ACTION = 2000, 140

Edit = Callable[[ReportEdits], ReportEdits]


@dataclass(frozen=True)
class Drawn:
    """A report with its figures by part. It `is_final` unless it waits for the sentiment or the reasons."""

    report: Report
    findings: Findings
    figures: dict[str, list[go.Figure]]
    is_final: bool


def choose_report(result: RunResult, filters: Filters) -> Drawn:
    """Draw the report's controls, and return it. It is made anew only when something that it rests on has changed."""
    run, variables = result.run, result.variables
    project, origin = get_project(workspace(), run.project_id), run_origin(workspace(), result)
    unedited = Findings(result, origin, list_checks(workspace(), project.id), filters)
    version = rows_version(workspace(), run), checks_version(workspace(), project.id), filters
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = variables[:1] if any(file.roles.group for file in result.files) else []
        compare_by = st.multiselect(
            "Compare by",
            variables,
            max_selections=_MOST_COMPARISONS,
            placeholder="Nothing" if variables else "There is no other column",
            **_kept(project, "compare_by", default, variables),
        )
        _outcomes(project, result.tags.codebook)
        with st.popover("Options", icon=":material/tune:"):
            period = _period(project, _periods(repr(version), unedited))
            most = st.selectbox(
                "Read sentiment and reasons in",
                list(_SENTIMENT_SAMPLES),
                format_func=_SENTIMENT_SAMPLES.__getitem__,
                **remembered(project, "sentiment_texts", 300, list(_SENTIMENT_SAMPLES)),
            )
    request, answer = sentiment_request(workspace(), run, most, is_sample=True), None
    with st.container():
        if most:
            about = "The download waits for the sentiment, which can change the findings. Options turns it off."
            answer = in_background(request, "Read the sentiment", about)
            origin = origin.with_sentiment(request.arguments["model"], bool(answer))
    sentiments = Sentiments(**answer, weights=result.base.weights) if answer else None
    chosen: dict[str, Any] = {
        "origin": origin,
        "compare_by": compare_by,
        "period": period,
        "edits": project.report_edits,
    }
    title, findings = full_name(workspace(), project.id), replace(unedited, all_sentiments=sentiments, **chosen)
    key = repr((version, title, chosen, most, bool(answer)))
    drawn = _drawn(key, title, findings, not most)
    with st.container():
        if answer and (reasons := _reasons(result, drawn)) is not None:
            return _drawn(f"{key} with reasons", title, replace(findings, reasons=reasons), True)
    return drawn


def _reasons(result: RunResult, drawn: Drawn) -> dict[str, list[Reason]] | None:
    """Return the reasons inside each of the report's problems, or None while they are being found."""
    ids, found = result.tags.codebook.ids, {}
    for id in (problem.name.topic for section in drawn.report.sections for problem in section.problems):
        request = reasons_request(workspace(), result, [ids.index(id)], drawn.findings.base.members, NEGATIVE)
        about = "The download waits for the reasons inside each problem. Options turns them off."
        if not (answer := in_background(request, "Find the reasons", about)):
            return None
        found[id] = reasons_in(request, answer)
    return found


@st.cache_data(max_entries=8, show_spinner=False)
def _periods(version: str, _findings: Findings) -> list[str]:
    return Timeline(_findings).periods


@holding_texts
@st.cache_resource(max_entries=4, ttl="1h", show_spinner=False)
def _drawn(version: str, _title: str, _findings: Findings, _is_final: bool) -> Drawn:
    report = Report.of(_title, _findings)
    charts = {"summary": report.summary.charts} | {section.key: section.charts for section in report.sections}
    return Drawn(report, _findings, {key: list(map(figure_of, each)) for key, each in charts.items()}, _is_final)


def _kept(project: Project, name: str, default: object, options: list[str]) -> dict[str, Any]:
    """Return a widget's arguments that keep its value with the report's edits, which an archive takes along."""
    stored = getattr(project.report_edits, name)
    if stored is not None:
        project.preferences = project.preferences | {name: stored}
    arguments = remembered(project, name, default, options)

    def keep() -> None:
        arguments["on_change"]()
        edit_report(workspace(), project.id, partial(replace, **{name: st.session_state[arguments["key"]]}))

    return arguments | {"on_change": keep}


def _outcomes(project: Project, codebook: Codebook) -> None:
    names, key = codebook.names_by_id, f"outcomes {project.id}"
    st.session_state[key] = [id for id in project.report_edits.outcomes if id in names]
    st.multiselect(
        "Outcomes, to leave out of What to fix first",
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
    offered = [length for length in (*PERIODS, BY_FILE) if length in periods]
    return st.selectbox("Over time, by", offered, **_kept(project, "period", periods[0], periods))


def downloads(drawn: Drawn) -> None:
    with st.popover("Download", type="primary", icon=":material/download:", disabled=not drawn.is_final):
        for suffix, label in FORMATS.items():
            download_button(label, partial(report_bytes, drawn.report, suffix), f"report{suffix}", width="stretch")


def show_report(drawn: Drawn, question_id: str) -> None:
    report, findings = drawn.report, drawn.findings
    place = {name: st.query_params[name] for name in ("project", "question") if name in st.query_params}
    link_query = urlencode(place | {"topic": ""})
    with st.container(gap="xsmall", key="section-summary"):
        _heading("Summary", "summary", report, findings, question_id)
        st.html(part_html("opening", report.summary, link_query))
        charts = report.summary.charts
        for number, side in enumerate(st.columns(len(charts)) if charts else ()):
            with side:
                show_chart(
                    drawn.figures["summary"][number], f"chart summary {number}", question_id, charts[number].opens
                )
        st.html(part_html("trust", report.summary, link_query))
        with st.container(horizontal=True):
            if not findings.shares.is_corrected[findings.order[0]]:
                st.page_link(AUDIT_PAGE, label="Audit some texts, to correct the shares", icon=":material/fact_check:")
            if "poor" in findings.marks:
                st.page_link(TEACH_PAGE, label="Teach a poorly tagged topic", icon=":material/thumbs_up_down:")
    for section in report.sections:
        with st.container(gap="xsmall", key=f"section-{section.key}"):
            _heading(section.title, section.key, report, findings, question_id)
            st.html(part_html("above", section, link_query))
            for number, (chart, figure) in enumerate(zip(section.charts, drawn.figures[section.key], strict=True)):
                show_chart(figure, f"chart {section.key} {number}", question_id, chart.opens)
            st.html(part_html("below", section, link_query))
    with st.container(horizontal=True):
        for section in report.left_out:
            if st.button(f"Add “{section.title}”", icon=":material/add:"):
                _save(question_id, partial(ReportEdits.with_section, key=section.key))


def _heading(title: str, key: str, report: Report, findings: Findings, question_id: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header(title, anchor=False)
        label = "Edit" if key in [section.key for section in report.sections[:-1]] else "Comment"
        if st.button(label, f"edit {key}", icon=":material/edit:", type="tertiary"):
            st.dialog(title, width="medium", dismissible=False)(_edit)(key, report, findings, question_id)


def _edit(key: str, report: Report, findings: Findings, question_id: str) -> None:
    shown = [section.key for section in report.sections[:-1]]
    if key == "quotes":
        _choose_quotes(replace(findings, edits=get_project(workspace(), question_id).report_edits), question_id)
    with st.form(f"comment {key}", border=False):
        problems = next((section.problems for section in report.sections if section.key == key), ())
        actions = {
            each.name.topic: st.text_input(
                literal(f"What to do about “{each.name.text}”"), each.action, _LONGEST_ACTION
            ).strip()
            for each in problems
        }
        label = "Your comment, for the page and the files"
        comment = st.text_area(label, findings.edits.comments.get(key, ""), max_chars=_LONGEST_COMMENT).strip()

        def button(label: str, edit: Edit, **look: Any) -> None:
            if st.form_submit_button(label, **look):
                _save(
                    question_id,
                    lambda e: edit(replace(e, comments=e.comments | {key: comment}, actions=e.actions | actions)),
                )

        with st.container(horizontal=True):
            button("Save", lambda edits: edits, type="primary")
            if st.form_submit_button("Discard what I typed", type="tertiary"):
                st.rerun()
            if key in shown:
                place = shown.index(key)
                button("Move up", lambda edits: edits.exchanging(key, shown[place - 1]), disabled=key == shown[0])
                button("Move down", lambda edits: edits.exchanging(key, shown[place + 1]), disabled=key == shown[-1])
                button("Leave out", lambda edits: edits.without_section(key))


def _save(question_id: str, edit: Edit) -> None:
    edit_report(workspace(), question_id, edit)
    st.rerun()


def _choose_quotes(findings: Findings, question_id: str) -> None:
    codebook = findings.tags.codebook
    shown = quoted_topics(Costs(findings))
    columns = {codebook.ids[column]: column for column in [*shown, *findings.order]}
    id = st.selectbox("Topic", list(columns), format_func=lambda id: codebook.names[columns[id]], key="quoted topic")

    def button(label: str, key: str, edit: Edit) -> None:
        st.button(label, f"{label} {key}", on_click=edit_report, args=[workspace(), question_id, edit])

    for text, cell, is_pinned in (quotes := Quotes(findings).of(columns[id])):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(part_html("one_quote", cell))
            pin = ReportEdits.unpinning if is_pinned else ReportEdits.pinning
            for label, edit in (("Unpin" if is_pinned else "Pin", pin), ("Swap", ReportEdits.swapping)):
                button(label, f"{id} {text}", partial(edit, topic_id=id, text=text))
    if not quotes:
        st.caption("No text is left that can speak for this topic.")
    elif columns[id] not in shown:
        st.caption("Pin a quote to bring this topic into the report.")
    if findings.edits.swapped.get(id):
        button("Bring back those swapped out", id, lambda edits: replace(edits, swapped=edits.swapped | {id: []}))
