"""One text with its topics as toggles."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import streamlit as st

from seedtopics.checks.answers import AUDIT, Check, in_queue
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.text.markup import readable_line
from seedtopics.widgets.common.components import component
from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.workspace.checks import add_check, take_back
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.views.check_queue import answers_about, next_row


@dataclass
class _CardLog:
    """This tab's answers in one queue, by id. Undo takes back no others."""

    given: dict[int, Check] = field(default_factory=dict)
    undone: Check | None = None
    turns: int = 0

    def undo(self) -> None:
        if self.given:
            with showing_errors():
                take_back(workspace(), [max(self.given)])
                self.undone = self.given.popitem()[1]


def check_card(result: RunResult, codebook: Codebook, checks: list[Check], queue: str, suggest: bool) -> None:
    project_id, tags = result.run.project_id, result.tags
    log: _CardLog = st.session_state.setdefault(f"log {project_id} {queue}", _CardLog())
    undone = log.undone
    again = np.flatnonzero(tags.keys == undone.key) if undone else np.empty(0)
    row = int(again[0]) if len(again) else next_row(result, checks, queue, codebook.ids)
    if row is None:
        st.success("Every text in this queue is checked or skipped.")
        st.button("Undo", on_click=log.undo, disabled=not log.given)
        return

    text, key, colours = result.texts[row], int(tags.keys[row]), topic_colours(project_id)
    columns = {id: column for column, id in enumerate(tags.codebook.ids) if suggest and tags.predicted[row, column]}
    evidence = {topic: tags.best_sentence(row, columns[topic.id]) for topic in codebook if topic.id in columns}
    # Teaching's answers were given beside the tagger's guesses, so the audit starts without them.
    earlier = in_queue((check for check in checks if check.key == key), AUDIT) if queue == AUDIT else checks
    on = dict.fromkeys(columns, True) | answers_about([*earlier, undone] if undone else earlier, key)
    turn = f"{queue} {row} {log.turns}"

    def on_answer() -> None:
        answer = st.session_state["card"]["answer"]
        log.turns += 1
        if not answer or answer["turn"] != turn:
            return
        if answer["action"] == "undo":
            log.undo()
            return
        answers, frame = answer["answers"] if answer["action"] == "save" else {}, result.file_marks
        check = Check(text, answers, queue, answer["saw_suggestions"], drawn_from=frame if queue == AUDIT else None)
        with showing_errors():
            log.given[add_check(workspace(), project_id, check)], log.undone = check, None

    data = {
        "turn": turn,
        "suggests": suggest or bool(undone and undone.key == key and undone.saw_suggestions),
        "pieces": _pieces(readable_line(text), evidence, colours),
        "context": result.context(row),
        "topics": [
            {"id": t.id, "name": t.name, "group": t.group, "about": t.description, "colour": colours[t.id]}
            | {"on": on.get(t.id, False)}
            for t in codebook
        ],
        "can_undo": bool(log.given),
    }
    component("check_card")(key="card", data=data, on_answer_change=on_answer)


def _pieces(text: str, evidence: Mapping[Topic, str], colours: Mapping[str, str]) -> list[dict[str, str]]:
    """Cut the text where evidence begins and ends. A sentence that earned several tags has the first one's colour."""
    spans = {topic: (text.find(sentence), len(sentence)) for topic, sentence in evidence.items() if sentence in text}
    cuts = sorted({0, len(text), *(cut for start, length in spans.values() for cut in (start, start + length))})
    pieces = []
    for start, end in pairwise(cuts):
        topics = [topic for topic, (first, length) in spans.items() if first <= start < first + length]
        colour, names = colours[topics[0].id] if topics else "", ", ".join(topic.name for topic in topics)
        pieces.append({"text": text[start:end], "colour": colour, "names": names})
    return pieces
