"""Making a label study, up to the moment when it opens."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from seedtopics.data.tables import SUFFIXES
from seedtopics.study.assignment import Dealer
from seedtopics.study.design import PASSAGES, SHOWN_TERMS, Design, StudyTopic
from seedtopics.study.files import parse_labels, parse_study_topics
from seedtopics.widgets.found_topics import choose_discovery
from seedtopics.widgets.layout import DISCOVER_PAGE, counted, showing_errors
from seedtopics.widgets.state import workspace
from seedtopics.workspace import studies
from seedtopics.workspace.discoveries import list_discoveries
from seedtopics.workspace.files import list_files
from seedtopics.workspace.schema import Project, Study, new_id

_SOURCES = ("Discover", "Files, from any tool")
_SHAPE = {
    "depth": ("Each method's top", 50),
    "questions": ("Topics in a survey", 50),
    "labels_a_question": ("Labels for a topic", 30),
}
_PASSAGES = [f"Passage {number + 1}" for number in range(PASSAGES)]
_COLUMNS = {
    "Ask": st.column_config.CheckboxColumn(width=66),
    "Terms": st.column_config.TextColumn(width=180, disabled=True),
    **dict.fromkeys(_PASSAGES, st.column_config.TextColumn(width=315)),
    "Subject": st.column_config.TextColumn(width=96, help="Optional. Surveys are balanced, and scored, by subject."),
}
_ROW_HEIGHT = 130
_ROWS_IN_VIEW = 20


def new_study_form(project: Project) -> None:
    name = st.text_input("Study name", "Topic names", max_chars=80, help="Raters see this name.", width=460)
    discoveries = list_discoveries(workspace(), project.id)
    if st.radio("Topics and labels from", _SOURCES, horizontal=True) == _SOURCES[1]:
        _from_files(project, name)
    elif discoveries:
        discovery = choose_discovery(discoveries)
        if st.button("Make a draft", type="primary"):
            with showing_errors():
                _create(project, name, studies.discovered_design(discovery))
    else:
        st.info("No topics have been found yet. Find some on the Discover page first, or bring files.")
        st.page_link(DISCOVER_PAGE, label="Go to Discover", icon=":material/arrow_back:")


def _from_files(project: Project, name: str) -> None:
    left, right = st.columns(2)
    topics = left.file_uploader("Topics: topic\\_id, terms; if you like, subject, passage1, passage2", SUFFIXES)
    labels = right.file_uploader("Labels: topic\\_id, rank, label, method; if you like, new", SUFFIXES)
    find_passages = bool(list_files(workspace(), project.id)) and st.checkbox(
        "Where a topic has no passages, take them from this project's texts", True
    )
    if st.button("Make a draft", type="primary", disabled=not (topics and labels)) and topics and labels:
        with showing_errors(), st.spinner("Reading…"):
            given = parse_study_topics(topics.getvalue(), topics.name), parse_labels(labels.getvalue(), labels.name)
            _create(project, name, studies.imported_design(workspace(), project.id, *given, find_passages))


def _create(project: Project, name: str, design: Design) -> None:
    st.query_params["study"] = str(studies.create_study(workspace(), project.id, name, design).id)
    st.rerun()


def edit_draft(study: Study) -> None:
    """Every change is saved at once."""
    design = study.design
    offered = list(dict.fromkeys(own.method for own in design.labels))
    st.multiselect("Methods to compare", offered, **_saved(study, "methods"))
    with st.container(horizontal=True):
        for name, (label, most) in _SHAPE.items():
            st.number_input(label, 1, most, width=170, **_saved(study, name))
    st.subheader("What raters will see", anchor=False)
    st.caption("Anybody with a link can read these terms and passages. Double-click a passage to change or clear it.")
    if (topics := _topic_editor(study)) != design.topics:
        design = studies.change_design(workspace(), study.id, topics=topics).design
    dealer = Dealer(design, {})
    size = f"{counted(len(design.asked_topics), 'topic')} with {counted(len(dealer.labels), 'different label')}"
    raters = counted(dealer.surveys_needed(), "rater")
    st.write(f"{size}. Two ratings of each take **{raters}**, or fewer who do several surveys.")
    has_passages = any(topic.passages for topic in design.asked_topics.values())
    is_read = not has_passages or st.checkbox(
        "I have read the passages, and raters may see them", key=f"read {study.id}"
    )
    if st.button("Open the study", type="primary", disabled=not is_read):
        with showing_errors():
            studies.open_study(workspace(), study.id)
            st.rerun()
    st.caption("Once it is open, none of this can change. Nobody sees it until you make a link.")


def _saved(study: Study, name: str) -> dict:
    key = f"{name} of study {study.id}"
    st.session_state[key] = getattr(study.design, name)

    def save() -> None:
        with showing_errors():
            studies.change_design(workspace(), study.id, **{name: st.session_state[key]})

    return {"key": key, "on_change": save}


def _topic_editor(study: Study) -> list[StudyTopic]:
    """The editor tracks edits against the frame that it was first given, so that frame must never change."""
    topics, store = study.design.topics, f"topics of study {study.id}"
    key, frame, shown = st.session_state.get(store, (None, None, None))
    # It starts afresh after a visit to another page, and after an edit in another tab.
    if shown != topics or key not in st.session_state:
        rows = [
            (own.included, ", ".join(own.top(SHOWN_TERMS)), *(own.passages + [""] * PASSAGES)[:PASSAGES], own.subject)
            for own in topics
        ]
        key, frame = f"editor {new_id()}", pd.DataFrame(rows, columns=list(_COLUMNS))
    height = min(len(topics), _ROWS_IN_VIEW) * _ROW_HEIGHT + 38
    edited = st.data_editor(
        frame, key=key, hide_index=True, column_config=_COLUMNS, row_height=_ROW_HEIGHT, height=height, placeholder=""
    )
    changed = [
        replace(own, included=bool(ask), subject=subject.strip(), passages=[p for p in passages if p.strip()])
        for own, (ask, _, *passages, subject) in zip(topics, edited.astype(object).fillna("").to_numpy(), strict=True)
    ]
    st.session_state[store] = key, frame, changed
    return changed
