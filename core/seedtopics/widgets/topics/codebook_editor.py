"""The editable table of topics, with import, export, the library and history."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise

import pandas as pd
import streamlit as st
from pandas.io.formats.style import Styler

from seedtopics.analysis.changes import describe_edits
from seedtopics.codebook.file import fields_of
from seedtopics.codebook.library import distinct_topics, library_packs
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.errors import SeedtopicsError
from seedtopics.widgets.common.layout import download_button, literal, local_time, showing_errors
from seedtopics.widgets.common.settings import reload_settings
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.uploads import upload_table
from seedtopics.workspace.codebooks import codebook_history, current_codebook, save_codebook
from seedtopics.workspace.merging import merge_topics
from seedtopics.workspace.runs.bringing_in import bring_in_model
from seedtopics.workspace.store.schema import CodebookVersion, new_id

_COLUMNS = {
    "code": st.column_config.TextColumn("Code", width=50, help="Its number in your code frame, for the coded file."),
    "group": st.column_config.TextColumn(
        "Group", width=95, help="Optional. A group counts the texts with any of its topics."
    ),
    "topic": st.column_config.TextColumn("Topic", width=120, help="The name counts as a seed word too."),
    "seed_words": st.column_config.TextColumn(
        "Seed words", width=215, help="Words or phrases, with commas between them. Endings and case don't matter."
    ),
    "description": st.column_config.TextColumn(
        "Description", width=190, help="Optional. One statement that is true of such a text: “The staff were rude.”"
    ),
    "exclude": st.column_config.TextColumn(
        "Exclude", width=90, help="Phrases to ignore for this topic: “service charge” is not about Service."
    ),
    "always": st.column_config.TextColumn(
        "Always", width=75, help="Phrases that earn the tag whatever the model thinks."
    ),
}
_UNMATCHED, _UNMATCHED_COLOUR = "unmatched", "#fdf0cf"
_UNMATCHED_COLUMN = st.column_config.TextColumn(
    "In no text", width=110, disabled=True, help="Seed words that none of your texts has. Check their spelling."
)
_FILE_COLUMNS = (
    "A table with the columns topic and seed\\_words, and if you like group, description, exclude and always"
)
_BLANK_ROWS = 3
# More rows would push the button that tags the texts out of sight.
_MOST_ROWS_SHOWN, _ROW_PIXELS = 8, 35


@dataclass
class _Draft:
    """The editor tracks edits against the frame that it was first given, so that frame must never change.

    It holds one `group`, or with None every topic. `whole` is the codebook that it was taken from.
    `marked` names the topics whose rows show their unmatched seeds, which rows added since cannot.
    """

    key: str
    group: str | None
    frame: pd.DataFrame
    whole: Codebook
    saved: CodebookVersion
    marked: list[str] = field(default_factory=list)


def codebook_editor(project_id: str, index: SeedIndex) -> CodebookVersion | None:
    """Draw the table of topics and save each edit. Return the codebook, or None while the table can't be saved."""
    above, choice = st.container(), f"edited group {project_id}"
    draft = _draft(project_id, st.session_state.get(choice))
    order = [column for column in _COLUMNS if column in draft.frame]
    order.insert(order.index("seed_words") + 1, _UNMATCHED)
    rows = st.data_editor(
        _with_unmatched_seeds(draft, index),
        key=draft.key,
        num_rows="dynamic",
        hide_index=True,
        column_order=order,
        column_config=_COLUMNS | {"group": _COLUMNS["group"] | {"default": draft.group}, _UNMATCHED: _UNMATCHED_COLUMN},
        placeholder="",
        height="content" if len(draft.frame) < _MOST_ROWS_SHOWN else (_MOST_ROWS_SHOWN + 1) * _ROW_PIXELS,
    )
    try:
        edited = _among_the_rest(_from_rows(rows, draft), draft)
        draft.saved = save_codebook(workspace(), project_id, edited, based_on=draft.saved.id)
    except SeedtopicsError as error:
        st.warning(literal(str(error)))
        st.button("Show the saved topics", on_click=reload_editor, args=[project_id])
        return None
    finally:
        if groups := dict.fromkeys([*draft.saved.codebook.groups, *filter(None, [draft.group])]):
            above.pills(
                "Fold all but", list(groups), format_func=literal, key=choice, wrap=True, label_visibility="collapsed"
            )
    return draft.saved


