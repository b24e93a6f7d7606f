"""What is asked when a later file is added: which columns were renamed, and what becomes of repeated respondents."""

from collections.abc import Sequence

import streamlit as st

from seedtopics.listing import quoted
from seedtopics.tables.reader import Table
from seedtopics.widgets.common.layout import counted, literal
from seedtopics.workspace.overlaps import Overlap, new_respondents
from seedtopics.workspace.store.schema import DataFile, Project
from seedtopics.workspace.waves import missing_columns, unknown_columns

_ABSENT = "It is not in this file"


def under_earlier_names(table: Table, project: Project, files: list[DataFile], key: str) -> Table | None:
    """Ask about each column in use that the table lacks. Return it with those names, or None until all are answered."""
    if not (missing := files and missing_columns(table, files, project.groupings)):
        return table
    notice = st.empty()
    notice.warning(literal(f"This file lacks {quoted(missing)}, which the earlier ones have."))
    if not (unknown := unknown_columns(table, files)):
        return table
    answers: dict[str, str | None] = {}
    with st.container(horizontal=True):
        for name in missing:
            if not (left := [own for own in unknown if own not in answers.values()]):
                break
            answers[name] = st.selectbox(
                literal(f"Which column is “{name}” here?"),
                [*left, _ABSENT],
                None,
                placeholder="Choose one to go on",
                key=f"was {name} {key}",
                width=300,
            )
    renamed = {own: name for name, own in answers.items() if own and own != _ABSENT}
    if len(renamed) == len(missing):
        notice.empty()
    return None if None in answers.values() else table.renamed(renamed)


def leaves_out_repeats(table: Table, overlaps: Sequence[Overlap], key: str) -> bool:
    """Say what the table repeats, and return whether each respondent is to be counted once."""
    new, changed = new_respondents(table, overlaps), sum(overlap.changed for overlap in overlaps)
    names = quoted([overlap.file.name for overlap in overlaps], 3)
    st.warning(literal(f"The project has {len(table.frame) - new:,} of these respondents already, in {names}."))
    update = f", and update {counted(changed, 'respondent')} whose answers or weights have changed" if changed else ""
    adding = f"Add only the {counted(new, 'new row')}" if new else "Add no rows"
    choices = {True: adding + update, False: "They are other people: add all rows"}
    return bool(st.radio("Rows to add", list(choices), format_func=choices.__getitem__, key=f"only new {key}"))
