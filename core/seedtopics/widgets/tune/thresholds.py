"""Choosing thresholds by a rule, for one topic or for all."""

from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seedtopics.analysis.accuracy.thresholds import for_best_f1, for_precision
from seedtopics.listing import quoted
from seedtopics.tables.tagged import THRESHOLD
from seedtopics.widgets.common.layout import literal
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.runs.tuning import change_draft, load_draft
from seedtopics.workspace.store.schema import Run
from seedtopics.workspace.views.preview import Preview

_LEAST, _OUT_OF_REACH = "least precision", "precision out of reach"


def threshold_buttons(box: DeltaGenerator, preview: Preview, column: int | None) -> None:
    """Draw the rules' buttons in the box, and here the topics that the last rule could not serve.

    The page reruns at each setting that is fitted, so the rules are callbacks, and what they find is kept.
    """
    run, codebook = preview.result.run, preview.result.tags.codebook
    point, chosen = load_draft(workspace(), run).point, range(len(codebook)) if column is None else [column]
    tally, view = preview.tally(point), (run.id, point, column)
    swept = preview.estimates(tally) if tally is not None and preview.can_measure(column) else None

    def follow(rule: Literal["f1", "precision", "own"]) -> None:
        least = st.session_state[_LEAST]
        found = dict.fromkeys(chosen, THRESHOLD)
        if swept and rule != "own":
            found = for_best_f1(swept) if rule == "f1" else for_precision(swept, least / 100)
        short = [codebook.names[c] for c in chosen if swept and swept.measurable[c] and c not in found]
        warning = f"No threshold gives {least}% precision for {quoted(short)}." if short else ""
        st.session_state[_OUT_OF_REACH] = {view: warning}
        _set(run, {codebook.ids[c]: threshold for c, threshold in found.items() if c in chosen})

    with box.popover("Thresholds", icon=":material/straighten:"):
        which = "every topic that can be measured" if column is None else literal(codebook.names[column])
        st.caption(f"For {which}. With one topic chosen, its threshold has a slider too.")
        st.button("Best F1", on_click=follow, args=["f1"], disabled=not swept)
        with st.container(horizontal=True):
            st.button("At least this precision:", on_click=follow, args=["precision"], disabled=not swept)
            st.number_input(
                "Least precision",
                5,
                100,
                90,
                5,
                key=_LEAST,
                label_visibility="collapsed",
                width=130,
                icon=":material/percent:",
            )
        st.button("Back to the model's own", type="tertiary", on_click=follow, args=["own"])
    if warning := st.session_state.get(_OUT_OF_REACH, {}).get(view):
        st.warning(literal(warning))


def _set(run: Run, thresholds: dict[str, float]) -> None:
    if thresholds:
        change_draft(workspace(), run, thresholds=(load_draft(workspace(), run).thresholds or {}) | thresholds)
