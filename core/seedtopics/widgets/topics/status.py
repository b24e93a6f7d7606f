"""What stands above the results: a draft or a run under way, or edits that are not tagged yet."""

import streamlit as st

from seedtopics.widgets.common.layout import literal, showing_errors
from seedtopics.widgets.common.run_status import offer_same_model, run_status, runs_to_extend
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.waiting import job_progress
from seedtopics.widgets.topics.chat_trial import chat_costs
from seedtopics.workspace import queue
from seedtopics.workspace.jobs.discovery import DISCOVERY_JOB
from seedtopics.workspace.questions import list_questions
from seedtopics.workspace.runs.inputs import is_outdated
from seedtopics.workspace.runs.starting import TAG_JOB, is_running, start_run
from seedtopics.workspace.runs.stored import untagged_files
from seedtopics.workspace.store.schema import Job, Project, Run


def work_key(project_id: str) -> str:
    """Return a widget's key that changes whenever a run is started."""
    job = queue.latest_job(workspace(), project_id, TAG_JOB)
    return f"topics view {project_id} {job and job.id}"


def is_on_its_way(project_id: str) -> bool:
    """Return whether a first result has been asked for, by a run or by a draft that tags."""
    draft = _draft_that_tags(project_id)
    return is_running(workspace(), project_id) or bool(draft and (draft.active or draft.state == "failed"))


def _draft_that_tags(project_id: str) -> Job | None:
    job = queue.latest_job(workspace(), project_id, DISCOVERY_JOB)
    return job if job and job.arguments.get("then_tags") else None


def offer_to_extend(project: Project) -> bool:
    """Offer the last run's model for files that came after it, in every question. Return whether there are any."""
    if not runs_to_extend([project.id]):
        return False
    # This question goes last, since the page is drawn again when its run ends.
    others = [each.id for each in list_questions(workspace(), project.root_id) if each.id != project.id]
    if offer_same_model([*others, project.id]):
        st.rerun()
    return True


def results_status(project: Project, runs: list[Run]) -> None:
    draft, is_tagging = _draft_that_tags(project.id), is_running(workspace(), project.id)
    if draft and draft.active:
        job_progress(draft.id, "Drafting a codebook. The texts are then tagged with it.")
    elif draft and draft.error and not runs and not is_tagging:
        st.error(literal(draft.error))
    elif not runs and not is_tagging:
        st.info("There are no results yet. Write topics under **Edit topics**, and tag the texts there.")
    elif draft and draft.state == "done" and len(runs) == 1:
        st.caption("These topics were drafted. Read some examples, and mend names and groups under **Edit topics**.")
    offer_to_extend(project)
    run_status(project.id)
    if runs and not is_tagging and is_outdated(workspace(), runs[0]) and not untagged_files(workspace(), runs[0]):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info("The topics, settings or texts have changed since this run.")
            if st.button("Tag again", type="primary", icon=":material/play_arrow:"):
                with showing_errors():
                    start_run(workspace(), project.id)
                    st.rerun()
        if project.settings.asks_chat_model:
            with showing_errors():
                chat_costs(project.id)
