"""How a project's latest run is going, and the files that it has not tagged."""

from collections.abc import Sequence

import streamlit as st

from seedtopics.listing import quoted
from seedtopics.widgets.common.layout import literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.waiting import job_progress
from seedtopics.workspace import queue
from seedtopics.workspace.runs.starting import TAG_JOB, is_running, start_extending
from seedtopics.workspace.runs.stored import list_models, untagged_files
from seedtopics.workspace.store.schema import DataFile, Run

_MOST_NAMED = 4


def later_files(question_ids: Sequence[str]) -> None:
    """Offer to tag the files that came after these questions' last runs with their models."""
    if offer_same_model(question_ids):
        st.rerun()
    for id in question_ids:
        run_status(id)


def runs_to_extend(question_ids: Sequence[str]) -> dict[Run, list[DataFile]]:
    idle = [id for id in question_ids if not is_running(workspace(), id)]
    latest = [run for id in idle for run in list_models(workspace(), id)[:1]]
    return {run: files for run in latest if (files := untagged_files(workspace(), run))}


def offer_same_model(question_ids: Sequence[str]) -> bool:
    """Offer to tag later files with the last run's model, and return whether the offer was taken."""
    if waiting := runs_to_extend(question_ids):
        shown = quoted(list(dict.fromkeys(file.name for files in waiting.values() for file in files)), _MOST_NAMED)
        st.info(literal(f"Not tagged yet: {shown}. With the last run's model, earlier texts keep their tags."))
        if st.button("Tag with the same model", type="primary", icon=":material/play_arrow:"):
            with showing_errors():
                for run in waiting:
                    start_extending(workspace(), run)
                return True
    return False


def run_status(project_id: str) -> None:
    job = queue.latest_job(workspace(), project_id, TAG_JOB)
    if job and job.active:
        job_progress(job.id)
    elif job and job.state == "failed":
        st.error(literal(job.error or ""))
    elif job and job.state == "cancelled":
        st.info("The run was cancelled. The next one reuses what it had finished.")
