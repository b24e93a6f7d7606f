"""Choosing a run's settings, starting it, and following it."""

from typing import Any

import streamlit as st

from seedtopics.tagging.settings import PRESETS
from seedtopics.widgets.layout import literal, showing_errors
from seedtopics.widgets.state import keep_worker_running, workspace
from seedtopics.workspace import jobs
from seedtopics.workspace.projects import change_settings
from seedtopics.workspace.runs import TAG_JOB, start_run
from seedtopics.workspace.schema import Project

_PRESET_LABELS = {"fast": "Fast: for trying seed words", "balanced": "Balanced: for the result you report"}


def stored_setting(project: Project, name: str) -> dict[str, Any]:
    """Arguments that make a widget save its value as one of the project's settings."""
    key = f"{name} {project.id}"

    def save() -> None:
        value = st.session_state[key]
        with showing_errors():
            change_settings(
                workspace(), project.id, **{name: (value.strip() or None) if isinstance(value, str) else value}
            )

    return {"key": key, "on_change": save}


def run_controls(project: Project, ready: bool) -> None:
    settings = project.settings
    job = jobs.latest_job(workspace(), project.id, TAG_JOB)
    active = job is not None and job.active
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        clicked = st.button("Tag the texts", type="primary", icon=":material/play_arrow:", disabled=active or not ready)
        st.radio(
            "Preset",
            list(PRESETS),
            list(PRESETS).index(settings.preset),
            format_func=_PRESET_LABELS.__getitem__,
            horizontal=True,
            label_visibility="collapsed",
            **stored_setting(project, "preset"),
        )
        with st.popover("Settings", icon=":material/tune:"):
            _settings(project)
    for note in settings.notes():
        st.caption(note)
    if clicked:
        with showing_errors():
            start_run(workspace(), project.id)
            st.rerun()
    if active:
        _progress(project.id)
    elif job and job.state == "failed":
        st.error(literal(job.error or ""))
    elif job and job.state == "cancelled":
        st.info("The run was cancelled. The next one reuses what it had finished.")


def _settings(project: Project) -> None:
    settings = project.settings
    st.select_slider(
        "Follow the weak labels closely (γ)",
        sorted({0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, settings.gamma}),
        settings.gamma,
        format_func="{:g}".format,
        help="Higher gives fewer, surer tags.",
        **stored_setting(project, "gamma"),
    )
    st.slider(
        "Go by meaning, not exact words (ω)",
        0.0,
        1.0,
        settings.omega_used,
        0.05,
        help="Higher finds more texts that use none of your seed words.",
        **stored_setting(project, "omega"),
    )
    st.number_input("Random seed", 0, 2**32 - 1, settings.seed, **stored_setting(project, "seed"))
    for name, label in (("encoder", "Encoder"), ("entailment_model", "Entailment model, for Balanced")):
        st.text_input(
            label,
            getattr(settings, name) or "",
            placeholder="The default",
            help="A Hugging Face model's name, or a folder on this machine.",
            **stored_setting(project, name),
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
    if seconds is None:
        return "…"
    amount = f"{round(seconds / 60)} min" if seconds >= 90 else f"{max(1, round(seconds))} s"
    return f": about {amount} left in this step"
