"""The buttons below the table of topics: the library, import, export, merging, history and a saved model."""

from dataclasses import replace
from itertools import pairwise

import streamlit as st

from seedtopics.analysis.changes import describe_edits
from seedtopics.codebook.file import HEADERS
from seedtopics.codebook.library import distinct_topics, library_packs
from seedtopics.codebook.topics import Codebook
from seedtopics.widgets.common.layout import download_button, literal, local_time, showing_errors
from seedtopics.widgets.common.settings import reload_settings
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.uploads import upload_table
from seedtopics.widgets.topics.topic_editor import COLUMNS
from seedtopics.workspace.codebooks import codebook_history, current_codebook, save_codebook
from seedtopics.workspace.merging import merge_topics
from seedtopics.workspace.runs.bringing_in import bring_in_model
from seedtopics.workspace.store.schema import CodebookVersion, new_id

_PREVIEWED = {HEADERS[field][0]: title for field, (title, _, _) in COLUMNS.items()}
_FILE_COLUMNS = (
    "A table with the columns topic and seed\\_words, and if you like group, description, exclude and always"
)


def codebook_tools(current: CodebookVersion, question_id: str) -> None:
    """Draw the buttons. The question may share the codebook with another."""
    codebook, store = current.codebook, workspace()

    def exported() -> bytes:
        return current_codebook(store, question_id).codebook.to_csv()

    with st.container(horizontal=True):
        if st.button("Topic library", icon=":material/library_books:"):
            _library(current)
        if st.button("Import", icon=":material/upload:"):
            _import(current)
        download_button("Export", exported, "codebook.csv", mime="text/csv", disabled=not len(codebook))
        if st.button("Merge", icon=":material/merge:", disabled=len(codebook) < 2):
            _merge(current)
        if st.button("Earlier versions", icon=":material/history:"):
            _history(current)
        if st.button("Use a saved model", icon=":material/input:"):
            _bring_in(current, question_id)


@st.dialog("Merge topics")
def _merge(current: CodebookVersion) -> None:
    names = current.codebook.names_by_id
    ids = st.multiselect("Topics to make one", list(names), format_func=names.__getitem__, select_all=False)
    name = st.text_input("Its name", names[ids[0]] if ids else "")
    st.caption(
        "It gets all their seeds and exclusions, and no description. A text that you checked has it if it had any of "
        "them, and lacks it if it lacked them all. Earlier versions brings them back."
    )
    if st.button("Merge them", type="primary", disabled=len(ids) < 2):
        with showing_errors():
            merge_topics(workspace(), current, ids, name)
            st.rerun()


@st.dialog("Use a saved model")
def _bring_in(current: CodebookVersion, question_id: str) -> None:
    upload = st.file_uploader("The Model download of another project, or a zip of a saved model's folder", "zip")
    st.caption(
        "It tags these texts as it tagged its own, with its thresholds and all that it was taught. Its topics and "
        "settings replace yours, and you can get your topics back under Earlier versions."
    )
    if upload and st.button("Tag with this model", type="primary"):
        with showing_errors():
            bring_in_model(workspace(), question_id, upload.getvalue(), upload.name)
            reload_settings()
            st.rerun()


@st.dialog("Topic library", width="large")
def _library(current: CodebookVersion) -> None:
    packs = _packs()
    topics, (left, right) = distinct_topics(packs), st.columns([1, 2])
    names = right.multiselect(
        "Or search all trades for single topics",
        list(topics),
        format_func=lambda name: f"{name}: {topics[name].description}",
        placeholder="Such as refund, wait or noise",
        select_all=False,
    )
    trade = left.selectbox("What are your texts about?", list(packs), disabled=bool(names))
    chosen = [topics[name] for name in names] or packs[trade]
    # The packs are shared, and a topic that was taken before may have been renamed since.
    fresh = Codebook(replace(topic, id=new_id()) for topic in chosen)
    if not names:
        _offer(current, fresh.with_ids_from(current.codebook), "Use these topics", can_add=True)
        return
    _preview(fresh)
    if st.button("Add them to mine", type="primary"):
        _take(current, fresh, adds=True)


@st.cache_resource(show_spinner=False)
def _packs() -> dict[str, Codebook]:
    return library_packs()


@st.dialog("Import a codebook", width="large")
def _import(current: CodebookVersion) -> None:
    if upload := upload_table(_FILE_COLUMNS, "codebook"):
        with showing_errors():
            read = Codebook.parse(*upload)
            if read.notes:
                st.warning(literal(" ".join(read.notes)))
            _offer(current, read.with_ids_from(current.codebook), "Use these topics", can_add=True)


@st.dialog("Earlier versions", width="large")
def _history(current: CodebookVersion) -> None:
    past = reversed(codebook_history(workspace(), current.project_id)[1:])
    earlier = {}
    for number, (before, version) in enumerate(pairwise(past), start=1):
        edits = "; ".join(describe_edits(before.codebook, version.codebook)) or "reordered"
        if version.topics:
            earlier[f"{number}. {local_time(version.created_at)}: {edits[:120]}"] = version
    if not earlier:
        st.write("There is no earlier version yet. Every edit makes one.")
        return
    choice = st.selectbox("Version, and the edit that made it", list(reversed(earlier)))
    _offer(current, earlier[choice].codebook, "Restore this version")


def _offer(current: CodebookVersion, codebook: Codebook, action: str, can_add: bool = False) -> None:
    _preview(codebook)
    can_add = can_add and bool(current.topics)
    adding = " Adding them keeps yours, and skips any with the same name." if can_add else ""
    st.caption(f"These replace your topics, which you can get back under Earlier versions.{adding}")
    with st.container(horizontal=True):
        replaces, adds = st.button(action, type="primary"), can_add and st.button("Add them to mine")
    if replaces or adds:
        _take(current, codebook, adds)


def _preview(codebook: Codebook) -> None:
    st.dataframe(codebook.to_frame(), hide_index=True, column_order=list(_PREVIEWED), column_config=_PREVIEWED)


def _take(current: CodebookVersion, codebook: Codebook, adds: bool) -> None:
    with showing_errors():
        chosen = current.codebook.extended_by(codebook) if adds else codebook
        save_codebook(workspace(), current.project_id, chosen, based_on=current.id)
        st.rerun()
