"""One text with its topics as toggles. The card itself is in assets/check_card/."""

from collections.abc import Callable, Mapping
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import streamlit as st

from seedtopics.checks.answers import Check
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.folders import web_folder
from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.workspace.checks import add_check, can_undo, undo_check
from seedtopics.workspace.store.schema import DataFile
from seedtopics.workspace.views.check_queue import answers_about, next_row
from seedtopics.workspace.views.results import RunResult

# Without S and U, which skip and undo, and C and R, which Streamlit takes.
_SHORTCUTS = "1234567890abdefghijklmnopqtvwxyz"


def check_card(
    result: RunResult, files: list[DataFile], codebook: Codebook, checks: list[Check], queue: str, suggest: bool
) -> None:
    project_id, tags = result.run.project_id, result.tags
    undone: Check | None = st.session_state.get(_undone_key(project_id, queue))
    again = np.flatnonzero(tags.keys == undone.key) if undone else np.empty(0)
    row = int(again[0]) if len(again) else next_row(result, checks, queue, codebook.ids)
    if row is None:
        st.success("Every text in this queue is checked or skipped.")
        st.button(
            "Undo", on_click=_undo, args=[project_id, queue], disabled=not can_undo(workspace(), project_id, queue)
        )
        return

    text, colours = result.texts[row], topic_colours(project_id)
    columns = {id: column for column, id in enumerate(tags.codebook.ids) if suggest and tags.predicted[row, column]}
    evidence = {topic: tags.best_sentence(row, columns[topic.id]) for topic in codebook if topic.id in columns}
    on = dict.fromkeys(columns, True) | answers_about([*checks, undone] if undone else checks, int(tags.keys[row]))
    turn = f"{queue} {row} {st.session_state.setdefault('turns', 0)}"

    def on_answer() -> None:
        answer = st.session_state["card"]["answer"]
        st.session_state["turns"] += 1
        if not answer or answer["turn"] != turn:
            return
        if answer["action"] == "undo":
            _undo(project_id, queue)
            return
        with showing_errors():
            add_check(
                workspace(), project_id, Check(text, answer["answers"] if answer["action"] == "save" else {}, queue)
            )
            st.session_state.pop(_undone_key(project_id, queue), None)

    data = {
        "turn": turn,
        "pieces": _pieces(" ".join(text.split()), evidence, colours),
        "context": " · ".join(f"{name}: {value}" for name, value in result.context(row, files).items()),
        "topics": [
            {"id": t.id, "name": t.name, "colour": colours[t.id], "on": on.get(t.id, False), "shortcut": shortcut}
            for t, shortcut in zip_longest(codebook, _SHORTCUTS[: len(codebook)])
        ],
        "can_undo": can_undo(workspace(), project_id, queue),
    }
    _component()(key="card", data=data, on_answer_change=on_answer)


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    markup, css, js = (
        (web_folder() / "assets" / "check_card" / f"card.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    return st.components.v2.component("check_card", html=markup, css=css, js=js)


def _undone_key(project_id: str, queue: str) -> str:
    return f"undone {project_id} {queue}"


def _undo(project_id: str, queue: str) -> None:
    with showing_errors():
        st.session_state[_undone_key(project_id, queue)] = undo_check(workspace(), project_id, queue)


def _pieces(text: str, evidence: Mapping[Topic, str], colours: Mapping[str, str]) -> list[dict[str, str]]:
    """The text, cut where evidence begins and ends. A sentence that earned several tags has the first one's colour."""
    spans = {topic: (text.find(sentence), len(sentence)) for topic, sentence in evidence.items() if sentence in text}
    cuts = sorted({0, len(text), *(cut for start, length in spans.values() for cut in (start, start + length))})
    pieces = []
    for start, end in pairwise(cuts):
        topics = [topic for topic, (first, length) in spans.items() if first <= start < first + length]
        colour, names = colours[topics[0].id] if topics else "", ", ".join(topic.name for topic in topics)
        pieces.append({"text": text[start:end], "colour": colour, "names": names})
    return pieces