def _with_unmatched_seeds(draft: _Draft, index: SeedIndex) -> Styler:
    """Show unmatched seeds as a blank column's formatting, since new values would make the editor forget its edits."""
    rows, topics = draft.frame.copy(), {}
    for row, cells in st.session_state.get(draft.key, {}).get("edited_rows", {}).items():
        rows.loc[row, list(cells)] = list(cells.values())
    for row, fields in enumerate(fields_of(rows.fillna(""))):
        with suppress(SeedtopicsError):
            topics[row] = Topic(**fields)
    shown = set(draft.frame["id"])
    folded = [topic for topic in draft.whole if topic.id not in shown]
    style = draft.frame.assign(**{_UNMATCHED: ""}).style
    for row, topic in topics.items():
        unmatched = index.unmatched(topic, [*topics.values(), *folded])
        if seeds := ", ".join(term for term in unmatched if term in topic.seeds):
            style.format(lambda _, seeds=seeds: seeds, cell := (row, _UNMATCHED))
            style.set_properties(cell, **{"background-color": _UNMATCHED_COLOUR})
    draft.marked = [topic.name for topic in topics.values()]
    return style


def marked_topics(project_id: str) -> list[str]:
    """Return the names of the topics whose unmatched seeds the editor shows."""
    return st.session_state[f"draft {project_id}"].marked


def _draft(project_id: str, group: str | None) -> _Draft:
    draft: _Draft | None = st.session_state.get(f"draft {project_id}")
    # Leaving the page drops the editor's own state, and its edits with it.
    if draft is None or draft.key not in st.session_state or draft.group != group:
        version = current_codebook(workspace(), project_id)
        codebook = version.codebook
        frame = codebook.to_frame().assign(id=codebook.ids)
        if group in codebook.groups:
            frame = frame.iloc[codebook.groups[group]].reset_index(drop=True)
        else:
            group = None
        if frame.empty:
            frame = frame.reindex(range(_BLANK_ROWS)).astype("str").fillna("")
        draft = st.session_state[f"draft {project_id}"] = _Draft(f"editor {new_id()}", group, frame, codebook, version)
    return draft


def reload_editor(project_id: str) -> None:
    st.session_state.pop(f"draft {project_id}", None)


def _from_rows(rows: pd.DataFrame, draft: _Draft) -> list[Topic]:
    """Return the rows' topics. One that was added in the editor has no id, and takes the one it was last saved with."""
    rows = rows.fillna("")
    filled = [
        (fields, id)
        for fields, id in zip(fields_of(rows), rows["id"], strict=True)
        if "".join((fields | {"group": ""}).values()).strip()
    ]
    topics = [Topic(**fields, id=id) for fields, id in filled]
    added = {topic.name: topic.id for topic in draft.saved.codebook if topic.id not in draft.whole.ids}
    renamed = iter([id for name, id in added.items() if name not in {topic.name for topic in topics}])
    return [
        topic if id else replace(topic, id=added.get(topic.name) or next(renamed, topic.id))
        for (_, id), topic in zip(filled, topics, strict=True)
    ]


def _among_the_rest(edited: list[Topic], draft: _Draft) -> Codebook:
    """Return the whole codebook. Folded topics keep their places, and new ones follow the last that was shown."""
    shown, by_id = set(draft.frame["id"]), {topic.id: topic for topic in edited}
    end = max((place + 1 for place, id in enumerate(draft.whole.ids) if id in shown), default=0)
    kept = (by_id.get(topic.id) if topic.id in shown else topic for topic in draft.whole.topics[:end])
    new = (topic for topic in edited if topic.id not in shown)
    return Codebook([*filter(None, kept), *new, *draft.whole.topics[end:]])


def codebook_tools(project_id: str, question_id: str) -> None:
    """Draw the buttons below the table. The codebook is `project_id`'s, which the question may share."""
    current = current_codebook(workspace(), project_id)
    codebook = current.codebook
    with st.container(horizontal=True):
        if st.button("Topic library", icon=":material/library_books:"):
            _library(current)
        if st.button("Import", icon=":material/upload:"):
            _import(current)
        download_button("Export", codebook.to_csv(), "codebook.csv", mime="text/csv", disabled=not len(codebook))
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
        "It gets all their seeds, and no description. A text that you checked has it if it had any of them, and lacks "
        "it if it lacked them all. Earlier versions brings them back."
    )
    if st.button("Merge them", type="primary", disabled=len(ids) < 2):
        with showing_errors():
            merge_topics(workspace(), current, ids, name)
            reload_editor(current.project_id)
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
            reload_editor(current.project_id)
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
    st.dataframe(codebook.to_frame(), hide_index=True, column_order=list(_COLUMNS), column_config=_COLUMNS)


def _take(current: CodebookVersion, codebook: Codebook, adds: bool) -> None:
    with showing_errors():
        chosen = current.codebook.extended_by(codebook) if adds else codebook
        save_codebook(workspace(), current.project_id, chosen, based_on=current.id)
        reload_editor(current.project_id)
        st.rerun()
