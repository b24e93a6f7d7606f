"""Discovered topics, each with its terms, typical texts and ranked names."""

import html
from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from seedtopics.codebook.topics import Codebook
from seedtopics.discovery.draft import capitalised
from seedtopics.discovery.topics import LEAST_COHERENCE, FoundTopic, as_edited, topics_table
from seedtopics.naming.names import CHAT_METHOD, DEFAULT, TopicName, is_generated, names_table, top_names
from seedtopics.plots.style import percent
from seedtopics.tables.cells import name_key
from seedtopics.widgets.common.layout import (
    TOPICS_PAGE,
    counted,
    csv_downloads,
    download_button,
    literal,
    next_step,
    showing_errors,
)
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.discoveries import add_to_codebook, codebook_id, unshared
from seedtopics.workspace.store.schema import Discovery

_SHOWN_TERMS = 12
_OFFERED_NAMES = 6


def found_topics(discovery: Discovery) -> None:
    found, labels = discovery.found, discovery.labels
    codebook = current_codebook(workspace(), discovery.project_id).codebook
    kept, aside = found.kept, found.aside
    tried = ", ".join(f"{mean:.2f} with {count} topics" for count, mean in found.tried)
    meaning = "Coherence, from 0 to 1, is how well a topic's terms go together in the texts."
    st.caption(literal(" ".join([*found.notes, meaning])), help=f"Mean coherence: {tried}." if tried else None)
    for topic in kept:
        _card(discovery, topic, labels, codebook)
    if aside:
        st.subheader("Set aside", anchor=False)
        st.caption(
            f"Their terms seldom occur together: coherence (C\\_V) is under {LEAST_COHERENCE:.2f}. In short texts that "
            "also befalls words that stand in for each other, so read them before you pass them over."
        )
    for topic in aside:
        _card(discovery, topic, labels, codebook)


def found_files(discovery: Discovery) -> None:
    codebook, labels = current_codebook(workspace(), discovery.project_id).codebook, discovery.labels
    with st.container(horizontal=True, vertical_alignment="center"):
        if draft := discovery.found.draft:
            download_button("Codebook (CSV)", Codebook(topic.topic() for topic in draft.kept).to_csv(), "codebook.csv")
        csv_downloads(
            {"Topics": topics_table(*as_edited(discovery.found, top_names(labels))), "Labels": names_table(labels)}
        )
    if len(codebook) and not draft:
        next_step(TOPICS_PAGE, f"tag with {counted(len(codebook), 'topic')}")


def _card(discovery: Discovery, topic: FoundTopic, labels: list[TopicName], codebook: Codebook) -> None:
    topic_names, key = [label for label in labels if label.topic_id == topic.id], f"{discovery.id} {topic.id}"
    with st.container(border=True, key=f"found {key}", gap="xsmall"):
        left, right = st.columns([5, 3], gap="large")
        coherence = "unavailable" if topic.coherence is None else f"{topic.coherence:.2f}"
        terms = "".join(f'<span class="seed">{html.escape(term)}</span>' for term in topic.terms[:_SHOWN_TERMS])
        examples = "".join(f'<p class="example">“{html.escape(text)}”</p>' for text in topic.examples[:2])
        name = html.escape(top_names(topic_names).get(topic.id, ""))
        size = html.escape(percent(topic.size))
        left.html(
            f'<div class="found"><h3>{name}</h3><p class="example">The main topic of {size} of the texts · '
            f"coherence {coherence}</p><p>{terms}</p>{examples}</div>"
        )
        with right:
            _adding(discovery, topic, topic_names, codebook, key)
        box = st.expander("Names by method", key=f"methods {key}", on_change="rerun", type="compact")
        if box.open:
            box.dataframe(_by_method(topic_names), placeholder="")
            note = "These are phrases from the texts or the titles file, in the order of three rankers."
            if any(map(is_generated, topic_names)):
                note = "bart-tl and chat-model write names. A new one is in neither BART's training nor NETL's top ten."
            box.caption(note)


def _adding(discovery: Discovery, topic: FoundTopic, labels: list[TopicName], codebook: Codebook, key: str) -> None:
    if added := next((known for known in codebook if known.id == codebook_id(discovery, topic)), None):
        st.success(literal(f"In your topics as “{added.name}”."), icon=":material/check:")
        st.caption(literal(f"Seed words: {', '.join(added.seeds) or 'only its name'}"))
        return
    typed = f"name {key}"
    st.session_state.setdefault(typed, capitalised(top_names(labels).get(topic.id, "")))
    name = st.text_input("Name", key=typed, persist_state="session").strip()
    other_names(labels, f"names {key}", lambda chosen: st.session_state.update({typed: chosen}))
    is_taken = name_key(name) in map(name_key, codebook.names)
    if st.button("Add to my topics", f"add {key}", icon=":material/add:", disabled=is_taken or not name):
        with showing_errors():
            add_to_codebook(workspace(), discovery, topic, name)
            st.rerun()
    seeds = unshared(topic.distinctive, codebook)
    notes = ["You have a topic of this name; choose or type another."] if is_taken else []
    notes.append(f"Seed words: {', '.join(seeds) or 'none'}.")
    if shared := [term for term in topic.distinctive if term not in seeds]:
        notes.append(f"Left out, since your topics have them: {', '.join(shared)}.")
    st.caption(literal(" ".join(notes)))


def _by_method(labels: list[TopicName]) -> pd.DataFrame:
    columns: dict[str, dict[int, str]] = {}
    for label in labels:
        columns.setdefault(label.method, {})[label.rank] = f"{label.label} (new)" if label.new else label.label
    return pd.DataFrame(columns)


def other_names(labels: Sequence[TopicName], key: str, choose: Callable[[str], None]) -> None:
    """Offer the default ranker's best names, and its best of each BART-TL model's, and a chat model's."""
    offered: dict[str, str] = {}
    for label in labels:
        if label.method.endswith((DEFAULT, CHAT_METHOD)) and label.rank <= _OFFERED_NAMES:
            offered.setdefault(capitalised(label.label), " (generated)" if is_generated(label) else "")

    def chosen() -> None:
        if name := st.session_state[key]:
            st.session_state[key] = None
            choose(name)

    if len(offered) > 1:
        shown = {name: literal(name + aside) for name, aside in offered.items()}
        st.pills("Other names", list(shown), format_func=shown.__getitem__, key=key, on_change=chosen, wrap=True)
