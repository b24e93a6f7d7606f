"""Following the worker's jobs."""

import time

import streamlit as st

from seedtopics.cache import Arrays
from seedtopics.errors import SeedtopicsError
from seedtopics.widgets.common.layout import literal
from seedtopics.widgets.common.state import keep_worker_running, workspace
from seedtopics.widgets.common.timing import polling, rerun_when_free
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.jobs.requests import Request

_POLL_SECONDS = 0.1


@polling(0.4)
def job_progress(job_id: int, about: str = "") -> None:
    """Reruns the page when the job ends."""
    job = queue.get_job(workspace(), job_id)
    if job is None or not job.active:
        st.container(border=True).progress(1.0, "Ended.")
        rerun_when_free(f"job {job_id}")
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
    """The answer, or None and its job's progress."""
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
    """For a request that takes a moment."""
    if answer := request.answer():
        return answer
    job_id, status = request.job(again=True).id, st.empty()
    while (job := queue.get_job(workspace(), job_id)) and job.active:
        keep_worker_running()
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
