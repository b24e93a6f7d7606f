"""Correcting a text's topics while browsing, or amending a past answer about it."""

from collections.abc import Callable, Collection, Mapping

import streamlit as st

from seedtopics.checks.answers import AUDIT, TEACHING, Check, in_queue
from seedtopics.text.corpus import text_key
from seedtopics.widgets.common.layout import literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.checks import add_check, list_checks
from seedtopics.workspace.codebooks import current_codebook


def correct_text(project_id: str, text: str, answers: Mapping[str, bool], saw_suggestions: bool | None = True) -> str:
    """Save the answers, and say what becomes of them."""
    audited = _audit_answers(project_id, text)
    add_check(workspace(), project_id, Check(text, answers, TEACHING, saw_suggestions))
    if any(audited.get(id, yes) != yes for id, yes in answers.items()):
        marked = ", and is marked as given with suggestions on show" if saw_suggestions else ""
        return f"Saved. This text is in the audit, whose answer has changed too{marked}."
    return "Saved. Counts and downloads have it now, and Teach can pass it on to similar texts."


def _audit_answers(project_id: str, text: str) -> Mapping[str, bool]:
    key = text_key(text)
    audit = in_queue((check for check in list_checks(workspace(), project_id) if check.key == key), AUDIT)
    return audit[0].answers if audit else {}


@st.dialog("Correct this text's topics", width="medium")
def fix_tags(
    project_id: str,
    text: str,
    tagged: Collection[str],
    amended: Check | None = None,
    on_save: Callable[[], None] = lambda: None,
    copies: int = 1,
) -> None:
    """Ask which topics a text has: of all, or only of those in a check that is `amended`. It is in `copies` rows."""
    codebook = current_codebook(workspace(), project_id).codebook
    names = {topic.id: topic.name for topic in codebook if amended is None or topic.id in amended.answers}
    with st.container(height=220 if len(text) > 600 else "content", border=False):
        st.text(text)
    if len(names) == 1:
        ((id, name),) = names.items()
        said = st.radio(literal(f"Does this text have {name}?"), ["Yes", "No"], int(id not in tagged), horizontal=True)
        chosen = [id] if said == "Yes" else []
    else:
        label = "It mentions" if len(names) == len(codebook) else f"Of {', '.join(names.values())}, it has"
        chosen = st.multiselect(
            literal(label), list(names), [id for id in names if id in tagged], names.__getitem__, placeholder="None"
        )
    if copies > 1:
        st.caption(f"{copies:,} texts are the same as this one, and a change is for them all.")
    if _audit_answers(project_id, text):
        st.caption("This text is in the audit. A change here changes its answer there, and so precision and recall.")
    if st.button("Save", type="primary"):
        with showing_errors():
            answers = {id: id in chosen for id in names}
            outcome = correct_text(project_id, text, answers, amended.saw_suggestions if amended else True)
            on_save()
            st.toast(outcome)
            st.rerun()
