"""Choosing a run's preset and settings, and starting it."""

import streamlit as st

from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.advice import HUGE_FILE_ADVICE, language_note, sampling_note
from seedtopics.tagging.duration import first_run_seconds
from seedtopics.tagging.presets import PRESETS, preset_title
from seedtopics.tagging.settings import Settings
from seedtopics.widgets.common.chat_setup import connect_chat_model
from seedtopics.widgets.common.layout import literal, showing_errors
from seedtopics.widgets.common.run_status import run_status
from seedtopics.widgets.common.settings import stored_setting
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.waiting import duration
from seedtopics.widgets.topics.chat_trial import chat_costs, chat_trial
from seedtopics.widgets.topics.settings import common_settings, model_settings, overrides
from seedtopics.widgets.topics.status import offer_to_extend
from seedtopics.workspace.jobs.machine import known_machine
from seedtopics.workspace.runs.starting import is_running, start_run
from seedtopics.workspace.runs.stored import list_models, untagged_files
from seedtopics.workspace.store.schema import Project

_LONG_SECONDS = 1800
_PRESET_USES = {
    "fast": "To try seeds",
    "balanced": "To report",
    "thorough": "Finest, and slow",
    "llm": "Your own, measured",
    "paper": "As published",
}


def run_controls(project: Project, codebook: Codebook, index: SeedIndex) -> None:
    settings = project.settings
    active = is_running(workspace(), project.id)
    with st.container():
        can_extend = offer_to_extend(project)
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        start = st.container(width="content")
        st.radio(
            "Preset",
            list(PRESETS),
            format_func=preset_title,
            captions=[_PRESET_USES[preset] for preset in PRESETS],
            horizontal=True,
            label_visibility="collapsed",
            **stored_setting(project, "preset", settings.preset),
        )
        with st.popover("Settings", icon=":material/tune:"):
            common_settings(project)
            model_settings(project)
    with st.container():
        is_ready = _chat_model(project, codebook, active) if settings.asks_chat_model else True
    clicked = start.button(
        "Tag the texts",
        type="primary" if is_ready and not can_extend else "secondary",
        icon=":material/play_arrow:",
        disabled=active or not is_ready,
    )
    if codebook:
        used = settings.for_texts(index.corpus)
        notes = [
            *language_note(index, settings),
            *used.notes(),
            *sampling_note(index),
            *([] if settings.asks_chat_model else [_estimate(used, codebook, index)]),
        ]
        if settings.preset == "fast" and any(topic.description for topic in codebook):
            notes.insert(0, "Fast goes by subject, so it often gives a text both sides. Balanced tells them apart.")
        st.caption(" ".join([*_what_a_refit_changes(project), *notes]))
    with st.container():
        overrides(project)
    if clicked:
        with showing_errors():
            start_run(workspace(), project.id)
            st.rerun()
    run_status(project.id)


def _chat_model(project: Project, codebook: Codebook, is_tagging: bool) -> bool:
    """Draw the chat model's set-up, costs and trial, and return whether a run may use it."""
    if (is_ready := connect_chat_model(project.id)) and codebook and not is_tagging:
        with showing_errors():
            chat_costs(project.id)
            chat_trial(project.id)
    return is_ready


def _what_a_refit_changes(project: Project) -> list[str]:
    for run in list_models(workspace(), project.id)[:1]:
        if run.kept_model:
            return ["**Tag the texts** fits a new model, in place of one that came from other texts and their checks."]
        if run.later_files or untagged_files(workspace(), run):
            return [
                "**Tag the texts** fits a new model to all files, which changes some tags of the earlier ones, and so "
                "their shares. The results then say which."
            ]
    return []


def _estimate(settings: Settings, codebook: Codebook, index: SeedIndex) -> str:
    if (machine := known_machine(workspace().home)) is None:
        return "A time estimate will show here once this machine's speed is measured."
    seconds = first_run_seconds(settings, *index.size, codebook, machine.operations_a_second)
    is_long = seconds > _LONG_SECONDS and settings.stages_used.zero_shot_backend.reads_new_texts
    estimate = (
        f"{literal(machine.note)} "
        f"A first run takes about {duration(seconds)} on this machine's {'GPU' if machine.has_gpu else 'CPU'}, "
        "after any download. Later runs reuse the stages that an edit leaves unchanged."
    )
    return f"{estimate} {HUGE_FILE_ADVICE}" if is_long else estimate
