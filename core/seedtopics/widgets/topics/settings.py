"""The Settings box, whose widgets save their values at once, and what a project has in place of its preset's."""

from functools import partial
from typing import Any

import streamlit as st

from seedtopics.listing import quoted
from seedtopics.tagging.backends import SEEDED, ZERO_SHOT
from seedtopics.tagging.tuning import GAMMAS
from seedtopics.widgets.common.layout import literal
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


def model_settings(project: Project) -> None:
    settings = project.settings
    defaults = {"encoder": settings.encoder_used, "entailment_model": settings.entailment_model_used}
    for name, default in defaults.items():
        st.text_input(
            name.replace("_", " ").capitalize(),
            placeholder=default,
            help="A Hugging Face model's name, or a folder on this machine, in place of the preset's.",
            **stored_setting(project, name, getattr(settings, name) or ""),
        )


def overrides(project: Project) -> None:
    """Say where a project departs from its preset. Stages are chosen in a settings file, or come with a model."""
    settings = project.settings
    if models := [name for name in (settings.encoder, settings.entailment_model) if name]:
        st.caption(literal(f"In place of the preset's own, Settings names {quoted(models, 2)}."))
    if stages := settings.stages:
        chosen = [f"{STAGE_WORDS[name][0]}: {STAGE_WORDS[name][1].get(each, each)}" for name, each in stages.items()]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(literal(f"This project overrides the preset's stages. {'; '.join(chosen)}."), width="content")
            drop = partial(change_settings, workspace(), project.id, stages=None)
            st.button("Use the preset's stages", type="tertiary", icon=":material/undo:", on_click=drop)
