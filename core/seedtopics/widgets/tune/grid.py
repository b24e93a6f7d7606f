"""Keeping a run's grid filling in the background, and redrawing as it does."""

import streamlit as st

from seedtopics.analysis.accuracy.grid import Grid
from seedtopics.widgets.common.layout import literal
from seedtopics.widgets.common.state import keep_worker_running, stored_grid, workspace
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.jobs.tuning import GRID_JOB, GridStore, start_grid
from seedtopics.workspace.store.schema import Run


def growing_grid(run: Run, store: GridStore) -> Grid | None:
    """As much of the grid as there is, with its progress while there is more to come."""
    job = queue.latest_job(workspace(), run.project_id, GRID_JOB)
    grid = stored_grid(store, job.id if job and not job.active else None)
    fitted, total = len(grid.scores) if grid else 0, len(store.gammas) * len(store.omegas)
    if fitted == total:
        return grid
    # A job that failed before this tab opened, such as by closing the app, gets another try unasked.
    if job and job.state == "failed" and st.session_state.get("fitting") == run.id:
        st.error(literal(job.error or ""))
        st.button("Go on fitting", on_click=st.session_state.pop, args=["fitting"])
    else:
        start_grid(workspace(), run)
        st.session_state["fitting"] = run.id
        _progress(run, store, len(store.stored()), fitted, total)
    return grid


@st.fragment(run_every=1.5)
def _progress(run: Run, store: GridStore, stored: int, fitted: int, total: int) -> None:
    keep_worker_running()
    job = queue.latest_job(workspace(), run.project_id, GRID_JOB)
    if job is None or not job.active or len(store.stored()) != stored:
        st.rerun()
    step = f"Fitted {fitted} of {total} settings; the plots fill in as more arrive" if fitted else job.step
    st.progress(fitted / total, literal(f"{step}…"))
