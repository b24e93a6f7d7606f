"""Choosing among a project's label studies, and making one, up to the moment when it opens."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from seedtopics.naming.topic_terms import SHOWN_TERMS
from seedtopics.study.assignment import Dealer
from seedtopics.study.design import PASSAGES, Design, StudyTopic, rated_as
from seedtopics.study.files import parse_names, parse_study_topics
from seedtopics.widgets.common.discoveries import choose_discovery
from seedtopics.widgets.common.layout import DISCOVER_PAGE, counted, end_page, literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.uploads import upload_table
from seedtopics.workspace.discoveries import list_discoveries
from seedtopics.workspace.files import list_files
from seedtopics.workspace.label_studies import studies
from seedtopics.workspace.label_studies.studies import delete_study
from seedtopics.workspace.projects import remember
from seedtopics.workspace.store.schema import Project, Study, new_id

_SOURCES = ("Discover", "Files, from any tool")
_METHODS = (
    "default is what Discover shows first, netl ranks the same names by their letters, and bart-tl and chat-model "
    "write their own."
)
_SHAPE = {
    "depth": ("Labels from a method", 50),
    "questions": ("Topics in a survey", 50),
    "labels_a_question": ("Labels for a topic", 30),
}
_PASSAGES = [f"Passage {number + 1}" for number in range(PASSAGES)]
_COLUMNS = {
    "Ask": st.column_config.CheckboxColumn(width=66),
    "Terms": st.column_config.TextColumn(width=150, disabled=True),
    **dict.fromkeys(_PASSAGES, st.column_config.TextColumn(width=258)),
    "Subject": st.column_config.TextColumn(width=88, help="Optional. Surveys are balanced, and scored, by subject."),
}
_ROW_HEIGHT = 160
_ROWS_IN_VIEW = 20
_TERMS_IN_A_NAME = 5


def choose_study(project: Project, known: list[Study]) -> Study:
    """Return the study that the analyst picks. `known` has the latest first."""
    names = {str(study.id): f"{len(known) - place}. {study.name} ({study.state})" for place, study in enumerate(known)}
    key, own, last = f"study {project.id}", _shown_study_key(project.id), project.preferences.get("study")
    # Another must never stand in unasked: the click that is on its way was meant for this one.
    if st.session_state.setdefault(own, last if last in names else next(iter(names))) not in names:
        st.warning("This study has been deleted.")
        st.button("Go on without it", type="primary", on_click=st.session_state.pop, args=[own])
        end_page()
    st.session_state[key] = st.session_state[own]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Study",
            names,
            format_func=names.__getitem__,
            key=key,
            on_change=lambda: _show_study(project, st.session_state[key]),
            width=460,
        )
        study = known[list(names).index(chosen)]
        if st.button("New study", icon=":material/add:", type="tertiary"):
            st.dialog("New study", width="large")(new_study_form)(project)
        if st.button("Delete study", icon=":material/delete:", type="tertiary"):
            _delete(study)
    return study


@st.dialog("Delete study")
def _delete(study: Study) -> None:
    st.markdown(literal(f"This removes “{study.name}” with its links and all its ratings, for good."))
    if st.button("Delete for good", type="primary"):
        delete_study(workspace(), study.id)
        del st.session_state[_shown_study_key(study.project_id)]
        st.rerun()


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
    with left:
        topics = upload_table("Topics: topic\\_id, terms; if you like, subject, passage1, passage2", "study topics")
    with right:
        labels = upload_table("Labels: topic\\_id, rank, label, method; if you like, new", "study labels")
    find_passages = bool(list_files(workspace(), project.id)) and st.checkbox(
        "Where a topic has no passages, take them from this project's texts", True
    )
    if st.button("Make a draft", type="primary", disabled=not (topics and labels)) and topics and labels:
        with showing_errors(), st.spinner("Reading…"):
            given = parse_study_topics(*topics), parse_names(*labels)
            _create(project, name, studies.imported_design(workspace(), project.id, *given, find_passages))


def _create(project: Project, name: str, design: Design) -> None:
    _show_study(project, str(studies.create_study(workspace(), project.id, name, design).id))
    st.rerun()


def _show_study(project: Project, study_id: str) -> None:
    """Show a study in this tab, and in those that are opened later."""
    st.session_state[_shown_study_key(project.id)] = study_id
    remember(workspace(), project.id, study=study_id)


def _shown_study_key(project_id: str) -> str:
    return f"shown study {project_id}"


def edit_draft(study: Study) -> None:
    """Draw a draft study's settings and topics. Every change is saved at once."""
    design = study.design
    offered = list(dict.fromkeys(name.method for name in design.labels))
    st.multiselect("Methods to compare", offered, help=_METHODS, **_saved(study, "methods"))
    with st.container(horizontal=True):
        for name, (label, most) in _SHAPE.items():
            st.number_input(label, 1, most, width=170, **_saved(study, name))
    st.subheader("What raters will see", anchor=False)
    st.caption("Anybody with a link can read these terms and passages. Double-click a passage to change or clear it.")
    if (topics := _topic_editor(study)) != design.topics:
        design = studies.change_design(workspace(), study.id, topics=topics).design
    _names(study, design)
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


