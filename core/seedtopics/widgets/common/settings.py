"""The widgets for a run's settings, each of which saves its value at once."""

from collections.abc import Collection
from typing import Any

import streamlit as st

from seedtopics.analysis.accuracy.grid import GAMMAS
from seedtopics.tagging.presets import PRESETS
from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.projects import change_settings, remember
from seedtopics.workspace.store.schema import Project

GAMMA_WORDS: dict[str, Any] = {
    "label": "Follow the weak labels closely (γ)",
    "help": "Weak labels are the first guesses, from your seeds and their meaning. Higher gives fewer, surer tags.",
}
OMEGA_WORDS: dict[str, Any] = {
    "label": "Go by meaning, not exact words (ω)",
    "help": "Higher finds more texts that use none of your seed words.",
}
# For each stage's choice: its label, and its options in words.
STAGE_WORDS: dict[str, tuple[str, dict[Any, str]]] = {
    "fine_tuning_epochs": ("Fine-tune the encoder", {0: "No", 1: "1 epoch", 2: "2 epochs", 5: "5 epochs"}),
    "pooling": ("Pooling", {"mean": "Mean", "tfidf": "TF-IDF", "cls": "[CLS] token"}),
    "layers": ("Hidden states", {"last": "The last", "all": "All, then three averaged"}),
    "calibration": ("Calibration", {"whitening": "Whitening", "flow": "Flow (Glow)", "none": "None"}),
    "zero_shot": (
        "Zero-shot backend",
        {
            "similarity": "Similarity",
            "sampled_entailment": "Entailment on a sample",
            "entailment": "Entailment on every text",
            "none": "None",
        },
    ),
    "seeded": ("Seeded backend", {"corex": "Anchored CorEx", "guided_lda": "Guided LDA"}),
    "seeded_words": ("Its words", {"content": "All but stop words", "nouns_and_adjectives": "Nouns and adjectives"}),
    "vae": ("VAE", {"correcting": "Corrects the weak labels", "paper": "As published", "encoder_only": "Encoder only"}),
    "schedule": ("Schedule α and η", {True: "Yes", False: "No"}),
}


def remembered(project: Project, name: str, default: object, options: Collection[object] | None = None) -> dict:
    """A widget's arguments that keep its value among the project's preferences, while that is one of `options`."""
    key, value = f"{name} {project.id}", project.preferences.get(name, default)
    offered = options is None or all(choice in options for choice in (value if isinstance(value, list) else [value]))
    st.session_state[key] = value if offered else default
    return {"key": key, "on_change": lambda: remember(workspace(), project.id, **{name: st.session_state[key]})}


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


def common_settings(project: Project) -> None:
    settings = project.settings
    st.select_slider(
        options=sorted({*GAMMAS, settings.gamma}),
        value=settings.gamma,
        format_func="{:g}".format,
        **GAMMA_WORDS,
        **stored_setting(project, "gamma"),
    )
    omega = stored_setting(project, "omega")
    # Until it is moved, the slider follows the preset.
    st.session_state[omega["key"]] = settings.omega_used
    st.slider(min_value=0.0, max_value=1.0, step=0.05, **OMEGA_WORDS, **omega)
    st.number_input("Random seed", 0, 2**32 - 1, settings.seed, **stored_setting(project, "seed"))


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
    defaults = {"encoder": settings.encoder_used, "entailment_model": preset.english_entailment_model}
    for box, (name, default) in zip(st.columns(2), defaults.items(), strict=True):
        box.text_input(
            name.replace("_", " ").capitalize(),
            getattr(settings, name) or "",
            placeholder=default,
            help="A Hugging Face model's name, or a folder on this machine.",
            **stored_setting(project, name),
        )


def _save_stages(project_id: str) -> None:
    chosen = {name: st.session_state[f"stage {name} {project_id}"] for name in STAGE_WORDS}
    with showing_errors():
        change_settings(workspace(), project_id, stages={name: c for name, c in chosen.items() if c is not None})
