"""Where a topic's review stands, and where to go next."""

import streamlit as st

from seedtopics.analysis.accuracy.caveats import SPOT_CHECK_CAVEAT, tuning_caveat
from seedtopics.analysis.accuracy.spot_check import SpotCheck
from seedtopics.analysis.rounds import ROUND
from seedtopics.plots.style import percent, points_range
from seedtopics.widgets.common.layout import CHECK_PAGE, counted, literal, showing_errors
from seedtopics.widgets.common.measures import headline, topic_table
from seedtopics.widgets.common.settings import set_remembered
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.rounds import Review, start_round
from seedtopics.workspace.runs.tuning import topics_with_thresholds, tuned_on


def round_standing(review: Review, column: int, busy: bool) -> None:
    run, tags = review.result.run, review.result.tags
    topic, last = tags.codebook.topics[column], review.last_round(column)
    count = int(tags.tagged[:, column].sum())
    # Tune, or teaching on Check, may have moved the count since the round.
    before = f"{last.before:,} → " if last and last.after == count else ""
    st.subheader(literal(f"{topic.name}: {before}{counted(count, 'text')}"), anchor=False)
    if last:
        st.caption(f"The last round moved {counted(last.moved, 'text')} besides those that you answered.")
    else:
        st.caption(f"After every {ROUND} answers, this topic is taught again. No other topic changes.")
    with st.container():
        if review.is_settled(column):
            st.success("More answers would change little. A spot check can measure it now.")
        elif last and last.moved_much:
            st.info("That was a big move, so keep going: another round may move it again.")
        elif last:
            st.info("Keep going: it takes another round to tell whether this topic has settled.")
        if topic.id in topics_with_thresholds(workspace(), run):
            st.info("A round finds this topic's cut-off anew, and so clears the threshold that you set on Tune.")
    _next_topic(review, column)
    with st.container():
        untaught = 0 if busy else review.untaught(column)
        what = "your changes" if review.has_revised(column) else counted(untaught, "new answer")
        if untaught and st.button(f"Teach {what} now", key="teach now", type="tertiary"):
            with showing_errors():
                start_round(workspace(), run, topic.id)
                st.rerun()


def _next_topic(review: Review, column: int) -> None:
    if not review.by_need:
        st.page_link(CHECK_PAGE, label="Every topic has settled. Next: audit some texts", icon=":material/fact_check:")
    elif (neediest := review.by_need[0]) == column:
        st.caption("This topic needs answers most: it has the largest part of doubtful texts, for its answers so far.")
    else:
        topic, project_id = review.result.tags.codebook.topics[neediest], review.result.run.project_id
        st.caption("The topic that needs answers most:")
        st.button(
            literal(topic.name),
            type="primary" if review.is_settled(column) else "secondary",
            icon=":material/arrow_forward:",
            key="neediest",
            wrap=True,
            on_click=lambda: set_remembered(get_project(workspace(), project_id), "reviewed_topic", topic.id),
        )


def spot_check_standing(review: Review, spot_check: SpotCheck) -> None:
    if not spot_check.tagged:
        st.info("This topic has no tags, so there is nothing to spot-check.")
    elif (precision := spot_check.precision) is None:
        st.caption(
            f"Its precision shows when you have answered {counted(spot_check.texts, 'text')} drawn from its "
            f"{counted(spot_check.tagged, 'tag')}. Earlier answers count, and the topic is not taught meanwhile."
        )
    else:
        headline({"Precision": precision})
        st.caption(
            f"{spot_check.right} right of {len(spot_check.rows)} drawn from the tagger's "
            f"{counted(spot_check.tagged, 'tag')}, with a 95% interval. {SPOT_CHECK_CAVEAT} "
            "It says nothing of the texts that were missed."
        )
        st.caption(" ".join(tuning_caveat(tuned_on(review.result.run))))
    if spot_check.texts < len(spot_check.rows):
        st.caption(
            f"The {len(spot_check.rows)} tags that were drawn are on {counted(spot_check.texts, 'distinct text')}. "
            "A repeated text is asked once, and counts each time that it was drawn."
        )
    if spot_check.skipped:
        st.caption(f"Skipped: {spot_check.skipped:,}. Skipping the hard texts makes the tagger look better.")


def all_topics(review: Review) -> None:
    result = review.result
    box = st.expander("All topics", key=f"reviewed topics {result.run.project_id}", on_change="rerun")
    if not box.open:
        return
    columns = range(len(result.tags.codebook))
    rounds = map(review.last_round, columns)
    precisions = [result.spot_check(review.checks, c).precision for c in columns]
    shown = {
        "Tagged": [f"{count:,}" for count in result.tags.tagged.sum(axis=0)],
        "Answers": [f"{count:,}" for count in review.asked],
        "Last round": [f"{last.before:,} → {last.after:,}" if last else "" for last in rounds],
        "Need, 1 first": [str(review.by_need.index(c) + 1) if c in review.by_need else "Settled" for c in columns],
        "Spot check's precision": [
            f"{percent(float(p.value))} ({points_range(float(p.low), float(p.high))})" if p else "" for p in precisions
        ],
    }
    with box:
        topic_table(result.tags.codebook, topic_colours(result.run.project_id), None, shown)
        if any(precisions):
            st.caption(" ".join([SPOT_CHECK_CAVEAT, *tuning_caveat(tuned_on(result.run))]))
