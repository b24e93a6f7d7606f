"""Adding texts to a project, and looking after the files that it has."""

from dataclasses import asdict

import pandas as pd
import streamlit as st

from seedtopics.tables.columns import guess_roles
from seedtopics.tables.reader import Table, TableReader
from seedtopics.widgets.common.layout import literal, showing_errors
from seedtopics.widgets.common.state import forget_texts, stored_table, workspace
from seedtopics.widgets.common.uploads import Upload, upload_table, with_overrides
from seedtopics.widgets.data.columns import label_matching, preview_with_roles
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.files import add_file, change_file, overlapping_file
from seedtopics.workspace.removal import remove_file
from seedtopics.workspace.store.schema import DataFile, Project

SYNTHETIC_NOTE = "This sample is synthetic: a language model wrote the reviews, and their topics are model-labelled."


def add_texts(project: Project, files: list[DataFile]) -> None:
    # Keyed by the files that are there, so that the inputs empty themselves once one is added.
    key = f"{project.id} {[file.id for file in files]}"
    upload_tab, paste_tab = st.tabs(["Upload a file", "Paste"])
    with upload_tab:
        if upload := upload_table("CSV, TSV, Excel, JSON Lines, Parquet, or one text a line", key):
            _confirm(project, files, upload)
    with paste_tab:
        pasted = st.text_area("One text a line, or cells copied from a spreadsheet", height=180, key=f"paste {key}")
        if pasted.strip():
            _confirm(project, files, with_overrides(pasted.encode(), "pasted.txt", f"pasted {key}"))
        else:
            st.button("Preview")


def _confirm(project: Project, files: list[DataFile], upload: Upload) -> None:
    key = str(hash((project.id, upload)))
    with showing_errors():
        table = _read(key, upload)
        roles = preview_with_roles(table, guess_roles(table.frame), key)
        if earlier := _overlapping(f"{key} {roles.text}", table.frame[roles.text], files):
            st.warning(
                literal(
                    f"This file repeats much of “{earlier}”, and those texts would be counted twice. "
                    "If it takes that file's place, remove that one; your topics and checks will stay."
                )
            )
        if st.button("Use these texts", type="primary", key=f"use {key}"):
            add_file(workspace(), project.id, upload.name, table, roles)
            _read.clear()
            st.rerun()


@st.cache_resource(max_entries=2, ttl="1h", show_spinner="Reading…")
def _read(key: str, _upload: Upload) -> Table:
    return TableReader(_upload.data, _upload.name, overrides=_upload.overrides).read()


@st.cache_data(max_entries=4, show_spinner=False, hash_funcs={DataFile: lambda file: (file.id, file.roles.text)})
def _overlapping(key: str, _texts: pd.Series, files: list[DataFile]) -> str | None:
    return overlapping_file(workspace(), files, _texts)


def stored_file(file: DataFile) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(literal(file.name), anchor=False)
            if st.button("Remove", icon=":material/close:", type="tertiary", key=f"remove {file.id}"):
                _remove(file)
        if file.synthetic:
            st.info(SYNTHETIC_NOTE)
        table = stored_table(file)
        roles = preview_with_roles(table, file.roles, file.id)
        if roles != file.roles:
            change_file(workspace(), file.id, roles_json=asdict(roles))
        if roles.labels:
            label_matching(file, table.frame[roles.labels], current_codebook(workspace(), file.project_id).codebook)


@st.dialog("Remove file")
def _remove(file: DataFile) -> None:
    st.markdown(
        literal(
            f"This removes “{file.name}” with its runs and what Discover found in it. "
            "Your topics, checks and label studies stay, with the texts that those quote."
        )
    )
    if st.button("Remove for good", type="primary"):
        with showing_errors():
            remove_file(workspace(), file)
            forget_texts()
            st.rerun()
