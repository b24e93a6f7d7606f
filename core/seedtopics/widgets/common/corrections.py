"""Correcting a text's topics while browsing, and amending past answers."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from seedtopics.checks.answers import AUDIT, TEACHING, Check, about_topics, in_queue, standing
from seedtopics.plots.style import NO_TOPIC_COLOUR
from seedtopics.text.corpus import text_key
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.workspace.checks import add_check, list_checks
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.runs.results import RunResult

_SUGGESTIONS = {True: "On show", False: "Hidden", None: "Not recorded"}
_SHOWN_CHARACTERS = 300
_NO, _NONE = "No", "None of them"


def correct_text(project_id: str, text: str, answers: Mapping[str, bool], saw_suggestions: bool | None = True) -> str:
    """Save the answers, and say what becomes of them."""
    audited = _audit_answers(project_id, text)
    add_check(workspace(), project_id, Check(text, answers, TEACHING, saw_suggestions))
    if any(audited.get(id, yes) != yes for id, yes in answers.items()):
        marked = ", and is marked as given with suggestions on show" if saw_suggestions else ""
        return f"Saved. This text is in the audit, whose answer has changed too{marked}."
    return "Saved. Counts and downloads have it once you teach on Teach."


def _audit_answers(project_id: str, text: str) -> Mapping[str, bool]:
    key = text_key(text)
    audit = in_queue((check for check in list_checks(workspace(), project_id) if check.key == key), AUDIT)
    return audit[0].answers if audit else {}


@st.dialog("Correct this text's topics", width="medium")
def fix_tags(project_id: str, text: str, tagged: Collection[str], amended: Check | None = None) -> None:
    """Ask which topics a text has: of all, or only of those in a check that is `amended`."""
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
    if _audit_answers(project_id, text):
        st.caption("This text is in the audit. A change here changes its answer there, and so precision and recall.")
    if st.button("Save", type="primary"):
        with showing_errors():
            answers = {id: id in chosen for id in names}
            st.toast(correct_text(project_id, text, answers, amended.saw_suggestions if amended else True))
            st.rerun()


def past_answers(result: RunResult, checks: list[Check], topic_id: str | None = None) -> None:
    """List the answers so far about every topic, or one, each with a button to amend it."""
    project_id = result.run.project_id
    box = st.expander("Past answers", key=f"past answers {project_id}", on_change="rerun")
    if not box.open:
        return
    codebook, colours = current_codebook(workspace(), project_id).codebook, topic_colours(project_id)
    listed = about_topics(standing(checks), [topic_id] if topic_id else codebook.ids)[::-1]
    weights = result.audit_truth(checks).weight_by_key

    def row(check: Check) -> dict[str, object]:
        asked = [topic for topic in codebook if topic.id in check.answers]
        return {
            "Amend": "Amend",
            "Text": check.text[:_SHOWN_CHARACTERS],
            "Answer": [t.name for t in asked if check.answers[t.id]] or [_NO if len(asked) == 1 else _NONE],
            "Asked about": asked[0].name if len(asked) == 1 else counted(len(asked), "topic"),
            "For": "Teaching, in bulk" if check.in_bulk else check.queue.capitalize(),
            "Suggestions": _SUGGESTIONS[check.saw_suggestions],
            "Counts as": weights.get(check.key) if check.queue == AUDIT else None,
        }

    if not listed:
        box.caption("There are none yet.")
        return
    config = st.column_config
    chips = dict.fromkeys((_NO, _NONE), NO_TOPIC_COLOUR) | {topic.name: colours[topic.id] for topic in codebook}
    columns: dict[str, Any] = {
        "Amend": config.ButtonColumn("", width=70, type="tertiary", key="amend"),
        "Text": config.TextColumn(width=330),
        "Answer": config.MultiselectColumn(width=170, options=list(chips), color=list(chips.values())),
        "Counts as": config.NumberColumn(format="%.1f", help="An audited text that is in several rows weighs more."),
    }
    with box.container(key="past-answers"):
        st.dataframe(pd.DataFrame(map(row, listed)), hide_index=True, column_config=columns, placeholder="")
    if click := st.session_state.get("amend"):
        check = listed[click.row]
        fix_tags(project_id, check.text, [id for id, yes in check.answers.items() if yes], check)
