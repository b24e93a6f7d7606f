"""Audit: check random texts, which measures the tags and corrects the figures."""

import streamlit as st

from seedtopics.report.origin import SYNTHETIC_NOTE
from seedtopics.widgets.audit.auditing import auditing
from seedtopics.widgets.common.layout import title_with_glossary
from seedtopics.widgets.common.projects import latest_result

title_with_glossary("Audit")
result, files = latest_result("There are no tags to measure yet.")
auditing(result)
if any(file.synthetic for file in files):
    st.caption(SYNTHETIC_NOTE)
