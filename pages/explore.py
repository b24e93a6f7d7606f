"""Explore: read and correct tagged texts, see why they have their scores, and map them."""

import streamlit as st

from seedtopics.rows.selection import Selection
from seedtopics.widgets.common.explanation import explain_typed
from seedtopics.widgets.common.filter_bar import filter_bar
from seedtopics.widgets.common.layout import EXPLORE_VIEW, literal, showing_errors
from seedtopics.widgets.common.next_steps import step_after
from seedtopics.widgets.common.projects import latest_result
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.explore.bulk import last_bulk_step
from seedtopics.widgets.explore.text_list import browse_texts
from seedtopics.widgets.explore.text_map import text_map
from seedtopics.workspace.checks import list_checks

st.title("Explore", anchor=False)
result, _ = latest_result("There are no tagged texts to explore yet.")
filters = filter_bar(result, result.run.project_id, result.run.id)
checks = list_checks(workspace(), result.run.project_id)
selection = Selection(result, checks, filters)
with st.container(), showing_errors():
    for note in (*result.doubts, *result.notes):
        st.caption(literal(note))
    last_bulk_step(result.run.project_id)

texts, maps, typed = st.tabs(["Texts", "Map", "Try a text"], key=EXPLORE_VIEW, on_change="rerun")
with texts, showing_errors():
    if texts.open:
        browse_texts(result, selection)
with maps, showing_errors():
    if maps.open:
        text_map(result, selection)
with typed, showing_errors():
    if typed.open:
        explain_typed(result)
step_after("explore", result, checks)
