"""The Audit page: a random audit or a spot check, the checks file, and where to go next."""

import streamlit as st

from seedtopics.analysis.accuracy.spot_check import SPOT_CHECK_TEXTS
from seedtopics.widgets.audit.checks_file import file_tools
from seedtopics.widgets.audit.random_audit import random_audit
from seedtopics.widgets.audit.spot_checking import spot_checking
from seedtopics.widgets.common.fragments import rerun_if_deleted
from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.next_steps import step_after
from seedtopics.widgets.common.question_card import QuestionCard, choose_topic
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.runs.results import RunResult

_RANDOM, _SPOT = "Random audit", "Spot check"
_MODES = {_RANDOM: "Corrects the shares", _SPOT: f"{SPOT_CHECK_TEXTS} tags of one topic"}


@st.fragment
def auditing(result: RunResult) -> None:
    rerun_if_deleted(run := result.run)
    questions = QuestionCard.with_new_answers()
    checks, codebook = list_checks(workspace(), run.project_id), current_codebook(workspace(), run.project_id).codebook
    if "topic" in st.query_params:
        st.session_state["audit mode"] = _SPOT
    controls = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    mode = controls.radio(
        "Mode", _MODES, captions=list(_MODES.values()), horizontal=True, label_visibility="collapsed", key="audit mode"
    )
    with st.container(), showing_errors():
        if mode == _RANDOM:
            random_audit(result, codebook, checks, controls)
        else:
            with controls:
                column = choose_topic(result, "spot_checked_topic", int(result.tags.tagged.sum(axis=0).argmax()))
            spot_checking(result, checks, column, questions)
    with st.container(), showing_errors():
        file_tools(result, codebook, checks)
    step_after("audit", result, checks)
