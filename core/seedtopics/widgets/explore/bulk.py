"""Adding a topic to many texts, or removing it from them, in one step that can be undone."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from seedtopics.codebook.topics import Topic
from seedtopics.rows.selection import Selection
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.bulk import BulkStep, answer_in_bulk, bulk_steps, forget_bulk_steps, undo_bulk_step
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.runs.results import RunResult


def bulk_controls(result: RunResult, selection: Selection, rows: np.ndarray, ticked: set[int], name: str) -> None:
    """Draw the buttons that change the ticked rows, or else all of them after asking."""
    topics, keys = {topic.id: topic for topic in result.tags.codebook}, result.tags.keys
    # An answer is about a text, and so reaches its copies in rows that are not ticked or listed.
    chosen = np.flatnonzero(np.isin(keys, keys[sorted(ticked) or rows])).tolist()
    which = f"the {len(ticked):,} ticked" if ticked else "this text" if len(rows) == 1 else f"all {len(rows):,}"
    with st.container(horizontal=True, vertical_alignment="center"):
        asked = next((id for id in selection.filters.topics if id in topics), None)
        topic_id = st.selectbox(
            "Topic to add or remove",
            list(topics),
            list(topics).index(asked) if asked else None,
            lambda id: topics[id].name,
            key=f"{name} bulk topic {asked}",
            placeholder="Add or remove a topic",
            label_visibility="collapsed",
            width=240,
        )
        for label, yes in ((f"Add to {which}", True), (f"Remove from {which}", False)):
            # The label is in the key, so a second click cannot reach the button that has taken this one's place.
            key, step = f"{name} bulk {label}", (result, chosen, topics[topic_id], yes) if topic_id else None
            if ticked:
                st.button(label, key, on_click=_answer, args=step, disabled=not step)
            elif st.button(label, key, disabled=not step) and step:
                _confirm(*step)


@st.dialog("Change every text that is listed?")
def _confirm(result: RunResult, rows: Sequence[int], topic: Topic, yes: bool) -> None:
    change = f"add {topic.name} to" if yes else f"remove {topic.name} from"
    st.markdown(literal(f"No row is ticked, so this will {change} {counted(len(rows), 'text')}."))
    st.caption("Answers that you gave one by one stay, and the step can be undone.")
    with st.container(horizontal=True):
        if st.button("Add it" if yes else "Remove it", type="primary"):
            with showing_errors():
                _answer(result, rows, topic, yes)
                st.rerun()
        if st.button("Cancel"):
            st.rerun()


def _answer(result: RunResult, rows: Sequence[int], topic: Topic, yes: bool) -> None:
    step = answer_in_bulk(workspace(), result.run.project_id, (result.texts[row] for row in rows), topic.id, yes)
    if not step.checks:
        why = "Answers that you gave one by one stay" if step.kept else "That answer was given already"
        st.toast(f"Nothing changed. {why}.")


def last_bulk_step(project_id: str) -> None:
    """Draw the last step and its Undo, apart from the table, which the step may have emptied."""
    if steps := bulk_steps(workspace(), project_id):
        store, step = workspace(), steps[-1]
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            later = "Teaching weighs it as a few answers."
            st.caption(literal(f"{_described(project_id, step)} {later}"))
            st.button(
                "Undo",
                f"undo bulk {step.first_id}",
                icon=":material/undo:",
                on_click=undo_bulk_step,
                args=[store, project_id, step],
            )
            st.button("Dismiss", type="tertiary", on_click=forget_bulk_steps, args=[store, project_id])


def _described(project_id: str, step: BulkStep) -> str:
    name = current_codebook(workspace(), project_id).codebook.names_by_id.get(step.topic_id, "A deleted topic")
    kept = f", except {step.kept:,} that you answered one by one" if step.kept else ""
    return f"{name} is now {'on' if step.yes else 'off'} for {counted(step.rows, 'text')}{kept}."
