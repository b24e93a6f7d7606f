"""Choosing a run's settings, starting it, and following it."""

import streamlit as st

from seedtopics.data.seed_index import SeedIndex
from seedtopics.tagging.duration import first_run_seconds
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.stages import PRESETS
from seedtopics.widgets.layout import counted, literal, showing_errors
from seedtopics.widgets.settings import advanced_settings, common_settings, stored_setting
from seedtopics.widgets.state import keep_worker_running, workspace
from seedtopics.workspace import jobs
from seedtopics.workspace.machine import known_machine
from seedtopics.workspace.runs import TAG_JOB, is_running, start_run
from seedtopics.workspace.schema import Project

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
        st.caption(" ".join([*settings.notes(), _estimate(settings, topics, index)]))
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


def run_status(project_id: str) -> None:
    job = jobs.latest_job(workspace(), project_id, TAG_JOB)
    if job and job.active:
        _progress(project_id)
    elif job and job.state == "failed":
        st.error(literal(job.error or ""))
    elif job and job.state == "cancelled":
        st.info("The run was cancelled. The next one reuses what it had finished.")


def _estimate(settings: Settings, topics: int, index: SeedIndex) -> str:
    if (machine := known_machine(workspace().home)) is None:
        return "A time estimate will show here once this machine's speed is measured."
    seconds = first_run_seconds(settings, *index.size, topics, machine.operations_a_second)
    return (
        f"A first run takes about {_duration(seconds)} on this machine's {'GPU' if machine.has_gpu else 'CPU'}, "
        "after any download. Later runs reuse the stages that an edit leaves unchanged."
    )


@st.fragment(run_every=0.7)
def _progress(project_id: str) -> None:
    keep_worker_running()
    job = jobs.latest_job(workspace(), project_id, TAG_JOB)
    if job is None or not job.active:
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        status = "Cancelling…" if job.cancel_requested else f"{job.step}{_time_left(job.seconds_left)}"
        st.progress(job.fraction, literal(status))
        st.button("Cancel", on_click=jobs.cancel, args=[workspace(), job.id], disabled=job.cancel_requested)
    st.caption("You can leave this page or refresh it: the run goes on.")


def _time_left(seconds: float | None) -> str:
    return "…" if seconds is None else f": about {_duration(seconds)} left in this step"


def _duration(seconds: float) -> str:
    if seconds >= 2 * 3600:
        return f"{round(seconds / 3600)} hours"
    return f"{round(seconds / 60)} min" if seconds >= 90 else f"{max(1, round(seconds))} s"
