"""Keeping a run's grid filling in the background, and redrawing as it does."""

import streamlit as st

from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.hashing import content_hash
from seedtopics.widgets.common.layout import literal
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.timing import polling, rerun_when_free
from seedtopics.workspace.grids import GridStore
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.jobs.tagging import TAG_JOB
from seedtopics.workspace.jobs.tuning import GRID_JOB, start_grid
from seedtopics.workspace.store.schema import Run
from seedtopics.workspace.views.preview import Preview
from seedtopics.workspace.views.results import RunResult


def growing_grid(result: RunResult, truth: Truth) -> Preview:
    """With as much of the grid as there is. The page reruns while there is more to come."""
    run, store = result.run, GridStore(workspace(), result.run)
    seen, job = _work_so_far(run, store), queue.latest_job(workspace(), run.project_id, GRID_JOB)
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
    if not is_whole or seen[TAG_JOB]:
        _rerun_on_progress(run, store, seen | {"is new": True})
    return preview


def _work_so_far(run: Run, store: GridStore) -> dict[str, object]:
    jobs = {kind: queue.latest_job(workspace(), run.project_id, kind) for kind in (TAG_JOB, GRID_JOB)}
    active = {kind: job and job.active and (job.step, job.fraction) for kind, job in jobs.items()}
    return {**active, "jobs": [job.id for job in jobs.values() if job], "points": len(store.stored())}


@polling(1)
def _rerun_on_progress(run: Run, store: GridStore, seen: dict[str, object]) -> None:
    # It runs with the page too, which must go on to draw what there is.
    if seen.pop("is new", False):
        return
    if _work_so_far(run, store) != seen:
        rerun_when_free("grid")
