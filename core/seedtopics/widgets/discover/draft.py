"""A drafted codebook: its topics are kept, renamed, merged or split, and then adopted. Each edit is saved at once."""

import html
from collections.abc import Callable
from itertools import groupby
from typing import Any

import streamlit as st

from seedtopics.codebook.topics import Codebook
from seedtopics.discovery.draft import Draft, DraftTopic
from seedtopics.plots.style import percent
from seedtopics.widgets.common.layout import TOPICS_PAGE, counted, literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.timing import go_to
from seedtopics.widgets.discover.found_topics import other_names
from seedtopics.workspace.codebooks import add_seeds, current_codebook
from seedtopics.workspace.discoveries import adopt_draft, codebook_id, edit_draft, to_adopt, unshared
from seedtopics.workspace.store.schema import Discovery


def drafted_codebook(discovery: Discovery, draft: Draft) -> None:
    codebook, labels = current_codebook(workspace(), discovery.project_id).codebook, discovery.labels
    with st.container(horizontal=True, vertical_alignment="center"):
        also = " and your own" if draft.covered else ""
        st.markdown(
            f"The {counted(len(draft.kept), 'ticked topic')}{also} leave about "
            f"**{draft.share_without_topic:.0%} of the texts without a topic**.",
            help=f"By a quick run on {counted(draft.texts, 'text')}, before your edits.",
            width="stretch",
        )
        waiting = to_adopt(discovery, codebook)
        label = f"Add {counted(len(waiting), 'topic')}, and go to Topics"
        adopts = st.button(label, type="primary", icon=":material/arrow_forward:", disabled=not waiting)
    with st.container():
        if adopts:
            with showing_errors():
                adopt_draft(workspace(), discovery)
                go_to(TOPICS_PAGE)
        st.caption(
            literal(" ".join([*discovery.found.notes, "Seeds, groups and descriptions can be edited on Topics."]))
        )
    for group, topics in groupby(draft.new, lambda topic: topic.group):
        with st.container(border=True, gap="small"):
            if group:
                st.subheader(literal(group), anchor=False)
            for topic in topics:
                with st.container(horizontal=True, wrap=False, key=f"drafted {discovery.id} {topic.id}"):
                    is_added = codebook_id(discovery, topic) in codebook.ids
                    _name(discovery, topic, is_added)
                    st.html(_about(topic, draft, "In your topics" if is_added else ""))
                    with st.popover(
                        "More", disabled=is_added, key=f"more {discovery.id} {topic.id}", on_change="rerun"
                    ) as box:
                        if box.open:
                            own = [label for label in labels if label.topic_id == topic.id]
                            other_names(own, f"names {discovery.id} {topic.id}", _renamer(discovery, topic))
                            _merge_or_split(discovery, draft, topic)
    _repeats(discovery, draft, codebook)


def _renamer(discovery: Discovery, topic: DraftTopic) -> Callable[[str], None]:
    def rename(name: str) -> None:
        edit_draft(workspace(), discovery, lambda draft: draft.renaming(topic.id, name))

    return rename


def _name(discovery: Discovery, topic: DraftTopic, is_added: bool) -> None:
    keep, name = (f"{part} {discovery.id} {topic.id}" for part in ("keep", "name"))
    st.session_state[keep], st.session_state[name] = topic.is_kept, topic.name

    def tick() -> None:
        edit_draft(workspace(), discovery, lambda draft: draft.keeping(topic.id, st.session_state[keep]))

    look: dict[str, Any] = {"label_visibility": "collapsed", "disabled": is_added}
    st.checkbox(literal(f"Keep {topic.name}"), key=keep, on_change=tick, **look)
    rename = _renamer(discovery, topic)
    st.text_input("Name", key=name, on_change=lambda: rename(st.session_state[name]), width=220, **look)


def _about(topic: DraftTopic, draft: Draft, status: str = "") -> str:
    size = f"{percent(len(topic.tagged) / draft.texts)} of texts" if topic.tagged else ""
    seeds = "".join(f'<span class="seed">{html.escape(seed)}</span>' for seed in topic.seeds)
    lines = [" · ".join(filter(None, [status, size, topic.description])), *(f"“{text}”" for text in topic.examples[:2])]
    return seeds + "".join(f'<p class="example">{html.escape(line)}</p>' for line in lines)


def _merge_or_split(discovery: Discovery, draft: Draft, topic: DraftTopic) -> None:
    key, others = f"{discovery.id} {topic.id}", {each.id: each.name for each in draft.new if each.id != topic.id}

    def button(label: str, chosen: object, edit: Callable[[Draft], Draft]) -> None:
        st.button(
            label, f"{label} {key}", on_click=edit_draft, args=[workspace(), discovery, edit], disabled=not chosen
        )

    with st.container(horizontal=True, vertical_alignment="bottom", width=440):
        other = st.selectbox("Take in another topic", list(others), None, others.__getitem__, key=f"other {key}")
        button("Merge", other, lambda draft: draft.merging(topic.id, other or ""))
    with st.container(horizontal=True, vertical_alignment="bottom", width=440):
        seeds = st.multiselect(
            "Seeds for a topic of their own", topic.seeds, key=f"split {key} {topic.seeds}", select_all=False
        )
        button("Split", seeds, lambda draft: draft.splitting(topic.id, seeds))


def _repeats(discovery: Discovery, draft: Draft, codebook: Codebook) -> None:
    names = codebook.names_by_id
    if repeats := [(topic, topic.joins) for topic in draft.topics if topic.joins and topic.joins in names]:
        st.subheader("Like topics that you have", anchor=False)
    for topic, id in repeats:
        seeds = unshared(topic.seeds, codebook)
        with st.container(horizontal=True, vertical_alignment="center"):
            brings = f", and would bring {', '.join(seeds)}" if seeds else ", and has no new seed"
            st.markdown(literal(f"“{topic.name}” would join “{names[id]}”{brings}."), width="stretch")
            given = [workspace(), discovery.project_id, id, seeds]
            st.button(
                "Add the seeds", f"join {discovery.id} {topic.id}", on_click=add_seeds, args=given, disabled=not seeds
            )
