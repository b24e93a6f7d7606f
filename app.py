"""Navigation, and who may see it. Start it with `seedtopics app` or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from seedtopics.server.gate import Gate
from seedtopics.server.scripts import plotly_route
from seedtopics.server.survey import survey_route
from seedtopics.widgets.common import layout
from seedtopics.widgets.common.access import sign_out_link
from seedtopics.widgets.common.fragments import rerun_on_reconnecting
from seedtopics.widgets.common.projects import project_sidebar
from seedtopics.widgets.common.timing import stamp_route, watch_the_browser, watch_the_work
from seedtopics.widgets.common.waiting import progress_route
from seedtopics.widgets.topics.topic_editor import edit_route
from seedtopics.widgets.tune.tuner import FOLLOWED_JOBS


def main() -> None:
    st.set_page_config(layout="wide", page_icon=Path(__file__).parent / "assets" / "icon.svg")
    layout.apply_style()
    watch_the_browser()
    rerun_on_reconnecting()
    page = st.navigation(
        {
            "Prepare": [
                st.Page(layout.DATA_PAGE, title="Data", icon=":material/table:", default=True),
                st.Page(layout.DISCOVER_PAGE, title="Discover", icon=":material/lightbulb:"),
                st.Page(layout.TOPICS_PAGE, title="Topics", icon=":material/label:"),
            ],
            "Improve": [
                st.Page(layout.TEACH_PAGE, title="Teach", icon=":material/thumbs_up_down:"),
                st.Page(layout.AUDIT_PAGE, title="Audit", icon=":material/fact_check:"),
                st.Page(layout.TUNE_PAGE, title="Tune", icon=":material/tune:"),
            ],
            "Read": [
                st.Page(layout.EXPLORE_PAGE, title="Explore", icon=":material/travel_explore:"),
                st.Page(layout.REPORT_PAGE, title="Report", icon=":material/lab_profile:"),
            ],
            "Research": [st.Page(layout.STUDY_PAGE, title="Label study", icon=":material/how_to_vote:")],
        },
        expanded=True,
    )
    st.set_page_config(page_title=f"{page.title} · seedtopics")
    with layout.whole_page():
        project_sidebar()
        sign_out_link()
        watch_the_work(st.session_state.get("project_id", ""), FOLLOWED_JOBS if page.title == "Tune" else [])
        page.run()


# Given a script instead of a callable, Streamlit would serve pages/ directly, without passing through here.
# Only the analyst passes the gate, which serves raters their survey itself.
routes = [survey_route(as_analyst=True), plotly_route(), stamp_route(), progress_route(), edit_route()]
app = st.App(main, routes=routes, middleware=[Middleware(Gate)], on_script_error=layout.show_error)
