"""Report: shares that can be trusted, sentiment, groups and trends, and the exports."""

import streamlit as st

from seedtopics.report.document import report_sections
from seedtopics.widgets.common.layout import CHECK_PAGE, title_with_glossary
from seedtopics.widgets.common.projects import latest_result
from seedtopics.widgets.common.run_status import later_files
from seedtopics.widgets.common.state import row_metadata, workspace
from seedtopics.widgets.report.sections import choose_findings, downloads, show_section
from seedtopics.workspace.questions import full_name

heading, buttons = st.columns([3, 2], vertical_alignment="bottom")
with heading:
    title_with_glossary("Report")
result, files = latest_result("There is nothing to report yet.")
with st.container():
    later_files([result.run.project_id])
findings = choose_findings(row_metadata(result, files))
shares, *others = report_sections(findings)
with buttons:
    downloads(full_name(workspace(), result.run.project_id), [shares, *others])

show_section(shares)
with st.container():
    if shares.warnings:
        st.page_link(CHECK_PAGE, label="Check some texts", icon=":material/fact_check:")
for section in others:
    show_section(section)
