"""Navigation. Start it with `seedtopics app` or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from seedtopics.widgets.layout import (
    CHECK_PAGE,
    DATA_PAGE,
    DISCOVER_PAGE,
    EXPLORE_PAGE,
    REPORT_PAGE,
    TOPICS_PAGE,
    TUNE_PAGE,
    apply_style,
    showing_errors,
)
from seedtopics.widgets.projects import project_sidebar


def main() -> None:
    st.set_page_config(layout="wide", page_icon=Path(__file__).parent / "assets" / "icon.svg")
    apply_style()
    page = st.navigation(
        [
            st.Page(DATA_PAGE, title="Data", icon=":material/table:", default=True),
            st.Page(DISCOVER_PAGE, title="Discover", icon=":material/lightbulb:"),
            st.Page(TOPICS_PAGE, title="Topics", icon=":material/label:"),
            st.Page(CHECK_PAGE, title="Check", icon=":material/fact_check:"),
            st.Page(TUNE_PAGE, title="Tune", icon=":material/tune:"),
            st.Page(EXPLORE_PAGE, title="Explore", icon=":material/travel_explore:"),
            st.Page(REPORT_PAGE, title="Report", icon=":material/lab_profile:"),
        ]
    )
    st.set_page_config(page_title=f"{page.title} · seedtopics")
    with showing_errors():
        project_sidebar()
        page.run()


# Given a script instead of a callable, Streamlit would serve pages/ directly, without passing through here.
app = st.App(main)
