"""Report: what to fix first, where it differs, what is changing, and the files to hand over."""

import streamlit as st

from seedtopics.widgets.common.filter_bar import filter_bar
from seedtopics.widgets.common.layout import title_with_glossary
from seedtopics.widgets.common.projects import latest_result
from seedtopics.widgets.common.run_status import later_files
from seedtopics.widgets.common.state import checked_result
from seedtopics.widgets.report.reporting import choose_report, downloads, show_report

with st.container(horizontal=True, vertical_alignment="bottom"):
    title_with_glossary("Report")
    buttons = st.container(width="content")
result = checked_result(latest_result("There is nothing to report yet.")[0].run)
with st.container():
    later_files([result.run.project_id])
drawn = choose_report(result, filter_bar(result, result.run.project_id, result.run.id))
with buttons:
    downloads(drawn)
show_report(drawn, result.run.project_id)
