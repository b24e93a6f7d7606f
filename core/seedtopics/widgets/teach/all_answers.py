"""Teaching every topic at once, from the answers given on any page."""

import streamlit as st

from seedtopics.checks.answers import Check, merge_checks
from seedtopics.listing import listed
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.state import taught_checks, workspace
from seedtopics.workspace.runs.starting import is_running, start_teaching
from seedtopics.workspace.runs.tuning import clear_thresholds, topics_with_thresholds
from seedtopics.workspace.store.schema import Run


def teaching_controls(run: Run, checks: list[Check]) -> None:
    taught, present = (
        {(check.key, *answer) for check in given for answer in check.answers.items()}
        for given in (taught_checks(run), merge_checks(checks))
    )
    learnt, new = (len({key for key, _, _ in answers}) for answers in (taught, taught ^ present))
    busy = is_running(workspace(), run.project_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        teach = st.button("Teach from all answers", icon=":material/school:", disabled=busy or not new)
        stop = bool(taught) and st.button("Tag without them", type="tertiary", disabled=busy)
        if taught:
            st.caption(
                f"This run learnt from {counted(learnt, 'text')}, with {new or 'none'} new or changed since. "
                "Each is scored as if its answers had not been given."
            )
        else:
            st.caption(
                f"Every topic learns from every answer: {counted(new, 'text')} so far. "
                "That includes any audit, which stays a fair measure."
            )
    if teach or stop:
        moving = {id for _, id, _ in (taught ^ present if teach else taught)}
        if at_stake := {id: name for id, name in topics_with_thresholds(workspace(), run).items() if id in moving}:
            _ask_about_thresholds(run, teach, at_stake)
        else:
            _start(run, teach)


@st.dialog("Keep your thresholds?")
def _ask_about_thresholds(run: Run, teaches: bool, topics: dict[str, str]) -> None:
    st.markdown(
        literal(
            f"You have set thresholds on Tune for {listed(list(topics.values()))}. The new run finds their cut-offs "
            "anew, and a threshold would move them a second time. γ and ω stay as they are either way."
        )
    )
    with st.container(horizontal=True):
        if st.button("Clear them and go on", type="primary"):
            clear_thresholds(workspace(), run, topics)
            _start(run, teaches)
        if st.button("Keep them and go on"):
            _start(run, teaches)


def _start(run: Run, teaches: bool) -> None:
    with showing_errors():
        start_teaching(workspace(), run.project_id, teaches)
        st.rerun()
