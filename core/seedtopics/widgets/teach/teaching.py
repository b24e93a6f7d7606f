"""The Teach page: the topic, its card, what its rounds have changed, and where to go next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from seedtopics.analysis.accuracy.caveats import SPOT_CHECK_CAVEAT, tuning_caveat
from seedtopics.analysis.accuracy.spot_check import SPOT_CHECK_TEXTS, SpotCheck
from seedtopics.analysis.rounds import ROUND
from seedtopics.checks.answers import TEACHING, Check
from seedtopics.plots.style import percent, points_range
from seedtopics.text.markup import readable_line
from seedtopics.widgets.common.components import Inbox
from seedtopics.widgets.common.corrections import past_answers
from seedtopics.widgets.common.layout import AUDIT_PAGE, counted, literal, showing_errors
from seedtopics.widgets.common.measures import headline, topic_table
from seedtopics.widgets.common.quotes import excerpt
from seedtopics.widgets.common.run_status import run_status
from seedtopics.widgets.common.settings import remembered, set_remembered
from seedtopics.widgets.common.state import taught_checks, topic_colours, workspace
from seedtopics.widgets.common.waiting import job_progress
from seedtopics.workspace import queue
from seedtopics.workspace.checks import add_check, list_checks, take_back
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.fitting import WARMING_JOB
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.rounds import Review, open_round, start_full_round, start_round
from seedtopics.workspace.runs.starting import is_running
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.runs.tuning import topics_with_thresholds, tuned_on
from seedtopics.workspace.store.database import Workspace

_MODES = {
    "Teach": "Doubtful texts, in rounds of ten",
    "Spot check": f"{SPOT_CHECK_TEXTS} of its tags at random, for precision",
}
_HELD_QUESTIONS = 40
_COMPONENT = "question_card"
# On each side of the deciding sentence.
_MOST_CHARACTERS = 3000


@st.fragment
def teaching(result: RunResult) -> None:
    run, log = result.run, _CardLog.with_new_answers()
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
        # The worker loads the run's fit while the analyst gives their first answers.
        queue.submit_for_run(workspace(), run, WARMING_JOB)
        st.session_state["warmed"] = run.id

    spot_check = result.spot_check(checks, column)
    if teaches:
        rows, progress = review.questions(column, _HELD_QUESTIONS), (review.in_round(column), ROUND)
    else:
        rows = spot_check.unasked
        progress = spot_check.texts - len(rows), spot_check.texts
    with left:
        _review_card(log, result, column, rows, teaches, progress)
    with right:
        with st.container():
            warming = queue.latest_job(workspace(), run.project_id, WARMING_JOB)
            if busy and warming and warming.active:
                job_progress(warming.id, "The round waits for this run's model to load.")
            else:
                run_status(run.project_id)
        if teaches:
            _round_standing(review, column, busy)
        else:
            _spot_check_standing(review, spot_check)
    _all_topics(review)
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


@dataclass
class _CardLog:
    """What this tab's card was asked and has answered.

    `texts` has each question's project, text, and the marks of the run's files.
    """

    texts: dict[str, tuple[str, str, list[str]]] = field(default_factory=dict)
    saved: dict[str, int] = field(default_factory=dict)

    @classmethod
    def with_new_answers(cls) -> "_CardLog":
        log = st.session_state.setdefault("review log", cls())
        with showing_errors():
            Inbox.of(_COMPONENT).open(partial(log._save, workspace()))
        return log

    def _save(self, store: Workspace, message: dict[str, Any]) -> None:
        if (action := message["action"]) == "undo":
            if message["of"] in self.saved:
                take_back(store, [self.saved.pop(message["of"])])
        elif message["question"] in self.texts:
            (project_id, text, file_marks), topic_id = self.texts[message["question"]], message["topic"]
            answers, skipped = ({}, topic_id) if action == "skip" else ({topic_id: action == "yes"}, None)
            frame = None if message["teaches"] else file_marks
            check = Check(text, answers, TEACHING, saw_suggestions=True, skipped_topic=skipped, drawn_from=frame)
            self.saved[message["stamp"]] = add_check(store, project_id, check)
            if message["teaches"]:
                open_round(store, project_id, topic_id)


def _review_card(
    log: _CardLog, result: RunResult, column: int, rows: Sequence[int], teaches: bool, progress: tuple[int, int]
) -> None:
    """Draw the questions about these rows. `progress` is how many of how many are answered.

    One is asked at a time. The browser holds the next ones, so it never waits for the server.
    """
    project_id, topic = result.run.project_id, result.tags.codebook.topics[column]
    questions = []
    for row in rows:
        id, text = f"{project_id} {result.tags.keys[row]}", readable_line(result.texts[row])
        log.texts[id] = project_id, result.texts[row], result.file_marks
        evidence = result.tags.best_sentence(row, column)
        before, marked, after = excerpt(text, evidence, _MOST_CHARACTERS, _MOST_CHARACTERS)
        context = result.context(row)
        questions.append({"id": id, "before": before, "marked": marked, "after": after, "context": context})
    about = topic.description or (f"Seed words: {', '.join(topic.seeds)}" if topic.seeds else "")
    Inbox.of(_COMPONENT).mount(
        {
            "topic": {
                "id": topic.id,
                "name": topic.name,
                "about": about,
                "colour": topic_colours(project_id)[topic.id],
            },
            "subject": f"{project_id} {topic.id} {teaches}",
            "teaches": teaches,
            "questions": questions,
            "progress": progress,
        }
    )


def _round_standing(review: Review, column: int, busy: bool) -> None:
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
        st.page_link(AUDIT_PAGE, label="Every topic has settled. Next: audit some texts", icon=":material/fact_check:")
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


def _spot_check_standing(review: Review, spot_check: SpotCheck) -> None:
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


def _all_topics(review: Review) -> None:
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
