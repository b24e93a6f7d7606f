"""The Tune page's controls, each of which saves the draft at once."""

from typing import Any

import numpy as np
import streamlit as st

from seedtopics.analysis.accuracy.thresholds import for_best_f1, for_precision
from seedtopics.tables.tagged import THRESHOLD
from seedtopics.widgets.common.layout import literal, showing_errors
from seedtopics.widgets.common.settings import GAMMA_WORDS, OMEGA_WORDS
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.drafts import Draft, change_draft, load_draft
from seedtopics.workspace.jobs.tagging import is_running
from seedtopics.workspace.jobs.tuning import apply_draft
from seedtopics.workspace.store.schema import Run
from seedtopics.workspace.views.preview import Preview


def sliders(run: Run, draft: Draft, gammas: list[float], omegas: list[float]) -> None:
    unchanged = draft == Draft.of(run)
    *boxes, buttons = st.columns([3, 3, 2], gap="large", vertical_alignment="center")
    for box, name, values, words in zip(
        boxes, ("gamma", "omega"), (gammas, omegas), (GAMMA_WORDS, OMEGA_WORDS), strict=True
    ):
        key = f"tuned {name} {run.id}"
        st.session_state[key] = getattr(draft, name)
        box.select_slider(
            options=values, format_func="{:g}".format, key=key, on_change=_save, args=[run, name, key], **words
        )
    with buttons.container(horizontal=True):
        apply = st.button(
            "Apply",
            type="primary",
            disabled=unchanged or is_running(workspace(), run.project_id),
            help="Makes a new run.",
        )
        st.button(
            "Reset", on_click=change_draft, args=[workspace(), run], kwargs=vars(Draft.of(run)), disabled=unchanged
        )
    if apply:
        with showing_errors():
            apply_draft(workspace(), run)
            st.rerun()


def _save(run: Run, name: str, key: str) -> None:
    change_draft(workspace(), run, **{name: st.session_state[key]})


def threshold_controls(preview: Preview, column: int | None) -> None:
    """For the chosen topic, or for all of them."""
    run, codebook = preview.result.run, preview.result.tags.codebook
    chosen = range(len(codebook)) if column is None else [column]

    def set_thresholds(by_column: dict[int, float]) -> None:
        changes = {codebook.ids[c]: threshold for c, threshold in by_column.items() if c in chosen}
        change_draft(workspace(), run, thresholds=(load_draft(workspace(), run).thresholds or {}) | changes)

    def reach_precision() -> None:
        least = st.session_state["least precision"]
        set_thresholds(found := for_precision(preview.swept, least / 100))
        if short := [codebook.names[c] for c in chosen if preview.swept.measurable[c] and c not in found]:
            st.session_state["unreached"] = f"No threshold gives {least}% precision for {', '.join(short)}."

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if column is not None:
            key = f"threshold {run.id} {column}"
            st.session_state[key] = float(preview.thresholds[column])
            st.slider(
                literal(f"Threshold for {codebook.names[column]}"),
                *(0.01, 0.99),
                step=0.01,
                key=key,
                on_change=lambda: set_thresholds({column: round(st.session_state[key], 2)}),
                width=300,
            )
        if preview.can_measure(column):
            st.button("Best F1", on_click=lambda: set_thresholds(for_best_f1(preview.swept)))
            st.button("At least this precision:", on_click=reach_precision)
            percent: dict[str, Any] = {"step": 5, "key": "least precision", "width": 130, "icon": ":material/percent:"}
            st.number_input("Least precision", 5, 100, 90, label_visibility="collapsed", **percent)
        st.button(
            f"Back to {THRESHOLD}",
            type="tertiary",
            on_click=lambda: set_thresholds(dict.fromkeys(chosen, THRESHOLD)),
            disabled=bool(np.all(preview.thresholds[list(chosen)] == THRESHOLD)),
        )
    if unreached := st.session_state.pop("unreached", None):
        st.warning(literal(unreached))
    if column is None:
        st.caption(
            "These act on every topic that can be measured. Choose one topic above to move its threshold by hand."
        )
