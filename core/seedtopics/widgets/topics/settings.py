"""The Settings and Advanced boxes, whose widgets save their values at once."""

from typing import Any

import streamlit as st

from seedtopics.tagging.backends import SEEDED, ZERO_SHOT
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.tuning import GAMMAS
from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.settings import GAMMA_WORDS, OMEGA_WORDS, stored_setting
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.projects import change_settings
from seedtopics.workspace.store.schema import Project

# For each stage's choice: its label, and its options in words.
STAGE_WORDS: dict[str, tuple[str, dict[Any, str]]] = {
    "split_run_ons": ("Split lists and run-on answers", {True: "Yes", False: "No"}),
    "fine_tuning_epochs": ("Fine-tune the encoder", {0: "No", 1: "1 epoch", 2: "2 epochs", 5: "5 epochs"}),
    "pooling": ("Pooling", {"mean": "Mean", "tfidf": "TF-IDF", "cls": "[CLS] token"}),
    "layers": ("Hidden states", {"last": "The last", "all": "All, then three averaged"}),
    "calibration": ("Calibration", {"whitening": "Whitening", "flow": "Flow (Glow)", "none": "None"}),
    "zero_shot": ("Zero-shot backend", {name: backend.title for name, backend in ZERO_SHOT.items()}),
    "seeded": ("Seeded backend", {name: backend.title for name, backend in SEEDED.items()}),
    "seeded_words": ("Its words", {"content": "All but stop words", "nouns_and_adjectives": "Nouns and adjectives"}),
    "vae": ("VAE", {"correcting": "Corrects the weak labels", "paper": "As published", "encoder_only": "Encoder only"}),
    "schedule": ("Schedule α and η", {True: "Yes", False: "No"}),
}


def common_settings(project: Project) -> None:
    settings = project.settings
    st.select_slider(
        options=sorted({*GAMMAS, settings.gamma}),
        format_func="{:g}".format,
        **GAMMA_WORDS,
        **stored_setting(project, "gamma", settings.gamma),
    )
    # Until it is moved, the slider follows the preset.
    omega = stored_setting(project, "omega", settings.omega_used)
    st.slider(min_value=0.0, max_value=1.0, step=0.05, **OMEGA_WORDS, **omega)
    st.number_input("Random seed", 0, 2**32 - 1, **stored_setting(project, "seed", settings.seed))


def advanced_settings(project: Project) -> None:
    settings, preset = project.settings, PRESETS[project.settings.preset]
    st.caption("Each stage of the pipeline, for ablations. An empty box leaves the choice to the preset.")
    for position, (name, (label, options)) in enumerate(STAGE_WORDS.items()):
        if position % 3 == 0:
            boxes = st.columns(3)
        key = f"stage {name} {project.id}"
        st.session_state[key] = (settings.stages or {}).get(name)
        boxes[position % 3].selectbox(
            label,
            list(options),
            None,
            format_func=options.__getitem__,
            placeholder=options[getattr(preset.stages, name)],
            key=key,
            on_change=_save_stages,
            args=[project.id],
        )
    defaults = {"encoder": settings.encoder_used, "entailment_model": settings.entailment_model_used}
    for box, (name, default) in zip(st.columns(2), defaults.items(), strict=True):
        box.text_input(
            name.replace("_", " ").capitalize(),
            placeholder=default,
            help="A Hugging Face model's name, or a folder on this machine.",
            **stored_setting(project, name, getattr(settings, name) or ""),
        )


def _save_stages(project_id: str) -> None:
    chosen = {name: st.session_state[f"stage {name} {project_id}"] for name in STAGE_WORDS}
    with showing_errors():
        change_settings(workspace(), project_id, stages={name: c for name, c in chosen.items() if c is not None})