def _names(study: Study, design: Design) -> None:
    topics = {
        topic.id: f"{topic.id}: {', '.join(topic.top(_TERMS_IN_A_NAME))}" for topic in design.topics if topic.included
    }
    with st.expander("The names to be rated, and your own", key=f"names {study.id}"):
        if id := st.selectbox("Topic", list(topics), format_func=topics.__getitem__, width=460):
            labels = {rated_as(name.label): name.label for name in design.asked_labels if name.topic_id == id}
            st.text(" · ".join(labels.values()))
            for label in studies.own_labels(design, id):
                _own_name(study, id, label)
            with st.form("own name", clear_on_submit=True, border=False, width=460):
                label = st.text_input("A name of your own for this topic", max_chars=100)
                if st.form_submit_button("Add it") and label.strip():
                    studies.change_own_label(workspace(), study.id, id, None, label)
                    st.rerun()
    if unasked := [name for id, name in topics.items() if id not in design.asked_topics]:
        st.caption(literal(f"Left out for having no label: {'; '.join(unasked)}."))


def _own_name(study: Study, topic_id: str, label: str) -> None:
    key = f"own name {study.id} {topic_id!r} {label}"

    def save(new: str | None = None) -> None:
        typed = st.session_state[key] if new is None else new
        with showing_errors():
            studies.change_own_label(workspace(), study.id, topic_id, label, typed)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.text_input("Your name for it", label, key=key, on_change=save, label_visibility="collapsed", width=460)
        st.button("Remove", f"remove {key}", on_click=save, args=[""], type="tertiary", icon=":material/delete:")


def _saved(study: Study, name: str) -> dict:
    key = f"{name} of study {study.id}"
    st.session_state[key] = getattr(study.design, name)

    def save() -> None:
        with showing_errors():
            studies.change_design(workspace(), study.id, **{name: st.session_state[key]})

    return {"key": key, "on_change": save}


def _topic_editor(study: Study) -> list[StudyTopic]:
    """Return the topics as edited. The editor tracks edits against its first frame, which must never change."""
    topics, store = study.design.topics, f"topics of study {study.id}"
    key, frame, shown = st.session_state.get(store, (None, None, None))
    # It starts afresh after a visit to another page, and after an edit in another tab.
    if shown != topics or key not in st.session_state:
        rows = [
            (topic.included, ", ".join(topic.top(SHOWN_TERMS)), *topic.passage_cells, topic.subject) for topic in topics
        ]
        key, frame = f"editor {new_id()}", pd.DataFrame(rows, columns=list(_COLUMNS))
    height = min(len(topics), _ROWS_IN_VIEW) * _ROW_HEIGHT + 38
    edited = st.data_editor(
        frame, key=key, hide_index=True, column_config=_COLUMNS, row_height=_ROW_HEIGHT, height=height, placeholder=""
    )
    changed = [
        replace(topic, included=bool(ask), subject=subject.strip(), passages=[p for p in passages if p.strip()])
        for topic, (ask, _, *passages, subject) in zip(topics, edited.astype(object).fillna("").to_numpy(), strict=True)
    ]
    st.session_state[store] = key, frame, changed
    return changed
