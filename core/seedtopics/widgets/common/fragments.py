"""What a fragment must look out for, since it reruns without the page around it."""

import streamlit as st

from seedtopics.widgets.common.components import component
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.store.schema import Run


def rerun_on_reconnecting() -> None:
    """Draw the whole page again when the tab finds the server again. Call it outside any fragment.

    A restarted server knows none of the page's fragments, and would drop every click in one.
    """
    with st.container(key="reconnection"):
        component("reconnection")(key="reconnection watcher", on_reconnected_change=lambda: None)


def rerun_if_deleted(run: Run) -> None:
    """Draw the whole page again, which says what happened, if another tab has deleted this run's project."""
    if not list_runs(workspace(), run.project_id):
        st.rerun()
