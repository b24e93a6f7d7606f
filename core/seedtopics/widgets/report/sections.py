"""The Report page's parts: its choices, its sections and its downloads."""

from collections.abc import Sequence

import streamlit as st

from seedtopics.analysis.findings.breakdowns import PERIODS, periods_for
from seedtopics.analysis.findings.sentiment import Sentiments
from seedtopics.report.document import report_html, report_workbook, section_html
from seedtopics.report.findings import Findings
from seedtopics.report.section import Section
from seedtopics.widgets.common.settings import remembered
from seedtopics.widgets.common.state import taught_checks, topic_colours, workspace
from seedtopics.widgets.common.waiting import in_background
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.jobs.model_requests import sentiment_request
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.views.row_metadata import RowMetadata

_SENTIMENT_SAMPLES = {
    0: "No texts",
    300: "300 texts a topic",
    1000: "1,000 texts a topic",
    5000: "5,000 texts a topic",
}
_MOST_COMPARISONS = 4


def choose_findings(metadata: RowMetadata) -> Findings:
    run, columns, periods = (
        metadata.result.run,
        metadata.comparable_columns,
        periods_for(metadata.dates[~metadata.result.blank]),
    )
    project = get_project(workspace(), run.project_id)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = columns[:1] if metadata.group_values else []
        compare_by = st.multiselect(
            "Compare by",
            columns,
            max_selections=_MOST_COMPARISONS,
            placeholder="No column" if columns else "There is no other column",
            width=380,
            **remembered(project, "compare_by", default, columns),
        )
        period = None
        if periods:
            period = st.selectbox(
                "Over time, by",
                [length for length in PERIODS if length in periods],
                width=150,
                **remembered(project, "period", periods[0], periods),
            )
        most = st.selectbox(
            "Read sentiment in",
            list(_SENTIMENT_SAMPLES),
            format_func=_SENTIMENT_SAMPLES.__getitem__,
            width=210,
            **remembered(project, "sentiment_texts", 300, list(_SENTIMENT_SAMPLES)),
        )
    request, answer = sentiment_request(workspace(), run, most), None
    with st.container():
        if most and request:
            answer = in_background(request, "Read the sentiment", "Sentiment will join the report when it is read.")
        elif most:
            st.caption("Sentiment needs a model that reads this language. Name one under Advanced on the Topics page.")
    colours = topic_colours(project.id)
    return Findings(
        metadata,
        [colours[id] for id in metadata.result.tags.codebook.ids],
        list_checks(workspace(), project.id),
        len(taught_checks(run)),
        compare_by,
        period,
        Sentiments(**answer, weights=metadata.base.weights) if answer else None,
        request.arguments["model"] if request else None,
    )


def downloads(title: str, sections: Sequence[Section]) -> None:
    with st.container(horizontal=True, horizontal_alignment="right"):
        for label, name, write in (
            ("Report (HTML)", "report.html", lambda: report_html(title, sections)),
            ("Tables (Excel)", "report.xlsx", lambda: report_workbook(sections)),
        ):
            st.download_button(label, write, name, icon=":material/download:", on_click="ignore")


def show_section(section: Section) -> None:
    above, below = section_html(section)
    with st.container(gap="xsmall"):
        st.html(above)
        if section.figure:
            st.plotly_chart(section.figure, theme=None, config={"displayModeBar": False}, key=f"figure {section.title}")
        st.html(below)
