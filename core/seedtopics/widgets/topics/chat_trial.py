"""What a chat model's run would cost, and whether it is worth it."""

import html

import streamlit as st

from seedtopics.analysis.accuracy.caveats import caveats
from seedtopics.analysis.accuracy.estimates import MEASURES, Estimates
from seedtopics.analysis.accuracy.truth import FEWEST_POSITIVES
from seedtopics.listing import quoted
from seedtopics.plots.style import percent
from seedtopics.widgets.common.layout import AUDIT_PAGE, counted, literal, showing_errors
from seedtopics.widgets.common.state import run_result, workspace
from seedtopics.widgets.common.waiting import duration, job_progress
from seedtopics.workspace import queue
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.jobs.chat_trial import TRIAL_JOB, Comparison, comparison, trial_request
from seedtopics.workspace.runs.chatting import Workload, workload
from seedtopics.workspace.runs.inputs import RunInputs, fresh_inputs
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.runs.tuning import tuned_on
from seedtopics.workspace.store.schema import Run

_MOST_NAMED = 3


def chat_costs(project_id: str) -> None:
    """Say how many requests a run would send, and at the last measured pace, what they would take."""
    version = fresh_inputs(workspace(), project_id).fit_key, queue.work_stamp(workspace(), project_id, [], [])
    requests, asked, pace = _workload(project_id, version)
    if not requests:
        st.markdown("A run sends no request: every answer is stored.")
        return
    is_whole = len(asked) == len(current_codebook(workspace(), project_id).topics)
    about = "" if is_whole else literal(f", only about {quoted(asked, _MOST_NAMED)}")
    cost = ""
    if pace:
        tokens = f" and {float(f'{requests * pace.tokens:.2g}'):,.0f} tokens" if pace.tokens else ""
        cost = f" At the pace so far, that takes {'about' if is_whole else 'at most'} "
        cost += f"{duration(requests * pace.seconds)}{tokens}."
    st.markdown(f"A run sends **{counted(requests, 'request')}**{about}.{cost}")


@st.cache_data(max_entries=4, show_spinner="Counting the requests…")
def _workload(project_id: str, version: object) -> Workload:
    return workload(workspace(), project_id)


def chat_trial(project_id: str) -> None:
    result = next(map(run_result, list_runs(workspace(), project_id)), None)
    if result and RunInputs.of(result.run).fit_key == fresh_inputs(workspace(), project_id).fit_key:
        return  # the present run is this very one
    truth = result.audit_truth(list_checks(workspace(), project_id)) if result else None
    if result is None or truth is None or not truth.measurable.any():
        first = "audit more random texts" if result else "tag with Balanced, and audit some random texts"
        st.page_link(
            AUDIT_PAGE, label=f"Is it worth it? To find out before a whole run, {first}", icon=":material/balance:"
        )
        return
    request, job = trial_request(workspace(), result), queue.latest_job(workspace(), project_id, TRIAL_JOB)
    if answer := request.answer():
        _compared(comparison(request, answer, result), result.run)
    elif job and job.active:
        job_progress(job.id)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            tries = st.button("Is it worth it?", icon=":material/balance:")
            st.caption(f"Tries it on the {counted(len(truth), 'audited text')}, beside the present run.")
        if tries:
            with showing_errors():
                request.job(again=True)
                st.rerun()
        elif job and job.error and job.arguments.get("told") == request.arguments["told"]:
            st.error(literal(job.error))


def _compared(found: Comparison, run: Run) -> None:
    if not (topics := int(found.truth.measurable.sum())):
        st.caption(f"No present topic is in {FEWEST_POSITIVES} audited texts, so there is nothing to compare yet.")
        return
    taggers = {"The chat model": found.chat_model, f"The present run ({run.settings.preset})": found.present_run}
    head = "".join(f"<th>{name}</th>" for name in ["Is it worth it?", *MEASURES])
    rows = "".join(f"<tr><td>{html.escape(name)}</td>{_cells(each)}</tr>" for name, each in taggers.items())
    st.html(f'<table class="topics"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>', width=720)
    notes = [
        f"On {counted(len(found.truth), 'audited text')}: means over {counted(topics, 'topic')}, with 95% intervals. "
        "Where those overlap widely, audit more. A whole run does not ask about these texts again.",
        *([f"Left out, for want of a usable answer: {counted(found.unread, 'text')}."] if found.unread else []),
        *caveats(found.truth, tuned_on(run)),
    ]
    st.caption(" ".join(notes))


def _cells(estimates: Estimates) -> str:
    shares = ([percent(float(each)) for each in estimates.overall(measure)] for measure in MEASURES)
    return "".join(f"<td><b>{value}</b> <small>({low} to {high})</small></td>" for value, low, high in shares)
