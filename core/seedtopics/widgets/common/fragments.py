"""What a fragment must look out for, since it reruns without the page around it."""

import streamlit as st

from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.store.schema import Run


def rerun_if_deleted(run: Run) -> None:
    """Draw the whole page again, which says what happened, if another tab has deleted this run's project."""
    if not list_runs(workspace(), run.project_id):
        st.rerun()
