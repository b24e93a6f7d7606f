"""The card that asks yes or no about one topic, for a round on Teach and for a spot check on Audit."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from seedtopics.checks.answers import TEACHING, Check
from seedtopics.text.markup import readable_line
from seedtopics.widgets.common.components import Inbox
from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.quotes import excerpt
from seedtopics.widgets.common.settings import remembered, set_remembered
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.workspace.checks import add_check, take_back
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.rounds import open_round
from seedtopics.workspace.store.database import Workspace

_COMPONENT = "question_card"


def choose_topic(result: RunResult, preference: str, first_choice: int) -> int:
    """Draw the list of topics and return the chosen column. The address may name one."""
    codebook, project = result.tags.codebook, get_project(workspace(), result.run.project_id)
    names = codebook.names_by_id
    # Taken out of the address, so that it does not overrule the next choice.
    if (linked := st.query_params.pop("topic", None)) in names:
        set_remembered(project, preference, linked)
    elif linked:
        st.toast("The link names a topic that the last run does not have.")
    if st.session_state[remembered(project, preference, None, names)["key"]] is None:
        set_remembered(project, preference, codebook.ids[first_choice])
    kept = remembered(project, preference, None)
    return codebook.ids.index(st.selectbox("Topic", list(names), format_func=names.__getitem__, width=280, **kept))


@dataclass
class QuestionCard:
    """What this tab's card was asked and has answered.

    `texts` has each question's project, text, and the marks of the run's files, and `saved` each answer's check by its
    stamp. The card forgets what Undo could take back when `history` changes, as it does after a restart.
    """

    texts: dict[str, tuple[str, str, list[str]]] = field(default_factory=dict)
    saved: dict[str, int] = field(default_factory=dict)
    history: str = field(default_factory=secrets.token_hex)

    @classmethod
    def with_new_answers(cls) -> "QuestionCard":
        card = st.session_state.setdefault("question card", cls())
        with showing_errors():
            Inbox.of(_COMPONENT).open(partial(card._save, workspace()))
        return card

    def end_undo(self) -> None:
        """Turn Undo off, after a step that it could not take back."""
        self.history = secrets.token_hex()

    def _save(self, store: Workspace, message: dict[str, Any]) -> None:
        if (action := message["action"]) == "undo":
            if id := self.saved.pop(message["of"], None):
                take_back(store, [id])
        elif message["question"] in self.texts:
            (project_id, text, file_marks), topic_id = self.texts[message["question"]], message["topic"]
            answers, skipped = ({}, topic_id) if action == "skip" else ({topic_id: action == "yes"}, None)
            frame = None if message["teaches"] else file_marks
            check = Check(text, answers, TEACHING, saw_suggestions=True, skipped_topic=skipped, drawn_from=frame)
            self.saved[message["stamp"]] = add_check(store, project_id, check)
            if message["teaches"]:
                open_round(store, project_id, topic_id)

    def ask(
        self, result: RunResult, column: int, rows: Sequence[int], progress: tuple[int, int], teaches: bool
    ) -> None:
        """Draw the questions about these rows. `progress` is how many of how many are answered.

        One is asked at a time. The browser holds the next ones, so it never waits for the server.
        """
        project_id, topic = result.run.project_id, result.tags.codebook.topics[column]
        questions, is_first = [], not self.texts
        for row in rows:
            id, text = f"{project_id} {result.tags.keys[row]}", readable_line(result.texts[row])
            self.texts[id] = project_id, result.texts[row], result.file_marks
            before, marked, after = excerpt(text, result.tags.best_sentence(row, column), len(text), len(text))
            context = result.context(row)
            questions.append({"id": id, "before": before, "marked": marked, "after": after, "context": context})
        about = topic.description or (f"Seed words: {', '.join(topic.seeds)}" if topic.seeds else "")
        colour = topic_colours(project_id)[topic.id]
        Inbox.of(_COMPONENT).mount(
            {
                "topic": {"id": topic.id, "name": topic.name, "about": about, "colour": colour},
                "subject": f"{project_id} {topic.id} {teaches}",
                "teaches": teaches,
                "questions": questions,
                "progress": progress,
                "history": self.history,
            }
        )
        # After a restart, what the card had sent can be read only once it is drawn.
        if is_first and questions and (st.session_state.get(_COMPONENT) or {}).get("messages"):
            st.rerun()
