"""A page of tagged texts at a time, whose tags can be corrected, one by one or in bulk, and explained."""

import math
from typing import TypeVar

import numpy as np
import streamlit as st

from seedtopics.hashing import content_hash
from seedtopics.tables.export import write_table_bytes
from seedtopics.widgets.common.corrections import correct_text
from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.state import topic_colours
from seedtopics.widgets.explore.bulk import bulk_controls
from seedtopics.widgets.explore.explanation import explain_row
from seedtopics.workspace.views.browsing import NO_TOPIC, Selection

_ROWS_A_PAGE = 15
# In pixels: four lines of the text column, or seven.
_LOW_ROW, _HIGH_ROW = 84, 140
_CHARACTERS_IN_A_LOW_ROW = 190

Kept = TypeVar("Kept")


def text_table(selection: Selection, rows: np.ndarray, name: str) -> None:
    """`name` tells this table's widgets from another's."""
    result = selection.metadata.result
    # Ticks outlive a change of page or order, but not of the rows that are listed.
    listed = content_hash(result.run.id, np.sort(rows))
    ticked = _kept(f"{name} ticks", listed, set[int]())
    bulk_controls(selection, rows, ticked, name)
    box = st.container()
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        pages = math.ceil(len(rows) / _ROWS_A_PAGE)
        page = _page(pages, f"{name} page {content_hash(str(selection.filters))}")
        st.download_button(
            f"These {len(rows):,} as CSV",
            lambda: write_table_bytes(selection.table(rows), ".csv"),
            "texts.csv",
            icon=":material/download:",
            on_click="ignore",
            key=f"{name} download",
        )
    shown = rows[(page - 1) * _ROWS_A_PAGE :][:_ROWS_A_PAGE]
    # The editor tracks edits by position, so it starts afresh whenever its rows or their tags change.
    key = f"{name} {content_hash(listed, shown, selection.tagged[shown], len(selection.checks))}"
    ticks = _kept(f"{name} first ticks", key, np.isin(shown, list(ticked)))

    def save() -> None:
        edits = st.session_state[key]["edited_rows"]
        ticked.difference_update(shown.tolist())
        ticked.update(row for place, row in enumerate(shown.tolist()) if edits.get(place, {}).get("Tick", ticks[place]))
        for place, edit in edits.items():
            if "Topics" in edit:
                answers = {topic.id: topic.name in (edit["Topics"] or ()) for topic in result.tags.codebook}
                with showing_errors():
                    st.toast(correct_text(result.run.project_id, result.texts[shown[place]], answers))

    frame = selection.frame(shown)
    if set(selection.filters.topics) - {NO_TOPIC}:
        frame = frame.drop(columns="Scored for")
    frame.insert(0, "Why", "Why?")
    frame.insert(0, "Tick", ticks)
    with box.container(key=name):
        st.data_editor(
            frame,
            key=key,
            on_change=save,
            hide_index=True,
            height="content",
            row_height=_LOW_ROW if frame["Text"].str.len().median() <= _CHARACTERS_IN_A_LOW_ROW else _HIGH_ROW,
            disabled=[column for column in frame.columns if column not in ("Tick", "Topics")],
            column_config=_columns(selection, f"{name} why"),
            placeholder="",
        )
    if click := st.session_state.get(f"{name} why"):
        explain_row(result, int(shown[click.row]), int(selection.columns[shown[click.row]]))


def _kept(name: str, version: str, fresh: Kept) -> Kept:
    """The same object on each rerun, until the version changes."""
    if st.session_state.get(name, (None,))[0] != version:
        st.session_state[name] = version, fresh
    return st.session_state[name][1]


def _page(pages: int, key: str) -> int:
    if st.session_state.get(key, 1) > pages:
        st.session_state[key] = pages
    return st.pagination(pages, key=key)


def _columns(selection: Selection, click_key: str) -> dict:
    result, config = selection.metadata.result, st.column_config
    codebook, colours = result.tags.codebook, topic_colours(result.run.project_id)
    return {
        "Tick": config.CheckboxColumn("", width=36),
        "Why": config.ButtonColumn("", width=56, type="tertiary", key=click_key),
        "Text": config.TextColumn(width=320),
        "Topics": config.MultiselectColumn(
            width=170, options=codebook.names, color=[colours[id] for id in codebook.ids]
        ),
        "Scored for": config.TextColumn(width=90),
        "Score": config.NumberColumn(width=56, format="%.2f"),
        "Evidence": config.TextColumn(width=220, help="The sentence that scores highest for the topic."),
        "Checked": config.CheckboxColumn(width=66),
        "Date": config.DateColumn(width=92),
        "Rating": config.NumberColumn(width=58),
    }
