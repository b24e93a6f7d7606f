"""The random audit: the topics that it covers, its card, how far it has to go, and what it shows so far."""

import math
from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seedtopics.analysis.accuracy.estimates import MEASURES, Estimates
from seedtopics.analysis.accuracy.truth import FEWEST_POSITIVES, Truth
from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.checks.answers import AUDIT, Check, in_queue, skipped
from seedtopics.codebook.topics import Codebook
from seedtopics.listing import quoted
from seedtopics.widgets.audit.card import AuditCard
from seedtopics.widgets.common.audit_plan import audit_goal, audited_topics, topics_heading_the_report
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.measures import headline, means_over, show_caveats, topic_table
from seedtopics.widgets.common.past_answers import past_answers
from seedtopics.widgets.common.settings import remembered
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.workspace.projects import get_project, remember
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.views.audit import FEW_TOPICS, audited_keys, topics_so_far

# About as many as the report's first page names.
_HEADLINES = 6


def random_audit(result: RunResult, codebook: Codebook, checks: list[Check], controls: DeltaGenerator) -> None:
    project = get_project(workspace(), result.run.project_id)
    ids, card = audited_topics(result, checks), AuditCard.of(project.id)
    with controls, showing_errors():
        if len(codebook) > FEW_TOPICS:
            _choose_topics(result, codebook, checks, ids)
    suggest = controls.toggle(
        "Show suggestions",
        help="People tend to accept the tagger's suggestions, so answers that saw any are marked as such.",
        **remembered(project, "suggest_in_audit", False),
    )
    left, right = st.columns([2, 1], gap="medium")
    with left, showing_errors():
        card.ask(result, [topic for topic in codebook if topic.id in ids], checks, suggest)
    truth = result.audit_truth(checks)
    estimates = result.estimates(truth)
    with right, showing_errors():
        _progress(result, codebook, checks, ids)
        _accuracy(result, truth, estimates, checks)
    with st.container(), showing_errors():
        if len(truth):
            _by_topic(result, truth, topics_so_far(checks, result.tags.codebook.ids))
    with st.container(), showing_errors():
        past_answers(project.id, checks, card.end_undo, weights=truth.weight_by_key)


def _cover(project_id: str, topic_ids: Sequence[str]) -> None:
    remember(workspace(), project_id, audited_topics=list(topic_ids))


def _choose_topics(result: RunResult, codebook: Codebook, checks: list[Check], ids: list[str]) -> None:
    names, cover = codebook.names_by_id, partial(_cover, result.run.project_id)
    label = f"All {len(ids)} topics" if len(ids) == len(names) else f"{len(ids)} of {len(names)} topics"
    with st.popover(label, key="audited topics box"):
        st.caption(
            "Fewer topics make each text quicker. The others' shares stay uncorrected, and the report says so. "
            "If you add a topic later, the audited texts are asked again."
        )
        with st.container(horizontal=True):
            st.button("Those that head the report", on_click=lambda: cover(topics_heading_the_report(result, checks)))
            st.button("All topics", on_click=cover, args=[codebook.ids])
        st.session_state[key := f"audited topics {result.run.project_id}"] = ids
        st.multiselect(
            "Topics to audit",
            list(names),
            format_func=names.__getitem__,
            key=key,
            on_change=lambda: cover(st.session_state[key]),
        )


def _progress(result: RunResult, codebook: Codebook, checks: list[Check], ids: list[str]) -> None:
    goal, done = audit_goal(result, checks, ids), len(audited_keys(checks, ids) & {*result.audit_truth(checks).keys})
    known = f"Each audited topic's share is corrected, to within {math.ceil(100 * (goal.margin or 0))} points."
    with st.container():
        if goal.has_enough:
            st.success(f"**{done:,} audited**, which is enough. {known if goal.margin else ''}")
            leading = topics_heading_the_report(result, checks)[:_HEADLINES] if len(ids) < len(codebook) else []
            if more := [id for id in leading if id not in ids]:
                names = quoted([codebook.names_by_id[id] for id in more])
                st.caption(literal(f"Near the head of the report now, and not audited: {names}."))
                add = "Audit it too" if len(more) == 1 else "Audit them too"
                st.button(add, on_click=_cover, args=[result.run.project_id, [*ids, *more]])
        else:
            st.progress(min(1, done / max(1, goal.texts)), f"**{done:,} audited**, of about {goal.texts:,}")
            st.caption(known if goal.margin else f"Correcting a file's shares takes {FEWEST_CHECKS} of its texts.")


def _accuracy(result: RunResult, truth: Truth, estimates: Estimates, checks: list[Check]) -> None:
    if estimates.measurable.any():
        headline({measure: estimates.overall(measure) for measure in MEASURES})
        st.caption(f"{means_over(estimates)}, with 95% intervals.")
        show_caveats(truth, result.run)
    else:
        st.caption(f"Precision and recall appear once the audit has {FEWEST_POSITIVES} texts of one topic.")
    if skips := len(skipped(checks, AUDIT)):
        st.caption(f"Skipped in the audit: {skips:,}. Skipping the hard texts makes the tagger look better.")
    if elsewhere := len(in_queue(checks, AUDIT)) - len(truth):
        st.caption(f"Not counted, since this run lacks their text or topics: {counted(elsewhere, 'audit check')}.")


def _by_topic(result: RunResult, truth: Truth, ids: list[str]) -> None:
    st.subheader("The audit, by topic", anchor=False)
    measured = result.estimates(truth), truth
    topic_table(result.tags.codebook, topic_colours(result.run.project_id), measured, {}, only=ids)
