"""Example texts from a run, with the evidence marked."""

import numpy as np
import streamlit as st

from seedtopics.analysis.changes import TopicChange
from seedtopics.checks.answers import Check
from seedtopics.codebook.no_topic import no_topic_label
from seedtopics.widgets.common.corrections import fix_tags
from seedtopics.widgets.common.quotes import quote
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.views.check_queue import answers_about

_SHOWN = 20


def example_texts(result: RunResult, changes: list[TopicChange], colours: dict[str, str]) -> None:
    codebook = result.tags.codebook
    names = {**dict(zip(codebook.ids, codebook.names, strict=True)), "": no_topic_label(codebook.names)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topic_id = st.selectbox(
            "Example texts", list(names), format_func=names.__getitem__, key=f"examples {result.run.project_id}"
        )
        if topic_id:
            column = codebook.ids.index(topic_id)
            selections = _selections(result, column, next((c for c in changes if c.topic.id == topic_id), None))
            rows = selections[st.selectbox("Which", list(selections), width=170)]
        else:
            column, rows = None, np.flatnonzero(result.without_topic)
    with st.container(height=min(max(320, 38 * len(codebook) - 20), 720), border=False, gap="xsmall"):
        if len(rows):
            checks = list_checks(workspace(), result.run.project_id)
            for row in rows[:_SHOWN]:
                _example(result, int(row), column, colours, checks)
        else:
            st.caption("There are none.")


def _selections(result: RunResult, column: int, change: TopicChange | None) -> dict[str, np.ndarray]:
    ranked = np.argsort(-result.tags.scores[:, column], kind="stable")
    tagged = result.tags.tagged[ranked, column]
    selections = {
        # A fair sample comes first: the surest texts flatter any tagger.
        "A random few": np.random.default_rng(0).permutation(np.flatnonzero(result.tags.tagged[:, column])),
        "Surest": ranked[tagged],
        "Only just tagged": ranked[tagged][::-1],
        "Nearly tagged": ranked[~tagged & (result.tags.best_sentences[ranked, column] >= 0)],
    }
    return selections | ({"Gained": change.gained, "Lost": change.lost} if change else {})


def _example(result: RunResult, row: int, column: int | None, colours: dict[str, str], checks: list[Check]) -> None:
    tags = result.tags
    answers = answers_about(checks, int(tags.keys[row]))
    topics = [topic for topic, has in zip(tags.codebook, tags.tagged[row], strict=True) if answers.get(topic.id, has)]
    details = ["checked"] if answers else []
    details += [] if column is None else [f"score {tags.scores[row, column]:.2f}"]
    details += filter(None, [result.context(row)])
    text, action = st.columns([7, 1], gap="xsmall")
    text.html(quote(result, row, column, colours, topics, details))
    if action.button("Fix", type="tertiary", icon=":material/edit:", key=f"fix {row}"):
        known = [id for id, yes in answers.items() if yes and id not in tags.codebook.ids]
        fix_tags(result.run.project_id, result.texts[row], [*(topic.id for topic in topics), *known])
