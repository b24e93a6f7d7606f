"""Keeping a run's grid filling in the background."""

import streamlit as st

from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.hashing import content_hash
from seedtopics.widgets.common.layout import literal
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace import queue
from seedtopics.workspace.runs.grids import GRID_JOB, GridStore, start_grid
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.starting import TAG_JOB
from seedtopics.workspace.views.preview import Preview

# The tuner shows their progress, and the grid's points as they come, so its page reruns at each step of theirs.
FOLLOWED_JOBS = [TAG_JOB, GRID_JOB]


def growing_grid(result: RunResult, truth: Truth) -> Preview:
    """Return the preview of as much of the grid as there is, and have the worker fit the rest."""
    run, store = result.run, GridStore(workspace(), result.run)
    job = queue.latest_job(workspace(), run.project_id, GRID_JOB)
    frame, (version, preview) = store.frame(), st.session_state.get("preview", (None, None))
    if version != (now := content_hash(run.id, store.points, frame, vars(truth))):
        st.session_state["preview"] = now, (preview := Preview(result, store, frame, truth))
    preview.catch_up()
    is_whole = frame is not None and len(preview.tallies) == len(store.points)
    # A job that failed before this tab opened, such as by closing the app, gets another try unasked.
    if not is_whole and job and job.state == "failed" and st.session_state.get("fitting") == run.id:
        st.error(literal(job.error or ""))
        st.button("Go on fitting", on_click=st.session_state.pop, args=["fitting"])
    elif not is_whole:
        start_grid(workspace(), run)
        st.session_state["fitting"] = run.id
    return preview
