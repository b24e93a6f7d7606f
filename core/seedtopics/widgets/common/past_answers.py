"""The answers so far, the latest first, each with a button to amend it."""

import html
import math
from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from seedtopics.checks.answers import AUDIT, Check, about_topics, standing
from seedtopics.codebook.topics import Codebook
from seedtopics.text.markup import readable_line
from seedtopics.widgets.common.corrections import fix_tags
from seedtopics.widgets.common.layout import chip, counted
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.workspace.codebooks import current_codebook

_ROWS_A_PAGE, _SHOWN_CHARACTERS = 8, 300
_SUGGESTIONS = {True: "suggestions on show", False: "", None: "suggestions not recorded"}


def past_answers(
    project_id: str,
    checks: Sequence[Check],
    on_amend: Callable[[], None],
    topic_id: str | None = None,
    weights: Mapping[int, float] | None = None,
) -> None:
    """List the answers about one topic, or else the audit's, whose texts have these `weights` by key.

    Its buttons are plain ones, since those in a table's cells cannot be reached by keyboard.
    """
    box = st.expander("Past answers", key=f"past answers {project_id}", on_change="rerun")
    if not box.open:
        return
    codebook, colours = current_codebook(workspace(), project_id).codebook, topic_colours(project_id)
    given = [check for check in standing(checks) if topic_id or check.queue == AUDIT]
    listed = about_topics(given, [topic_id] if topic_id else codebook.ids)[::-1]
    with box:
        if not listed:
            st.caption("There are none yet.")
            return
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            words = st.text_input("Find", placeholder="Find a text", label_visibility="collapsed", width=280).casefold()
            listed = [check for check in listed if words in check.text.casefold()]
            pages = max(1, math.ceil(len(listed) / _ROWS_A_PAGE))
            if st.session_state.get(key := f"past answers page {topic_id} {words}", 1) > pages:
                st.session_state[key] = pages
            page = st.pagination(pages, key=key)
        if not listed:
            st.caption("No answered text has those words.")
        rows = st.container(key="list-answers", gap=None)
    for check in listed[(page - 1) * _ROWS_A_PAGE :][:_ROWS_A_PAGE]:
        with rows.container(horizontal=True, wrap=False, gap="xsmall"):
            st.html(_answer_html(check, codebook, colours, (weights or {}).get(check.key, 1)))
            # A key that names the answer keeps a click on it, however the list has moved meanwhile.
            amends = st.button("Amend", f"amend {check.key} {min(check.answers)}", type="tertiary")
        if amends:
            fix_tags(project_id, check.text, [id for id, yes in check.answers.items() if yes], check, on_amend)


def _answer_html(check: Check, codebook: Codebook, colours: Mapping[str, str], weight: float) -> str:
    asked, text = [topic for topic in codebook if topic.id in check.answers], readable_line(check.text)
    chips = " ".join(chip(topic.name, colours[topic.id]) for topic in asked if check.answers[topic.id])
    facts = ["In bulk" if check.in_bulk else "Spot check" if check.in_spot_check else check.queue.capitalize()]
    if check.queue == AUDIT:
        facts += [counted(len(asked), "topic"), _SUGGESTIONS[check.saw_suggestions]]
        facts += [f"counts as {weight:.1f}"] if round(weight, 1) != 1 else []
    shown = text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"
    return (
        f'<div class="listed"><p dir="auto">{html.escape(shown)}</p>'
        f"<div>{chips or ('No' if len(asked) == 1 else 'None of them')}<br>"
        f"<small>{' · '.join(filter(None, facts))}</small></div></div>"
    )
