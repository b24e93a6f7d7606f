"""The reasons inside a topic or a group, any of which can be made a topic."""

import html

import streamlit as st

from seedtopics.discovery.draft import Reason
from seedtopics.tables.cells import name_key
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.waiting import in_background
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.discoveries import add_reason
from seedtopics.workspace.jobs.reasons import reasons_in, reasons_request
from seedtopics.workspace.runs.results import RunResult


def reasons_inside(result: RunResult, topic_id: str) -> None:
    """Offer the reasons inside a topic and inside its group, and draw those that have been asked for."""
    codebook, project_id = result.tags.codebook, result.run.project_id
    column = codebook.ids.index(topic_id)
    groups = {f"all of {name}": each for name, each in codebook.groups.items() if column in each and len(each) > 1}
    wholes, key = {codebook.names[column]: [column], **groups}, f"reasons {project_id} {topic_id}"
    chosen = st.pills(
        "Find the reasons",
        list(wholes),
        format_func=lambda name: literal(f"Reasons in {name}"),
        key=key,
        wrap=True,
        label_visibility="collapsed",
    )
    if not chosen:
        return
    request = reasons_request(workspace(), result, wholes[chosen], result.base.members, chats=True)
    if answer := in_background(request, "Find the reasons", ""):
        if not (found := reasons_in(request, answer)):
            st.caption("Nothing more specific comes up often enough.")
            return
        taken = set(map(name_key, current_codebook(workspace(), project_id).codebook.names))
        for reason in found:
            _reason(project_id, reason, name_key(reason.topic.name) in taken)
        whole = counted(request.arguments["texts"], "text")
        st.caption(f"Unmeasured: rough counts among {whole}, from the sentences that earned the tag.")


def _reason(project_id: str, reason: Reason, is_taken: bool) -> None:
    topic = reason.topic
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.html(
            f'<p class="example"><b>{html.escape(topic.name)}</b>about {counted(reason.texts, "text")}</p>'
            f'<p class="example" dir="auto">“{html.escape(topic.examples[0])}”</p>'
        )
        label = "In your topics" if is_taken else "Make it a topic"
        if st.button(label, f"reason {topic.id}", type="tertiary", icon=":material/add:", disabled=is_taken):
            with showing_errors():
                add_reason(workspace(), project_id, topic)
                st.rerun()
