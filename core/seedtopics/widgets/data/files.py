"""Adding texts to a project, and looking after the files that it has."""

from dataclasses import asdict, replace
from functools import cache, partial

import streamlit as st

from seedtopics.report.origin import SYNTHETIC_NOTE
from seedtopics.tables.reader import Table, TableReader
from seedtopics.tables.roles import ColumnRoles
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.state import forget_texts, kept_until, stored_table, workspace
from seedtopics.widgets.common.uploads import Upload, upload_table, with_overrides
from seedtopics.widgets.data.columns import label_matching, later_questions, preview_with_roles
from seedtopics.widgets.data.waves import leaves_out_repeats, under_earlier_names
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.files import add_file, change_file, replaced_rows
from seedtopics.workspace.overlaps import Overlap, add_without_repeats, find_overlaps, new_respondents
from seedtopics.workspace.questions import list_questions
from seedtopics.workspace.removal import remove_file
from seedtopics.workspace.store.schema import DataFile, Project
from seedtopics.workspace.waves import choices_for, share_choices

_JUST_ADDED = "just added a file"


def show_top_after_adding() -> None:
    """Scroll up after a file is added. The next step is there, and the button that added it was far below."""
    with st.empty():
        if st.session_state.pop(_JUST_ADDED, False):
            script = "<script>document.querySelector('[data-testid=stMain]').scrollTo(0, 0)</script>"
            st.html(script, unsafe_allow_javascript=True)


def add_texts(project: Project, files: list[DataFile]) -> None:
    # Keyed by the files that are there, so that the inputs empty themselves once one is added.
    key = f"{project.id} {[(file.id, file.revision) for file in files]}"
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
        if (table := under_earlier_names(_read(key, upload), project, files, key)) is None:
            return
        key += f" {table.headers}"
        roles, asked = kept_until("choices of an upload", key, cache(partial(choices_for, table, files)))()
        # Kept here, since a column's controls forget its correction once another column is shown.
        corrections = st.session_state.get(f"corrections {key}", roles.corrections)
        roles = preview_with_roles(table, replace(roles, corrections=corrections), key)
        asked = later_questions(table, list_questions(workspace(), project.id)[1:], asked, key)
        overlaps = _overlaps(
            repr((key, roles, asked, [(f.id, f.revision, f.roles) for f in files])), files, table, roles, asked
        )
        is_update = bool(overlaps) and leaves_out_repeats(table, overlaps, key)
        adds_nothing = is_update and not new_respondents(table, overlaps) and not any(each.changed for each in overlaps)
        if st.button("Use these texts", type="primary", key=f"use-texts {key}", disabled=adds_nothing):
            labels = ("label_topics", "blank_label_is_no_topic") if earlier and roles.labels else ()
            more = {name: getattr(earlier, name) for name in labels} | {"questions_json": asked}
            if is_update:
                add_without_repeats(workspace(), upload.name, table, roles, overlaps, **more)
            else:
                add_file(workspace(), project.id, upload.name, table, roles, **more)
            _read.clear()
            _overlaps.clear()
            st.session_state[_JUST_ADDED] = True
            st.rerun()
        if roles.corrections != corrections:
            st.session_state[f"corrections {key}"] = roles.corrections
            st.rerun()


@st.cache_resource(max_entries=2, ttl="1h", show_spinner="Reading…")
def _read(key: str, _upload: Upload) -> Table:
    return TableReader(_upload.data, _upload.name, overrides=_upload.overrides).read()


@st.cache_resource(max_entries=2, ttl="1h", show_spinner="Looking for earlier respondents…")
def _overlaps(
    key: str, _files: list[DataFile], _table: Table, _roles: ColumnRoles, _asked: dict[str, list[str]]
) -> list[Overlap]:
    return find_overlaps(workspace(), _files, _table, _roles, _asked)


def stored_files(project: Project, files: list[DataFile]) -> None:
    """Draw the project's files one at a time, with their choices of columns."""
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            file = _chosen(files)
            if st.button("Remove", icon=":material/close:", type="tertiary", key=f"remove {file.id}"):
                _remove(file)
        if file.synthetic:
            st.info(SYNTHETIC_NOTE)
        table, key = stored_table(file), f"{file.id} {file.revision}"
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
    replacing = replaced_rows(files)
    replaced = sum(len(set(replacing.get(file.id, []))) for file in files)
    label = f"{len(files)} files, with {sum(file.rows for file in files) - replaced:,} rows"
    if replaced:
        label += f", not counting {replaced:,} that a later file has updated"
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
