"""One question at a time. The browser holds the next ones, so it never waits for the server."""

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
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.workspace.checks import add_check, take_back
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.rounds import open_round
from seedtopics.workspace.store.database import Workspace

HELD_QUESTIONS = 40
_COMPONENT = "review_card"
# On each side of the deciding sentence.
_MOST_CHARACTERS = 3000


@dataclass
class CardLog:
    """What this tab's card was asked and has answered.

    `texts` has each question's project, text, and the marks of the run's files.
    """

    texts: dict[str, tuple[str, str, list[str]]] = field(default_factory=dict)
    saved: dict[str, int] = field(default_factory=dict)

    @classmethod
    def with_new_answers(cls) -> "CardLog":
        log = st.session_state.setdefault("review log", cls())
        with showing_errors():
            Inbox.of(_COMPONENT).open(partial(log._save, workspace()))
        return log

    def _save(self, store: Workspace, message: dict[str, Any]) -> None:
        if (action := message["action"]) == "undo":
            if message["of"] in self.saved:
                take_back(store, [self.saved.pop(message["of"])])
        elif message["question"] in self.texts:
            (project_id, text, file_marks), topic_id = self.texts[message["question"]], message["topic"]
            answers, skipped = ({}, topic_id) if action == "skip" else ({topic_id: action == "yes"}, None)
            frame = None if message["teaches"] else file_marks
            check = Check(text, answers, TEACHING, saw_suggestions=True, skipped_topic=skipped, drawn_from=frame)
            self.saved[message["stamp"]] = add_check(store, project_id, check)
            if message["teaches"]:
                open_round(store, project_id, topic_id)


def review_card(
    log: CardLog, result: RunResult, column: int, rows: Sequence[int], teaches: bool, progress: tuple[int, int]
) -> None:
    """Draw the questions about these rows. `progress` is how many of how many are answered."""
    project_id, topic = result.run.project_id, result.tags.codebook.topics[column]
    questions = []
    for row in rows:
        id, text = f"{project_id} {result.tags.keys[row]}", readable_line(result.texts[row])
        log.texts[id] = project_id, result.texts[row], result.file_marks
        evidence = result.tags.best_sentence(row, column)
        before, marked, after = excerpt(text, evidence, _MOST_CHARACTERS, _MOST_CHARACTERS)
        context = result.context(row)
        questions.append({"id": id, "before": before, "marked": marked, "after": after, "context": context})
    about = topic.description or (f"Seed words: {', '.join(topic.seeds)}" if topic.seeds else "")
    Inbox.of(_COMPONENT).mount(
        {
            "topic": {
                "id": topic.id,
                "name": topic.name,
                "about": about,
                "colour": topic_colours(project_id)[topic.id],
            },
            "subject": f"{project_id} {topic.id} {teaches}",
            "teaches": teaches,
            "questions": questions,
            "progress": progress,
        }
    )
