"""Choosing a run's preset and settings, and starting it."""

import streamlit as st

from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.advice import HUGE_FILE_ADVICE, language_note, sampling_note
from seedtopics.tagging.duration import first_run_seconds
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.settings import Settings
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.run_status import offer_same_model, run_status, runs_to_extend
from seedtopics.widgets.common.settings import stored_setting
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.waiting import duration
from seedtopics.widgets.topics.settings import advanced_settings, common_settings
from seedtopics.workspace.jobs.machine import known_machine
from seedtopics.workspace.questions import list_questions
from seedtopics.workspace.runs.starting import is_running, start_run
from seedtopics.workspace.runs.stored import list_models, untagged_files
from seedtopics.workspace.store.schema import Project

_LONG_SECONDS = 1800
_PRESET_USES = {
    "fast": "To try seeds",
    "balanced": "To report",
    "thorough": "Finest, and slow",
    "paper": "As published",
}


def run_controls(project: Project, codebook: Codebook, index: SeedIndex) -> None:
    settings = project.settings
    active = is_running(workspace(), project.id)
    can_extend = bool(runs_to_extend([project.id]))
    # This question goes last, since the page is drawn again when its run ends.
    others = [each.id for each in list_questions(workspace(), project.root_id) if each.id != project.id]
    with st.container():
        if can_extend and offer_same_model([*others, project.id]):
            st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        clicked = st.button(
            "Tag the texts",
            type="secondary" if can_extend else "primary",
            icon=":material/play_arrow:",
            disabled=active or not codebook,
        )
        st.radio(
            "Preset",
            list(PRESETS),
            format_func=str.capitalize,
            captions=[_PRESET_USES[preset] for preset in PRESETS],
            horizontal=True,
            label_visibility="collapsed",
            **stored_setting(project, "preset", settings.preset),
        )
        with st.popover("Settings", icon=":material/tune:"):
            common_settings(project)
    if codebook:
        used = settings.for_texts(index.corpus)
        notes = [
            *language_note(index, settings),
            *used.notes(),
            *sampling_note(index),
            _estimate(used, codebook, index),
        ]
        if settings.preset == "fast" and any(topic.description for topic in codebook):
            notes.insert(0, "Fast goes by subject, so it often gives a text both sides. Balanced tells them apart.")
        st.caption(" ".join([*_what_a_refit_changes(project), *notes]))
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
