"""The Teach page: the topic, its card, what its rounds have changed, and where to go next."""

import streamlit as st

from seedtopics.analysis.rounds import ROUND
from seedtopics.widgets.common.fragments import rerun_if_deleted
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.measures import topic_table
from seedtopics.widgets.common.next_steps import step_after
from seedtopics.widgets.common.past_answers import past_answers
from seedtopics.widgets.common.question_card import QuestionCard, choose_topic
from seedtopics.widgets.common.run_status import run_status
from seedtopics.widgets.common.settings import set_remembered
from seedtopics.widgets.common.state import checked_result, taught_checks, topic_colours, workspace
from seedtopics.widgets.common.waiting import job_progress
from seedtopics.widgets.teach.all_answers import teaching_controls
from seedtopics.workspace import queue
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.fitting import WARMING_JOB
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.rounds import Rounds, start_full_round, start_round
from seedtopics.workspace.runs.starting import is_running
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.runs.tuning import topics_with_thresholds
from seedtopics.workspace.store.schema import Run

_HELD_QUESTIONS = 40


@st.fragment
def teaching(result: RunResult) -> None:
    rerun_if_deleted(run := result.run)
    card, checks = QuestionCard.with_new_answers(), list_checks(workspace(), run.project_id)
    # A round can start only from the latest run, and the page may be about to be drawn again for a newer one.
    busy = is_running(workspace(), run.project_id) or list_runs(workspace(), run.project_id)[0].id != run.id
    rounds = Rounds(result, checks, taught_checks(run))
    column = choose_topic(result, "reviewed_topic", next(iter(rounds.by_need), 0))
    left, right = st.columns([2, 1], gap="medium")
    with right.container(), showing_errors():
        busy = busy or start_full_round(workspace(), run, rounds.in_round)
        if not busy and st.session_state.get("warmed") != run.id:
            # The worker loads the run's fit while the analyst gives their first answers.
            queue.submit_for_run(workspace(), run, WARMING_JOB)
            st.session_state["warmed"] = run.id
    with left, showing_errors():
        card.ask(result, column, rounds.questions(column, _HELD_QUESTIONS), (rounds.in_round(column), ROUND), True)
    with right, showing_errors():
        with st.container():
            _work(run, busy)
        _round_standing(rounds, column, busy)
    with st.container(), showing_errors():
        teaching_controls(run, checks)
    with st.container(), showing_errors():
        _all_topics(rounds)
    with st.container(), showing_errors():
        past_answers(run.project_id, checks, card.end_undo, result.tags.codebook.ids[column])
    step_after("teach", result, checks)


def _work(run: Run, busy: bool) -> None:
    warming = queue.latest_job(workspace(), run.project_id, WARMING_JOB)
    if busy and warming and warming.active:
        job_progress(warming.id, "The round waits for this run's model to load.")
    else:
        run_status(run.project_id)


def _round_standing(rounds: Rounds, column: int, busy: bool) -> None:
    run, tags = rounds.result.run, rounds.result.tags
    topic, last = tags.codebook.topics[column], rounds.last_round(column)
    count = int(checked_result(run).tags.tagged[:, column].sum())
    # Tune, or teaching from all answers, may have moved the count since the round.
    is_current = last and last.after == tags.tagged[:, column].sum()
    counts = f"{last.before:,} → {counted(last.after, 'text')}" if last and is_current else counted(count, "text")
    st.subheader(literal(f"{topic.name}: {counts}"), anchor=False)
    if last:
        st.caption(f"The last round moved {counted(last.moved, 'text')} besides those that you answered.")
    else:
        st.caption(f"After every {ROUND} answers, this topic is taught again. No other topic changes.")
    with st.container():
        if rounds.is_settled(column):
            st.success("This topic has settled: more answers would change little.")
        elif last and last.moved_much:
            st.info("That was a big move, so keep going: another round may move it again.")
        elif last:
            st.info("Keep going: it takes another round to tell whether this topic has settled.")
        if topic.id in topics_with_thresholds(workspace(), run):
            st.info("A round finds this topic's cut-off anew, and so clears the threshold that you set on Tune.")
    _next_topic(rounds, column)
    with st.container():
        untaught = 0 if busy else rounds.untaught(column)
        what = "your changes" if rounds.has_revised(column) else counted(untaught, "new answer")
        about = f"Teaches it {what} without waiting for a full round. Answers from Audit and Explore count too."
        if untaught and st.button("Teach this topic now", key="teach now", help=about):
            with showing_errors():
                start_round(workspace(), run, topic.id)
                st.rerun()


def _next_topic(rounds: Rounds, column: int) -> None:
    if not rounds.by_need:
        st.caption("Every topic has settled.")
    elif (neediest := rounds.by_need[0]) == column:
        st.caption("This topic needs answers most: the tagger is least sure of it.")
    else:
        topic, project_id = rounds.result.tags.codebook.topics[neediest], rounds.result.run.project_id
        st.caption("The topic that needs answers most:")
        st.button(
            literal(topic.name),
            type="primary" if rounds.is_settled(column) else "secondary",
            icon=":material/arrow_forward:",
            key="neediest",
            wrap=True,
            on_click=lambda: set_remembered(get_project(workspace(), project_id), "reviewed_topic", topic.id),
        )


def _all_topics(rounds: Rounds) -> None:
    result = rounds.result
    box = st.expander("All topics", key=f"taught topics {result.run.project_id}", on_change="rerun")
    if not box.open:
        return
    columns, by_need = range(len(result.tags.codebook)), rounds.by_need
    shown = {
        "Tagged": [f"{count:,}" for count in checked_result(result.run).tags.tagged.sum(axis=0)],
        "Answers": [f"{count:,}" for count in rounds.asked],
        "Last round": [f"{last.before:,} → {last.after:,}" if last else "" for last in map(rounds.last_round, columns)],
        "Need, 1 first": [str(by_need.index(c) + 1) if c in by_need else "Settled" for c in columns],
    }
    with box:
        topic_table(result.tags.codebook, topic_colours(result.run.project_id), None, shown)
