"""Adding texts to a project, and looking after the files that it has."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import streamlit as st

from seedtopics.listing import listed
from seedtopics.report.origin import SYNTHETIC_NOTE
from seedtopics.tables.columns import ColumnRoles
from seedtopics.tables.reader import Table, TableReader
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.state import forget_texts, stored_table, workspace
from seedtopics.widgets.common.uploads import Upload, upload_table, with_overrides
from seedtopics.widgets.data.columns import label_matching, later_questions, preview_with_roles
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.files import add_file, change_file
from seedtopics.workspace.questions import list_questions
from seedtopics.workspace.removal import remove_file
from seedtopics.workspace.store.schema import DataFile, Project
from seedtopics.workspace.waves import Repeats, choices_for, find_repeats, share_choices

_JUST_ADDED = "just added a file"


def show_top_after_adding() -> None:
    """Scroll up after a file is added. The next step is there, and the button that added it was far below."""
    with st.empty():
        if st.session_state.pop(_JUST_ADDED, False):
            script = "<script>document.querySelector('[data-testid=stMain]').scrollTo(0, 0)</script>"
            st.html(script, unsafe_allow_javascript=True)


def add_texts(project: Project, files: list[DataFile]) -> None:
    # Keyed by the files that are there, so that the inputs empty themselves once one is added.
    key = f"{project.id} {[file.id for file in files]}"
    upload_tab, paste_tab = st.tabs(["Upload a file", "Paste"])
    with upload_tab:
        if upload := upload_table("CSV, TSV, Excel, SPSS, JSON Lines, Parquet, or one text a line", key):
            _confirm(project, files, upload)
    with paste_tab:
        pasted = st.text_area("One text a line, or cells copied from a spreadsheet", height=180, key=f"paste {key}")
        if pasted.strip():
            _confirm(project, files, with_overrides(pasted.encode(), "pasted.txt", f"pasted {key}"))
        else:
            st.button("Preview")


def _confirm(project: Project, files: list[DataFile], upload: Upload) -> None:
    key, earlier = str(hash((project.id, upload))), files[-1] if files else None
    with showing_errors():
        table = _read(key, upload)
        roles, asked, missing = choices_for(table.frame, files)
        if missing:
            lacked = listed([f"“{column}”" for column in missing])
            st.warning(
                literal(
                    f"This file lacks {lacked}, which you chose in an earlier one. Is it under another name? "
                    "Choose the right columns below, or leave a choice empty."
                )
            )
        roles = preview_with_roles(table, roles, key)
        asked = later_questions(table, list_questions(workspace(), project.id)[1:], asked, key)
        if repeated := _repeated(f"{key} {roles.text_columns}", table.frame, roles, files):
            table = _without_repeats(table, *repeated, key)
        if st.button("Use these texts", type="primary", key=f"use {key}", disabled=table.frame.empty):
            labels = ("label_topics", "blank_label_is_no_topic") if earlier and roles.labels else ()
            same_labels = {name: getattr(earlier, name) for name in labels}
            add_file(workspace(), project.id, upload.name, table, roles, questions_json=asked, **same_labels)
            _read.clear()
            st.session_state[_JUST_ADDED] = True
            st.rerun()


def _without_repeats(table: Table, earlier: str, is_new: np.ndarray, key: str) -> Table:
    old = int((~is_new).sum())
    st.warning(literal(f"This file repeats much of “{earlier}”: the project has {old:,} of its rows already."))
    choices = {
        True: f"Add only the {counted(int(is_new.sum()), 'new row')}",
        False: "Add all rows, and count those twice",
    }
    if not st.radio("Rows to add", list(choices), format_func=choices.__getitem__, key=f"only new {key}"):
        return table
    notes = [*table.notes, f"Left out {counted(old, 'row')} that the project had already."]
    return replace(table, frame=table.frame[is_new].reset_index(drop=True), notes=notes, typed=None)


@st.cache_resource(max_entries=2, ttl="1h", show_spinner="Reading…")
def _read(key: str, _upload: Upload) -> Table:
    return TableReader(_upload.data, _upload.name, overrides=_upload.overrides).read()


@st.cache_data(max_entries=4, show_spinner=False, hash_funcs={DataFile: lambda file: (file.id, file.roles_json)})
def _repeated(key: str, _frame: pd.DataFrame, _roles: ColumnRoles, files: list[DataFile]) -> Repeats | None:
    return find_repeats(workspace(), files, _frame, _roles)


def stored_files(project: Project, files: list[DataFile]) -> None:
    """Draw the project's files one at a time, with their choices of columns."""
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            file = _chosen(files)
            if st.button("Remove", icon=":material/close:", type="tertiary", key=f"remove {file.id}"):
                _remove(file)
        if file.synthetic:
            st.info(SYNTHETIC_NOTE)
        table, key = stored_table(file), file.id
        roles = preview_with_roles(table, file.roles, key)
        asked = later_questions(table, list_questions(workspace(), project.id)[1:], file.questions_json or {}, key)
        if (roles, asked) != (file.roles, file.questions_json or {}):
            change_file(workspace(), file.id, roles_json=asdict(roles), questions_json=asked)
            st.rerun()
        if roles.labels:
            label_matching(file, table.frame[roles.labels], current_codebook(workspace(), file.project_id).codebook)
        if len(files) > 1 and st.button("Use these choices for all files", type="tertiary", icon=":material/done_all:"):
            share_choices(workspace(), file, files)
            st.toast("Every file that has these columns now uses them.")


def _chosen(files: list[DataFile]) -> DataFile:
    if len(files) == 1:
        st.subheader(literal(files[0].name), anchor=False)
        return files[0]
    titles = [f"{number}. {file.name} ({counted(file.rows, 'row')})" for number, file in enumerate(files, start=1)]
    label = f"{len(files)} files, with {sum(file.rows for file in files):,} rows"
    return files[titles.index(st.selectbox(label, titles, len(files) - 1))]


@st.dialog("Remove file")
def _remove(file: DataFile) -> None:
    st.markdown(
        literal(
            f"This removes “{file.name}”, the tags of its {counted(file.rows, 'row')} in every run, and what Discover "
            "found in it. Every model stays, and so do the other files' tags. "
            "Your topics, checks and label studies stay too, with the texts that those quote."
        )
    )
    if st.button("Remove for good", type="primary"):
        with showing_errors():
            remove_file(workspace(), file)
            forget_texts()
            st.rerun()
