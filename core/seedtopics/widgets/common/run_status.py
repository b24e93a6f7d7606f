"""How a project's latest run is going, and the files that it has not tagged."""

import streamlit as st

from seedtopics.widgets.common.layout import literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.waiting import job_progress
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.jobs.tagging import TAG_JOB, is_running, start_extending
from seedtopics.workspace.runs import list_runs, untagged_files
from seedtopics.workspace.store.schema import Run


def later_files(run: Run) -> None:
    """Offer to tag the files that came after a run with its model."""
    if (files := untagged_files(workspace(), run)) and not is_running(workspace(), run.project_id):
        if list_runs(workspace(), run.project_id)[0].id != run.id:
            st.rerun()  # a run has finished since the page began to draw
        names = ", ".join(f"“{file.name}”" for file in files)
        st.info(literal(f"Not tagged yet: {names}. With the last run's model, earlier texts keep their tags."))
        if st.button("Tag with the same model", type="primary", icon=":material/play_arrow:"):
            with showing_errors():
                start_extending(workspace(), run)
                st.rerun()
    run_status(run.project_id)


def run_status(project_id: str) -> None:
    job = queue.latest_job(workspace(), project_id, TAG_JOB)
    if job and job.active:
        job_progress(job.id)
    elif job and job.state == "failed":
        st.error(literal(job.error or ""))
    elif job and job.state == "cancelled":
        st.info("The run was cancelled. The next one reuses what it had finished.")
