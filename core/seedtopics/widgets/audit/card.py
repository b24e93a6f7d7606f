"""The card on which a random text's topics are switched on."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import streamlit as st

from seedtopics.checks.answers import AUDIT, Check, in_queue
from seedtopics.codebook.topics import Topic
from seedtopics.text.markup import readable_line
from seedtopics.widgets.common.components import component
from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.workspace.checks import add_check, take_back
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.views.audit import answers_about, next_row

_KEY = "card"


@dataclass
class AuditCard:
    """This tab's answers by id, of which Undo takes back the last. `turn` changes with each step."""

    given: dict[int, Check] = field(default_factory=dict)
    undone: Check | None = None
    turn: str = field(default_factory=secrets.token_hex)

    @classmethod
    def of(cls, project_id: str) -> "AuditCard":
        return st.session_state.setdefault(f"audit card {project_id}", cls())

    def end_undo(self) -> None:
        """Turn Undo off, after a step that it could not take back."""
        self.given.clear()

    def ask(self, result: RunResult, topics: Sequence[Topic], checks: list[Check], suggest: bool) -> None:
        """Draw the next text, with these topics to switch on."""
        tags, undone = result.tags, self.undone
        again = np.flatnonzero(tags.keys == undone.key) if undone else np.empty(0)
        row = int(again[0]) if len(again) else next_row(result, checks, [topic.id for topic in topics])
        if row is None:
            st.success("Every text is audited or skipped.")
            st.button("Undo", on_click=self._undo, disabled=not self.given)
            return

        key, colours = int(tags.keys[row]), topic_colours(result.run.project_id)
        columns = {id: c for c, id in enumerate(tags.codebook.ids) if suggest and tags.predicted[row, c]}
        evidence = {topic: tags.best_sentence(row, columns[topic.id]) for topic in topics if topic.id in columns}
        # Teaching's answers were given beside the tagger's guesses, so the audit starts without them.
        earlier = in_queue((check for check in checks if check.key == key), AUDIT)
        on = dict.fromkeys(columns, True) | answers_about([*earlier, undone] if undone else earlier, key)
        data = {
            "turn": f"{self.turn} {row}",
            # A browser's numbers are too short for it.
            "key": str(key),
            "suggests": suggest or bool(undone and undone.key == key and undone.saw_suggestions),
            "pieces": _pieces(readable_line(result.texts[row]), evidence, colours),
            "context": result.context(row),
            "topics": [
                {"id": t.id, "name": t.name, "group": t.group, "about": t.description, "colour": colours[t.id]}
                | {"on": on.get(t.id, False)}
                for t in topics
            ],
            "can_undo": bool(self.given),
        }
        component("audit_card")(
            key=_KEY, data=data, on_answer_change=lambda: self._take(result, st.session_state[_KEY]["answer"])
        )

    def _take(self, result: RunResult, answer: dict[str, Any] | None) -> None:
        """Carry out what the card has sent, once."""
        if not answer or not answer["turn"].startswith(self.turn):
            return
        self.turn = secrets.token_hex()
        with showing_errors():
            if answer["action"] == "undo":
                self._undo()
            elif len(rows := np.flatnonzero(result.tags.keys == int(answer["key"]))):
                answers = answer["answers"] if answer["action"] == "save" else {}
                saw, text = answer["saw_suggestions"], result.texts[rows[0]]
                check = Check(text, answers, AUDIT, saw, drawn_from=result.file_marks)
                self.given[add_check(workspace(), result.run.project_id, check)], self.undone = check, None

    def _undo(self) -> None:
        if self.given:
            take_back(workspace(), [max(self.given)])
            self.undone = self.given.popitem()[1]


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
