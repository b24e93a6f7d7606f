"""Tune: move γ, ω and thresholds, and watch precision and recall."""

from dataclasses import replace

import streamlit as st

from seedtopics.widgets.common.layout import title_with_glossary
from seedtopics.widgets.common.measures import choose_truth
from seedtopics.widgets.common.projects import latest_result
from seedtopics.widgets.common.run_status import run_status
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.widgets.common.teaching import teaching_controls
from seedtopics.widgets.tune import views
from seedtopics.widgets.tune.controls import sliders, threshold_controls
from seedtopics.widgets.tune.grid import growing_grid
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.drafts import load_draft
from seedtopics.workspace.jobs.tuning import GridStore
from seedtopics.workspace.views.preview import Preview

title_with_glossary("Tune")
result, files = latest_result("There is no run to tune yet.")
run, names = result.run, result.tags.codebook.names
store, draft, checks = (
    GridStore(workspace(), run),
    load_draft(workspace(), run),
    list_checks(workspace(), run.project_id),
)

with st.container(key="sliders"):
    sliders(run, draft, store.gammas, store.omegas)
# Each part has a container of its own, so that one appearing does not reset those below it.
with st.container():
    run_status(run.project_id)
with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
    topic = st.selectbox("Topic", names, None, placeholder="All topics", key=f"tuned topic {run.project_id}", width=260)
    truth = choose_truth(result, files, checks)
    with st.container():
        grid = growing_grid(run, store)
if grid is None:
    st.info("The first plots will show in a moment.")
    st.stop()
with st.container():
    if (shown := grid.nearest_fitted(draft.point)) != draft.point:
        st.info(f"This setting is fitted next. Until then, the page shows γ = {shown.gamma:g} and ω = {shown.omega:g}.")
        draft = replace(draft, gamma=shown.gamma, omega=shown.omega)

preview, colours = Preview(result, grid, draft, truth), topic_colours(run.project_id)
column = None if topic is None else names.index(topic)
with st.container():
    (views.measured_plots if preview.can_measure(column) else views.unmeasured_plots)(preview, column, colours)
views.moves_and_backends(preview, column, colours)
st.subheader("Thresholds", anchor=False)
with st.container():
    threshold_controls(preview, column)
views.by_topic(preview, colours)
if len(grid.rows) < len(result.texts):
    st.caption(f"Counts are of a sample of {len(grid.rows):,} of the {len(result.texts):,} texts.")
st.subheader("Teach the tagger", anchor=False)
teaching_controls(run, checks)
