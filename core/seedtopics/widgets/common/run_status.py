"""Choosing a run's settings, starting it, and following it."""

import streamlit as st

from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.tagging.advice import sampling_note
from seedtopics.tagging.duration import first_run_seconds
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.settings import Settings
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.settings import advanced_settings, common_settings, stored_setting
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.waiting import duration, job_progress
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.jobs.machine import known_machine
from seedtopics.workspace.runs import TAG_JOB, is_running, list_runs, start_extending, start_run, untagged_files
from seedtopics.workspace.store.schema import Project, Run

_PRESET_USES = {
    "fast": "For trying seed words",
    "balanced": "For the result you report",
    "paper": "The published method",
}


def run_controls(project: Project, topics: int, index: SeedIndex) -> None:
    settings = project.settings
    active = is_running(workspace(), project.id)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        clicked = st.button(
            "Tag the texts", type="primary", icon=":material/play_arrow:", disabled=active or not topics
        )
        st.radio(
            "Preset",
            list(PRESETS),
            list(PRESETS).index(settings.preset),
            format_func=str.capitalize,
            captions=[_PRESET_USES[preset] for preset in PRESETS],
            horizontal=True,
            label_visibility="collapsed",
            **stored_setting(project, "preset"),
        )
        with st.popover("Settings", icon=":material/tune:"):
            common_settings(project)
    if topics:
        st.caption(" ".join([*settings.notes(), *sampling_note(index), _estimate(settings, topics, index)]))
    changed = len(settings.stages or {}) + bool(settings.encoder) + bool(settings.entailment_model)
    with st.expander("Advanced", key=f"advanced {project.id}"):
        advanced_settings(project)
    if changed:
        st.caption(f"Advanced overrides {counted(changed, 'choice')} of the preset's.")
    if clicked:
        with showing_errors():
            start_run(workspace(), project.id)
            st.rerun()
    run_status(project.id)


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


def _estimate(settings: Settings, topics: int, index: SeedIndex) -> str:
    if (machine := known_machine(workspace().home)) is None:
        return "A time estimate will show here once this machine's speed is measured."
    seconds = first_run_seconds(settings, *index.size, topics, machine.operations_a_second)
    return (
        f"A first run takes about {duration(seconds)} on this machine's {'GPU' if machine.has_gpu else 'CPU'}, "
        "after any download. Later runs reuse the stages that an edit leaves unchanged."
    )
