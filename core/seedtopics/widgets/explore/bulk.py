"""Adding a topic to many texts, or removing it from them, in one step that can be undone."""

import numpy as np
import streamlit as st

from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.bulk import answer_in_bulk
from seedtopics.workspace.checks import take_back
from seedtopics.workspace.views.browsing import Selection


def bulk_controls(selection: Selection, rows: np.ndarray, ticked: set[int], name: str) -> None:
    """For the ticked rows, or else all of them."""
    result, codebook = selection.metadata.result, selection.metadata.result.tags.codebook
    chosen, names = sorted(ticked) or rows, dict(zip(codebook.ids, codebook.names, strict=True))
    which = f"the {len(ticked):,} ticked" if ticked else f"all {len(rows):,}"

    def answer(yes: bool) -> None:
        topic_id = st.session_state[f"{name} bulk topic"]
        with showing_errors():
            step = answer_in_bulk(workspace(), result.run.project_id, (result.texts[r] for r in chosen), topic_id, yes)
            said = f"{names[topic_id]} is now {'on' if yes else 'off'} for {counted(len(chosen), 'text')}"
            said += f", except {step.kept_for_audit:,} whose audit answers stay" * bool(step.kept_for_audit)
            _steps(result.run.project_id).append((step.ids, said))

    with st.container(horizontal=True, vertical_alignment="center"):
        asked = next((id for id in selection.filters.topics if id in names), None)
        topic_id = st.selectbox(
            "Topic to add or remove",
            list(names),
            codebook.ids.index(asked) if asked else None,
            names.__getitem__,
            key=f"{name} bulk topic",
            placeholder="Add or remove a topic",
            label_visibility="collapsed",
            width=240,
        )
        for label, yes in ((f"Add to {which}", True), (f"Remove from {which}", False)):
            st.button(label, f"{name} bulk {yes}", on_click=answer, args=[yes], disabled=not topic_id)


def last_bulk_step(project_id: str) -> None:
    """It stands apart from the table, which a step may have emptied."""
    if steps := _steps(project_id):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            later = "Counts and downloads have it once you teach on Check, where it weighs as a few answers."
            st.caption(literal(f"{steps[-1][1]}. {later}"))
            st.button("Undo", icon=":material/undo:", on_click=lambda: take_back(workspace(), steps.pop()[0]))


def _steps(project_id: str) -> list[tuple[list[int], str]]:
    """This tab's."""
    return st.session_state.setdefault(f"bulk steps {project_id}", [])
