"""The Review page: the topic, its card, and what its rounds have changed."""

import streamlit as st

from seedtopics.analysis.accuracy.spot_check import SPOT_CHECK_TEXTS
from seedtopics.analysis.rounds import ROUND
from seedtopics.widgets.common.corrections import past_answers
from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.run_status import run_status
from seedtopics.widgets.common.settings import remembered, set_remembered
from seedtopics.widgets.common.state import taught_checks, workspace
from seedtopics.widgets.common.waiting import job_progress
from seedtopics.widgets.review.card import HELD_QUESTIONS, CardLog, review_card
from seedtopics.widgets.review.standing import all_topics, round_standing, spot_check_standing
from seedtopics.workspace import queue
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.fitting import WARMING_JOB, start_warming
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.rounds import Review, start_full_round
from seedtopics.workspace.runs.starting import is_running
from seedtopics.workspace.runs.stored import list_runs

_MODES = {
    "Teach": "Doubtful texts, in rounds of ten",
    "Spot check": f"{SPOT_CHECK_TEXTS} of its tags at random, for precision",
}


@st.fragment
def reviewing(result: RunResult) -> None:
    run, log = result.run, CardLog.with_new_answers()
    # A round can start only from the latest run, and the page may be about to be drawn again for a newer one.
    busy = is_running(workspace(), run.project_id) or list_runs(workspace(), run.project_id)[0].id != run.id
    checks = list_checks(workspace(), run.project_id)
    review = Review(result, checks, taught_checks(run))
    column, teaches = _choices(review)
    left, right = st.columns([2, 1], gap="medium")
    with right.container(), showing_errors():
        # A round would change the tags that a spot check is drawn from.
        busy = busy or (teaches and start_full_round(workspace(), run, review.in_round))
    if not busy and st.session_state.get("warmed") != run.id:
        start_warming(workspace(), run)
        st.session_state["warmed"] = run.id

    spot_check = result.spot_check(checks, column)
    if teaches:
        rows, progress = review.questions(column, HELD_QUESTIONS), (review.in_round(column), ROUND)
    else:
        rows = spot_check.unasked
        progress = spot_check.texts - len(rows), spot_check.texts
    with left:
        review_card(log, result, column, rows, teaches, progress)
    with right:
        with st.container():
            warming = queue.latest_job(workspace(), run.project_id, WARMING_JOB)
            if busy and warming and warming.active:
                job_progress(warming.id, "The round waits for this run's model to load.")
            else:
                run_status(run.project_id)
        if teaches:
            round_standing(review, column, busy)
        else:
            spot_check_standing(review, spot_check)
    all_topics(review)
    past_answers(result, checks, result.tags.codebook.ids[column])


def _choices(review: Review) -> tuple[int, bool]:
    codebook, project = review.result.tags.codebook, get_project(workspace(), review.result.run.project_id)
    names = codebook.names_by_id
    # Taken out of the address, so that it does not overrule the next choice.
    if (linked := st.query_params.pop("topic", None)) in names:
        set_remembered(project, "reviewed_topic", linked)
    elif linked:
        st.toast("The link names a topic that the last run does not have.")
    if st.session_state[remembered(project, "reviewed_topic", None, names)["key"]] is None:
        set_remembered(project, "reviewed_topic", codebook.ids[next(iter(review.by_need), 0)])
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        kept = remembered(project, "reviewed_topic", None)
        id = st.selectbox("Topic", list(names), format_func=names.__getitem__, width=280, **kept)
        mode = st.radio(
            "Mode", list(_MODES), captions=list(_MODES.values()), horizontal=True, label_visibility="collapsed"
        )
    return codebook.ids.index(id), mode == "Teach"
