"""Tune: move γ, ω and thresholds, and watch precision and recall."""

import streamlit as st

from seedtopics.report.origin import SYNTHETIC_NOTE
from seedtopics.widgets.common.layout import AUDIT_PAGE, showing_errors, title_with_glossary
from seedtopics.widgets.common.measures import choose_truth
from seedtopics.widgets.common.next_steps import step_after
from seedtopics.widgets.common.projects import latest_result
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.tune.thresholds import threshold_buttons
from seedtopics.widgets.tune.tuner import growing_grid, take_moves, tuner
from seedtopics.workspace.checks import list_checks

title_with_glossary("Tune")
st.caption("Move the sliders to trade wrong tags (precision) against missed ones (recall). No tag changes until Apply.")
result, files = latest_result("There is no run to tune yet.")
run, names = result.run, result.tags.codebook.names
checks = list_checks(workspace(), run.project_id)

choices = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
with choices:
    topic = st.selectbox("Topic", names, None, placeholder="All topics", key=f"tuned topic {run.project_id}", width=240)
    column = None if topic is None else names.index(topic)
    buttons = st.container(width="content")
    truth = choose_truth(result, checks)
# Each part has a container of its own, so that one appearing does not reset those below it.
notices, plots = st.container(), st.container()
with notices, showing_errors():
    take_moves(run)
    preview = growing_grid(result, truth)
    with showing_errors():
        threshold_buttons(buttons, preview, column)
    if not preview.can_measure(column):
        st.page_link(AUDIT_PAGE, label="Audit some texts to see precision and recall", icon=":material/fact_check:")
    with plots:
        tuner(preview, column)
if any(file.synthetic for file in files):
    st.caption(SYNTHETIC_NOTE)
step_after("tune", result, checks)
