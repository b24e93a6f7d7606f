"""A spot check of one topic's tags: its questions, its precision, and those of the other topics."""

from collections.abc import Sequence

import streamlit as st

from seedtopics.analysis.accuracy.caveats import SPOT_CHECK_CAVEAT, tuning_caveat
from seedtopics.analysis.accuracy.spot_check import SpotCheck
from seedtopics.checks.answers import Check
from seedtopics.plots.style import percent, points_range
from seedtopics.widgets.common.layout import counted, showing_errors
from seedtopics.widgets.common.measures import headline, topic_table
from seedtopics.widgets.common.past_answers import past_answers
from seedtopics.widgets.common.question_card import QuestionCard
from seedtopics.widgets.common.state import checked_result, topic_colours
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.tuning import tuned_on
from seedtopics.workspace.store.schema import Run


def spot_checking(result: RunResult, checks: Sequence[Check], column: int, card: QuestionCard) -> None:
    run, delivered = result.run, checked_result(result.run)
    spot_check = delivered.spot_check(checks, column)
    left, right = st.columns([2, 1], gap="medium")
    with left, showing_errors():
        rows = spot_check.unasked
        card.ask(result, column, rows, (spot_check.texts - len(rows), spot_check.texts), teaches=False)
    with right, showing_errors():
        _standing(run, spot_check)
    with st.container(), showing_errors():
        _all_topics(delivered, checks)
    with st.container(), showing_errors():
        past_answers(run.project_id, checks, card.end_undo, result.tags.codebook.ids[column])


def _standing(run: Run, spot_check: SpotCheck) -> None:
    tags = counted(spot_check.tagged, "tag")
    if not spot_check.tagged:
        st.info("This topic has no tags, so there is nothing to spot-check.")
    elif (precision := spot_check.precision) is None:
        st.caption(
            f"Its precision shows when you have answered {counted(spot_check.texts, 'text')}, drawn at random. "
            f"It has {tags}, and earlier answers count."
        )
    else:
        headline({"Precision": precision})
        rest = (
            f"The other {spot_check.unread:,} are judged by {len(spot_check.rows)} of the tagger's own, drawn at "
            f"random, of which {spot_check.right} were right."
        )
        st.caption(
            f"Of the {tags} in counts and downloads, you have answered yes to {spot_check.confirmed:,}. "
            f"{rest if spot_check.unread else ''} The interval is a 95% one."
        )
        missed = "It says nothing of the texts that were missed."
        st.caption(" ".join([SPOT_CHECK_CAVEAT, missed, *tuning_caveat(tuned_on(run))]))
    if spot_check.texts < len(spot_check.rows):
        st.caption(
            f"The {len(spot_check.rows)} tags that were drawn are on {counted(spot_check.texts, 'distinct text')}. "
            "A repeated text is asked once, and counts each time that it was drawn."
        )
    if spot_check.skipped:
        st.caption(f"Skipped: {spot_check.skipped:,}. Skipping the hard texts makes the tagger look better.")


def _all_topics(result: RunResult, checks: Sequence[Check]) -> None:
    box = st.expander("All topics", key=f"spot-checked topics {result.run.project_id}", on_change="rerun")
    if not box.open:
        return
    spot_checks = [result.spot_check(checks, column) for column in range(len(result.tags.codebook))]
    precisions = [each.precision for each in spot_checks]
    shown = {
        "Tagged": [f"{each.tagged:,}" for each in spot_checks],
        "Answered yes": [f"{each.confirmed:,}" for each in spot_checks],
        "Spot check's precision": [
            f"{percent(float(p.value))} ({points_range(float(p.low), float(p.high))})" if p else "" for p in precisions
        ],
    }
    with box:
        topic_table(result.tags.codebook, topic_colours(result.run.project_id), None, shown)
        if any(precisions):
            st.caption(" ".join([SPOT_CHECK_CAVEAT, *tuning_caveat(tuned_on(result.run))]))
