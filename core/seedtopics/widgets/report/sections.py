"""A report on the page, and its downloads."""

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from seedtopics.plots.findings import figure_of
from seedtopics.report.document import Report
from seedtopics.report.findings import Findings
from seedtopics.report.formats import FORMATS, report_bytes
from seedtopics.report.web_page import part_html
from seedtopics.widgets.common.charts import show_chart
from seedtopics.widgets.common.layout import CHECK_PAGE, REVIEW_PAGE
from seedtopics.widgets.report.editing import add_sections, edit_button


def downloads(report: Report) -> None:
    with st.popover("Download", type="primary", icon=":material/download:"):
        for suffix, label in FORMATS.items():
            write = partial(report_bytes, report, suffix)
            st.download_button(label, write, f"report{suffix}", on_click="ignore", width="stretch")


def show_report(report: Report, findings: Findings, question_id: str) -> None:
    place = {name: st.query_params[name] for name in ("project", "question") if name in st.query_params}
    review = f"{REVIEW_PAGE.stem}?{urlencode(place | {'topic': ''})}"
    with st.container(gap="xsmall"):
        _heading("Summary", "summary", report, findings, question_id)
        st.html(part_html("first_page", report.summary, review))
        with st.container(horizontal=True):
            if not findings.shares.is_corrected.all():
                st.page_link(CHECK_PAGE, label="Audit some texts, to correct the shares", icon=":material/fact_check:")
            if set(findings.marks) != {"good"}:
                st.page_link(REVIEW_PAGE, label="Teach or measure a topic", icon=":material/thumbs_up_down:")
    for section in report.sections:
        with st.container(gap="xsmall", key=f"section-{section.key}"):
            _heading(section.title, section.key, report, findings, question_id)
            st.html(part_html("above", section, review))
            for number, chart in enumerate(section.charts):
                show_chart(figure_of(chart), f"chart {section.key} {number}", question_id, chart.opens)
            st.html(part_html("below", section, review))
    add_sections(report, question_id)


def _heading(title: str, key: str, report: Report, findings: Findings, question_id: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header(title, anchor=False)
        edit_button(title, key, report, findings, question_id)
