"""Regrouping background variables."""

import numpy as np
import pandas as pd
import streamlit as st

from seedtopics.analysis.findings.breakdowns import group_names
from seedtopics.analysis.variables import NET_PROMOTER, Grouping, is_out_of_ten, parse_cuts, spelled
from seedtopics.listing import quoted
from seedtopics.rows.source_file import SourceFile
from seedtopics.rows.waves import aligned_ratings, answers_of
from seedtopics.widgets.common.layout import editable_line, literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.data.columns import column_titles
from seedtopics.workspace.files import load_table
from seedtopics.workspace.questions import set_grouping
from seedtopics.workspace.store.schema import DataFile, Project

_MERGE, _BANDS, _PROMOTERS = "Merge values", "Cut into bands", "Promoters, passives and detractors"
_MOST_VALUES, _MOST_GROUPS = 2000, 12


def variables(project: Project, files: list[DataFile]) -> None:
    st.subheader("Background variables", anchor=False)
    st.caption("Report can compare by any column. Here you can merge its values, or cut a number into bands.")
    for column, grouping in project.groupings.items():
        if editable_line(column, grouping.names, f"edit grouping {column}"):
            _regroup(project, files, column)
    if st.button("Regroup a column", icon=":material/merge:"):
        _regroup(project, files, None)


@st.dialog("Regroup a column", width="medium")
def _regroup(project: Project, files: list[DataFile], column: str | None) -> None:
    sources = _sources(repr([(file.id, file.revision, file.roles) for file in files]), files)
    titles = {name: title for source in sources[::-1] for name, title in column_titles(source.table).items()}
    place = list(titles).index(column) if column in titles else None
    column = st.selectbox("Column", list(titles), place, titles.__getitem__) or column
    if column is None:
        return
    before, cells = project.groupings.get(column), answers_of(sources, column, None)[0]
    numbers = aligned_ratings(sources, column).values
    ways = [_MERGE] if np.isnan(numbers).all() else [_MERGE, _BANDS]
    if is_out_of_ten(numbers):
        ways.append(_PROMOTERS)
    last = _PROMOTERS if before == NET_PROMOTER else _BANDS if before and before.cuts else _MERGE
    way = st.radio("How", ways, ways.index(last) if last in ways else 0, horizontal=True, key=f"how {column}")
    grouping = None
    with showing_errors():
        if way == _MERGE:
            grouping = _merging(cells, before or Grouping(), column)
        elif way == _BANDS:
            typed = ", ".join(map(spelled, before.cuts)) if before else ""
            st.caption(f"Its numbers run from {spelled(np.nanmin(numbers))} to {spelled(np.nanmax(numbers))}.")
            grouping = Grouping(cuts=parse_cuts(st.text_input("A new band starts at", typed, placeholder="25, 45, 65")))
        else:
            grouping = NET_PROMOTER
    if way != _MERGE and (unplaced := cells[np.isnan(numbers)[cells.index] & (cells != "")]).size:
        st.caption(
            literal(f"In no band: {quoted(list(unplaced.unique()), 5)}. Its line under the file can correct that.")
        )
    if grouping and grouping.names:
        sizes = grouping.apply(cells, numbers).value_counts()
        st.caption(literal(" · ".join(f"{name}: {sizes.get(name, 0):,}" for name in grouping.names)))
    with st.container(horizontal=True):
        saves = st.button("Save", type="primary", disabled=not (grouping and grouping.names))
        if saves or (before and st.button("Use its own values again")):
            set_grouping(workspace(), project.id, column, grouping if saves else None)
            st.rerun()


def _merging(cells: pd.Series, before: Grouping, column: str) -> Grouping:
    """Ask which values to merge. There is always an empty row for one more group."""
    sizes = group_names(cells[cells.str.strip() != ""]).value_counts()[:_MOST_VALUES]
    merged: dict[str, list[str]] = {}
    for place, (name, values) in enumerate([*before.merged.items(), *[("", [])] * _MOST_GROUPS][:_MOST_GROUPS]):
        name_box, values_box = st.columns([1, 2])
        chosen = values_box.multiselect(
            f"Values of group {place + 1}",
            list(dict.fromkeys([*values, *sizes.index])),
            values,
            lambda value: f"{value} ({sizes.get(value, 0):,})",
            key=f"merged {column} {place}",
        )
        typed = name_box.text_input(f"Name of group {place + 1}", name, 60, key=f"merged name {column} {place}")
        if chosen:
            merged.setdefault(typed.strip() or chosen[0], []).extend(chosen)
        elif place >= len(before.merged):
            break
    others = st.text_input("Call all other values", before.others, 60, placeholder="Leave them as they are")
    return Grouping(merged, others.strip())


@st.cache_resource(max_entries=1, ttl="10m", show_spinner=False)
def _sources(key: str, _files: list[DataFile]) -> list[SourceFile]:
    return [SourceFile(file.name, load_table(workspace(), file), file.roles) for file in _files]
