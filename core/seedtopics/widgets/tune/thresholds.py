"""Choosing thresholds by a rule, for the chosen topic or for all."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seedtopics.analysis.accuracy.thresholds import for_best_f1, for_precision
from seedtopics.tables.tagged import THRESHOLD
from seedtopics.widgets.common.layout import literal
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.runs.tuning import change_draft, load_draft
from seedtopics.workspace.views.preview import Preview


def threshold_buttons(box: DeltaGenerator, preview: Preview, column: int | None) -> None:
    run, codebook = preview.result.run, preview.result.tags.codebook
    draft, chosen = load_draft(workspace(), run), range(len(codebook)) if column is None else [column]
    tally, found = preview.tally(draft.point), {}
    swept = preview.estimates(tally) if tally is not None and preview.can_measure(column) else None
    with box.popover("Thresholds", icon=":material/straighten:"):
        which = "every topic that can be measured" if column is None else literal(codebook.names[column])
        st.caption(f"For {which}. With one topic chosen, its threshold has a slider too.")
        if st.button("Best F1", disabled=not swept) and swept:
            found = for_best_f1(swept)
        with st.container(horizontal=True):
            reach = st.button("At least this precision:", disabled=not swept)
            least = st.number_input(
                "Least precision", 5, 100, 90, 5, label_visibility="collapsed", width=130, icon=":material/percent:"
            )
        if reach and swept:
            found = for_precision(swept, least / 100)
            if short := [codebook.names[c] for c in chosen if swept.measurable[c] and c not in found]:
                st.warning(literal(f"No threshold gives {least}% precision for {', '.join(short)}."))
        if st.button("Back to the model's own", type="tertiary"):
            found = dict.fromkeys(chosen, THRESHOLD)
    if changes := {codebook.ids[c]: threshold for c, threshold in found.items() if c in chosen}:
        change_draft(workspace(), run, thresholds=(draft.thresholds or {}) | changes)
