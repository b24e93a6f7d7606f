"""Following the worker's jobs."""

import time

import streamlit as st

from seedtopics.cache import Arrays
from seedtopics.errors import SeedtopicsError
from seedtopics.widgets.common.layout import literal
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.timing import note_polling
from seedtopics.workspace import queue
from seedtopics.workspace.jobs.requests import Request

_POLL_SECONDS = 0.1


# Each poll has the browser go over the whole page, on a core that the job could use.
@st.fragment(run_every=1)
def job_progress(job_id: int, about: str = "") -> None:
    """Draw a job's progress as it goes, with a button to cancel it."""
    note_polling()
    job = queue.get_job(workspace(), job_id)
    if job is None or not job.active:
        st.container(border=True).progress(1.0, "Ended.")
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        left = "…" if job.seconds_left is None else f": about {duration(job.seconds_left)} left in this step"
        st.progress(job.fraction, literal("Cancelling…" if job.cancel_requested else f"{job.step}{left}"))
        st.button(
            "Cancel",
            f"cancel {job.id}",
            on_click=queue.cancel,
            args=[workspace(), job.id],
            disabled=job.cancel_requested,
        )
    st.caption(f"{about} You can leave this page or refresh it: the work goes on.")


def in_background(request: Request, start_label: str, about: str) -> Arrays | None:
    """Return the answer, or draw its job's progress and return None."""
    if answer := request.answer():
        return answer
    job = request.job()
    if job.active:
        job_progress(job.id, about)
        return None
    if job.error:
        st.error(literal(job.error))
    if st.button(start_label):
        request.job(again=True)
        st.rerun()
    return None


def wait_for(request: Request) -> Arrays:
    """Return the answer to a request that takes a moment, holding up the page until it comes."""
    if answer := request.answer():
        return answer
    job_id, status = request.job(again=True).id, st.empty()
    while (job := queue.get_job(workspace(), job_id)) and job.active:
        status.progress(job.fraction, literal(f"{job.step}…"))
        time.sleep(_POLL_SECONDS)
    status.empty()
    if answer := request.answer():
        return answer
    raise SeedtopicsError((job and job.error) or "The work was stopped before it finished; try again.")


def duration(seconds: float) -> str:
    if seconds >= 2 * 3600:
        return f"{round(seconds / 3600)} hours"
    return f"{round(seconds / 60)} min" if seconds >= 90 else f"{max(1, round(seconds))} s"
